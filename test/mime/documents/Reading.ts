/** Reads a file as the worker does, but in this thread, which is quicker. */
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { extract } from "../../../src/mime/documents/Extract.ts";
import { formatOf, unreadable } from "../../../src/mime/documents/Formats.ts";

export const sample = (name: string) => readFileSync(new URL(`samples/${name}`, import.meta.url));

export const read = async (name: string, content: string | Uint8Array) => {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  const format = formatOf({ name, mimeType: "application/octet-stream", bytes });
  return format === undefined ? unreadable("No format.") : extract({ format, bytes, charset: undefined });
};

/** The whole text, and a part of each warning in order. */
export const textWith = (text: unknown, ...warnings: Array<string>) => ({
  _tag: "Text",
  text,
  warnings: warnings.map((cause) => expect.stringContaining(cause)),
});

export const refusal = (cause: string) => ({ _tag: "Unreadable", reason: expect.stringContaining(cause) });

/** Makes tests of files that have this name. */
export const filesNamed = (name: string) => ({
  reads: (title: string, content: string | Uint8Array, text: unknown, ...warnings: Array<string>) =>
    it(title, async () => expect(await read(name, content)).toEqual(textWith(text, ...warnings))),
  refuses: (title: string, content: string | Uint8Array, cause: string) =>
    it(title, async () => expect(await read(name, content)).toEqual(refusal(cause))),
});
