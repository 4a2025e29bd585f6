/** Reads one attachment into what the index holds for it. A container gives one text for each file inside. */
import { Limits } from "../../domain/Limits.ts";
import { fileTexts } from "../../mime/containers/FileTexts.ts";
import { readPart } from "../../mime/MessageParser.ts";
import { emlxSource } from "../../store/Emlx.ts";
import type { Attachment } from "./BodyStems.ts";
import { makeBulkStemmer } from "./BulkStemmer.ts";
import { keptFile } from "./KeptText.ts";

export interface FilePlace extends Attachment {
  /** The message's file. */
  readonly file: string;
}

export interface FileStems {
  readonly texts: ReadonlyArray<{ readonly name: string; readonly stems: string; readonly kept: Uint8Array }>;
  /** How many files gave no text, a scan among them. */
  readonly unreadable: number;
}

const stemsIn = makeBulkStemmer();

/** Undefined when the bytes are out of reach. */
export const readFileStems = async ({ file, part, ...described }: FilePlace): Promise<FileStems | undefined> => {
  // One byte more than the limit, so that the reader refuses a file that is too large.
  const bytes = await readPart(emlxSource(file), part, Limits.unpackedBytes + 1).catch(() => undefined);
  if (bytes === undefined) return undefined;
  const texts: Array<FileStems["texts"][number]> = [];
  let unreadable = 0;
  for await (const { path, content } of fileTexts({ ...described, bytes })) {
    const text = content._tag === "Text" ? content.text : "";
    if (text.trim() === "") unreadable++;
    else texts.push({ name: path, stems: stemsIn(text), kept: keptFile(text) });
  }
  return { texts, unreadable };
};
