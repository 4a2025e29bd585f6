/** What holds for writing a message on any route. */
import * as Effect from "effect/Effect";
import type { Composition } from "../../domain/Changes.ts";
import type { Enclosure } from "../../domain/Content.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { Limits } from "../../domain/Limits.ts";

export type Asked<Tag> = Extract<Composition, { _tag: Tag }>;

export const NO_MESSAGE_ID = "The original has no Message-ID, so the reply may not join its thread.";

type Files = ReadonlyArray<{ readonly sizeBytes: number } | Enclosure>;

export const totalBytes = (files: Files): number =>
  files.reduce((sum, file) => sum + ("bytes" in file ? file.bytes.length : file.sizeBytes), 0);

export const checkSize = (files: Files) =>
  totalBytes(files) > Limits.outgoingFileBytes
    ? new InvalidInput({ message: `The files are past the limit of ${Limits.outgoingFileBytes / 2 ** 20} MB.` })
    : Effect.void;
