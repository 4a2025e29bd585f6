/** Reads a message's file into what the index holds for it. */
import type { AttachmentInfo } from "../../domain/Content.ts";
import { Limits } from "../../domain/Limits.ts";
import { authorByEnvelope, authorByHeaders } from "../../domain/triage/Authors.ts";
import { mayHoldText } from "../../mime/containers/MayHoldText.ts";
import { readTextStart, type TextStart } from "../../mime/MessageParser.ts";
import type { MessageSource } from "../../mime/MessageSource.ts";
import { emlxSource } from "../../store/Emlx.ts";
import { addressText } from "../Term.ts";
import { makeBulkStemmer } from "./BulkStemmer.ts";
import { factsOf } from "./Facts.ts";
import { keptBody } from "./KeptText.ts";
import type { RowText } from "./RowText.ts";

export interface BodyPlace {
  readonly file: string | undefined;
  readonly row: RowText;
  readonly keepsText: boolean;
}

export type Attachment = Pick<AttachmentInfo, "part" | "name" | "mimeType" | "charset">;

export interface Body {
  readonly stems: string;
  /** Those of its subject, people and file names, which only ranking looks up here. */
  readonly headerStems: string;
  readonly kept: Uint8Array | undefined;
  readonly textMap: Uint8Array | undefined;
  readonly facts: number;
  /** The attachments that may hold text. */
  readonly files: ReadonlyArray<Attachment>;
}

/** Mail can move or rewrite a file at any moment. It is tried again later, and counts as unsearched until then. */
export const textIn = async (
  { file }: BodyPlace,
  parse: (source: MessageSource, maxChars: number) => Promise<TextStart>,
  maxChars: number,
): Promise<TextStart | undefined> =>
  file === undefined ? undefined : parse(emlxSource(file), maxChars).catch(() => undefined);

export const makeBodyMaker = () => {
  const stemsIn = makeBulkStemmer();
  return ({ row, keepsText }: BodyPlace, read: TextStart | undefined): Body => {
    const whole = read?.textNotOnDisk === false;
    const text = read?.text || (whole ? "" : row.summary);
    const files = read?.files.filter(mayHoldText) ?? [];
    // A draft can have no sender yet, which triage would take for a robot's doing.
    const isRobot = row.sender.address !== "" && authorByEnvelope(row) !== "person";
    const bulk = isRobot || authorByHeaders({ all: read?.fields ?? [] }) !== "person";
    return {
      stems: stemsIn(text),
      headerStems: stemsIn(`${row.subject} ${addressText(row.sender)} ${row.others}`),
      kept: keepsText ? keptBody(text) : undefined,
      textMap: read?.textMap,
      facts: factsOf({ whole, bulk, length: text.length, files: files.length, sealed: read?.sealed === true }),
      files,
    };
  };
};

/** For the indexer's threads. It reads one message after another, so that one file is open at a time. */
export const makeBodyReader = () => {
  const toBody = makeBodyMaker();
  return async (places: ReadonlyArray<BodyPlace>): Promise<ReadonlyArray<Body>> => {
    const bodies: Array<Body> = [];
    for (const place of places) bodies.push(toBody(place, await textIn(place, readTextStart, Limits.textBytes)));
    return bodies;
  };
};
