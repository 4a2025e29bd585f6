/** Reads a message's file into what the index holds for it. */
import type { AttachmentInfo } from "../../domain/Content.ts";
import { Limits } from "../../domain/Limits.ts";
import { authorByEnvelope, authorByHeaders } from "../../domain/triage/Authors.ts";
import type { TextStart } from "../../mime/MessageParser.ts";
import type { MessageSource } from "../../mime/MessageSource.ts";
import { emlxSource } from "../../store/Emlx.ts";
import { addressText } from "../Term.ts";
import { makeBulkStemmer } from "./BulkStemmer.ts";
import { factsOf } from "./Facts.ts";
import { KEPT, packed } from "./KeptText.ts";
import type { RowText } from "./RowText.ts";

export interface BodyPlace {
  readonly file: string | undefined;
  readonly row: RowText;
}

export type Attachment = Pick<AttachmentInfo, "part" | "name" | "mimeType" | "charset">;

export interface Body {
  readonly stems: string;
  /** Those of its subject, people and file names, which only ranking looks up here. */
  readonly headerStems: string;
  readonly kept: Uint8Array;
  readonly facts: number;
  /** The attachments that may hold text. */
  readonly files: ReadonlyArray<Attachment>;
}

/** The text of an attached message is in the body already. */
const mayHoldText = ({ name, mimeType }: Attachment): boolean =>
  /\.pdf$/i.test(name) ||
  !(
    /^(?:image|audio|video)\/|^message\/(?:rfc822|global)$|pkcs7|pgp-/.test(mimeType) ||
    /\.(?:png|jpe?g|gif|webp|heic|tiff?|bmp|mp[34]|m4a|mov|wav)$/i.test(name)
  );

/** The server's thread and the indexer's each have their own way to parse. */
export const makeBodyReader = (parse: (source: MessageSource, maxChars: number) => Promise<TextStart>) => {
  const stemsIn = makeBulkStemmer();
  return async ({ file, row }: BodyPlace): Promise<Body> => {
    // Mail can move or rewrite a file at any moment. It is tried again later, and counts as unsearched until then.
    const read =
      file === undefined ? undefined : await parse(emlxSource(file), Limits.textBytes).catch(() => undefined);
    const whole = read?.textNotOnDisk === false;
    const text = read?.text || (whole ? "" : row.summary);
    const files = read?.files.filter(mayHoldText) ?? [];
    // A draft can have no sender yet, which triage would take for a robot's doing.
    const isRobot = row.sender.address !== "" && authorByEnvelope(row) !== "person";
    const bulk = isRobot || authorByHeaders({ all: read?.fields ?? [] }) !== "person";
    return {
      stems: stemsIn(text),
      headerStems: stemsIn(`${row.subject} ${addressText(row.sender)} ${row.others}`),
      kept: packed(text, KEPT.body),
      facts: factsOf({ whole, bulk, length: text.length, files: files.length }),
      files,
    };
  };
};

/** One after another, so that one file is open at a time. */
export const readEach = async (
  read: (place: BodyPlace) => Promise<Body>,
  places: ReadonlyArray<BodyPlace>,
): Promise<ReadonlyArray<Body>> => {
  const bodies: Array<Body> = [];
  for (const place of places) bodies.push(await read(place));
  return bodies;
};
