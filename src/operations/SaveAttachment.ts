/** Saves a received file or message into the attachment folder. */
import * as Effect from "effect/Effect";
import { destinationFor } from "../safety/SaveFile.ts";
import { openGate } from "./Gate.ts";

/**
 * Checks the policy and the place, then gives the function that saves a staged file, under its own name unless `saveAs`
 * has one, and returns its path. Call it before anything is read, so that a blocked call runs no script.
 */
export const prepareToSave = (saveAs?: string) => Effect.andThen(openGate("save_file"), destinationFor(saveAs));
