/** Apple's property lists, XML or binary. The parser loads on first use. */
import type { PlistValue } from "plist";
import { describeCause } from "../domain/Errors.ts";
import { StoreFault } from "./StoreFault.ts";

export type { PlistValue };

export const parsePropertyList = async (bytes: Uint8Array): Promise<PlistValue> => {
  const { parse } = await import("plist");
  const buffer = Buffer.from(bytes);
  try {
    return parse(buffer.toString("latin1", 0, 6) === "bplist" ? buffer : buffer.toString());
  } catch (cause) {
    throw new StoreFault(
      "unreadable",
      `One of Mail's property lists could not be read: ${describeCause(cause)}`,
      cause,
    );
  }
};

/** The entries of a dictionary; anything else has none. */
export const entriesOf = (value: PlistValue | undefined): Readonly<Record<string, PlistValue>> =>
  typeof value !== "object" ||
  value === null ||
  Array.isArray(value) ||
  value instanceof Date ||
  value instanceof Uint8Array
    ? {}
    : value;
