/**
 * Reads messages for the server's own thread, which no message can stall: see `Offload.ts`. `MessageParser.ts` says what
 * each function gives, and is what a worker thread calls.
 */
import { statSync } from "node:fs";
import type { MessageContent } from "../domain/Content.ts";
import type { BodyState } from "./MessageParser.ts";
import type { MessageSource } from "./MessageSource.ts";
import { offloaded } from "./Offload.ts";
import { mapTexts, packedSize, unpack } from "./PackedText.ts";

export type { BodyState };

/** The parts of a partial message can arrive while its file stays the same. */
const versionOf = ({ file, partial, charset }: MessageSource, more = 0): string | undefined => {
  if (file === undefined || partial) return undefined;
  const { size, mtimeMs } = statSync(file);
  return [file, size, mtimeMs, charset, more].join();
};

const message = offloaded("message", {
  keyOf: ({ source }) => versionOf(source),
  charactersOf: ({ body: { text, html = "" }, headers }) =>
    headers.all.reduce((sum, { value }) => sum + 2 * value.length + 50, 2 * (packedSize(text) + packedSize(html))),
});
const textStart = offloaded("textStart", {
  keyOf: ({ source, maxChars }) => versionOf(source, maxChars),
  charactersOf: ({ text, fields }) => fields.reduce((sum, { value }) => sum + value.length + 50, text.length),
});
const headers = offloaded("headers");
const headerBlock = offloaded("headerBlock");
const part = offloaded("part");
const written = offloaded("writePart");
const whole = offloaded("writeWhole");
const newText = offloaded("newText");

export const readMessage = async (source: MessageSource): Promise<MessageContent & BodyState> => {
  const { body, ...rest } = await message({ source });
  return { ...rest, ...(await mapTexts(body, unpack)) };
};

export const readHeaders = (source: MessageSource) => headers({ source });

/** All the headers that a script or a server gave without their message. */
export const readHeaderBlock = (block: string) => headerBlock({ block });

export const readTextStart = (source: MessageSource, maxChars: number) => textStart({ source, maxChars });

export const readText = async (source: MessageSource, maxChars: number) => (await readTextStart(source, maxChars)).text;

export const readPart = async (source: MessageSource, number: string) => {
  const bytes = await part({ source, number });
  return bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
};

export const writePart = (source: MessageSource, number: string, path: string) => written({ source, number, path });

export const writeWhole = (source: MessageSource, path: string) => whole({ source, path });

/** For the bodies of a thread, oldest first: what each one adds. */
export const readNewText = (bodies: ReadonlyArray<string>) => newText({ bodies });
