/** The text of every file in an attachment. It parses in the calling thread, which must bound time and memory itself. */
import { Limits } from "../../domain/Limits.ts";
import { type DocumentFile, type DocumentText, pictureType, unreadable } from "../documents/Formats.ts";
import { TOO_MUCH_TEXT } from "../PlainText.ts";
import { newUnpacking, type Unpacking } from "./Container.ts";
import { mayHoldText } from "./MayHoldText.ts";
import { type Depth, openFile, refusalOf, unpackEntry } from "./Opening.ts";

export interface FileText {
  /** Such as `outer.zip/inner.pdf`, which `mail_get_attachment` takes. */
  readonly path: string;
  readonly content: DocumentText;
}

async function* textsIn(file: DocumentFile, where: Depth, unpacking: Unpacking): AsyncGenerator<FileText> {
  if (pictureType(file.bytes) !== undefined) return;
  const { content, entries } = await openFile(file, where, unpacking);
  yield { path: where.path, content };
  for (const entry of entries) {
    if (!mayHoldText(entry)) continue;
    const path = `${where.path}/${entry.name}`;
    const inner = await unpackEntry(entry, unpacking).catch(refusalOf);
    if ("_tag" in inner) yield { path, content: inner };
    else yield* textsIn(inner, { path, depth: where.depth + 1 }, unpacking);
  }
}

/** A container comes before its files. Pictures, sound and film are passed over; a bad file is `Unreadable`, and never throws. */
export async function* fileTexts(file: DocumentFile): AsyncGenerator<FileText> {
  let charactersLeft = Limits.textBytes;
  for await (const { path, content } of textsIn(file, { path: file.name, depth: 0 }, newUnpacking())) {
    if (content._tag === "Text" && (charactersLeft -= content.text.length) < 0) {
      yield { path, content: unreadable(TOO_MUCH_TEXT) };
      return;
    }
    yield { path, content };
  }
}
