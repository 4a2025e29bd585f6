/**
 * Reads messages for the server's own thread, which no message can stall: see `Offload.ts`. `MessageParser.ts` says what
 * each function gives, and is what a worker thread calls.
 */
import { statSync } from "node:fs";
import type { MessageSource } from "./MessageSource.ts";
import { offloaded } from "./Offload.ts";

export type { BodyState } from "./MessageParser.ts";

/** The parts of a partial message can arrive while its file stays the same. */
const versionOf = ({ file, partial, charset }: MessageSource, more = 0): string | undefined => {
  if (file === undefined || partial) return undefined;
  const { size, mtimeMs } = statSync(file);
  return [file, size, mtimeMs, charset, more].join();
};

const message = offloaded("message", {
  keyOf: ({ source }) => versionOf(source),
  charactersOf: ({ text, html = "", headers }) =>
    headers.all.reduce((sum, { value }) => sum + 2 * value.length + 50, 2 * (text.length + html.length)),
});
const textStart = offloaded("textStart", {
  keyOf: ({ source, maxChars }) => versionOf(source, maxChars),
  charactersOf: ({ text, fields }) => fields.reduce((sum, { value }) => sum + value.length + 50, text.length),
});
const headers = offloaded("headers");
const part = offloaded("part");
const written = offloaded("writePart");
const newText = offloaded("newText");

export const readMessage = (source: MessageSource) => message({ source });

export const readHeaders = (source: MessageSource) => headers({ source });

export const readTextStart = (source: MessageSource, maxChars: number) => textStart({ source, maxChars });

export const readText = async (source: MessageSource, maxChars: number) => (await readTextStart(source, maxChars)).text;

export const readPart = async (source: MessageSource, number: string) => {
  const bytes = await part({ source, number });
  return bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
};

export const writePart = (source: MessageSource, number: string, path: string) => written({ source, number, path });

/** For the bodies of a thread, oldest first: what each one adds. */
export const readNewText = (bodies: ReadonlyArray<string>) => newText({ bodies });
