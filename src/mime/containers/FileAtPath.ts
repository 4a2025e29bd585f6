/** Reads an attachment, or the one file inside it that a path names. It parses in the calling thread. */
import { nameKey } from "../../domain/NameKey.ts";
import type { DocumentFile } from "../documents/Formats.ts";
import { type DocumentContent, needsScaling, pictureContent } from "../Pictures.ts";
import { type Entry, newUnpacking, type Unpacking } from "./Container.ts";
import { type Depth, mimeTypeOf, openFile, refusalOf, unpackEntry } from "./Opening.ts";

export interface FileRequest {
  readonly file: DocumentFile;
  /** Inside `file`; empty for the file itself. */
  readonly path: string;
  /** Overrides what the files declare. */
  readonly charset: string | undefined;
  /** Whether an inner file's bytes are wanted as well as its text. */
  readonly withBytes: boolean;
}

export interface InnerFile {
  readonly name: string;
  readonly mimeType: string;
  readonly sizeBytes: number;
  /** Given on request, and for a picture. Never for a file that could not be unpacked. */
  readonly bytes?: Uint8Array;
}

export type FileAnswer =
  | (DocumentContent & { readonly inner?: InnerFile })
  /** The path leads nowhere. */
  | { readonly _tag: "Missing"; readonly reason: string };

const missing = (reason: string): FileAnswer => ({ _tag: "Missing", reason });

const MOST_NAMED = 30;

/** The entry that is the whole path or, failing that, its start. The same spelling wins over one in another case. */
const follow = (entries: ReadonlyArray<Entry>, path: string) => {
  const steps = path.split(/[/\\]/, 100);
  for (let count = steps.length; count > 0; count--) {
    const wanted = steps.slice(0, count).join("/");
    const key = nameKey(wanted);
    const entry = entries.find(({ name }) => name === wanted) ?? entries.find(({ name }) => nameKey(name) === key);
    if (entry !== undefined) return { entry, rest: steps.slice(count).join("/") };
  }
  return undefined;
};

const read = async (request: FileRequest, where: Depth, unpacking: Unpacking): Promise<FileAnswer> => {
  const { file, path, withBytes } = request;
  const picture = path === "" ? pictureContent(file) : undefined;
  if (picture !== undefined) return picture;
  if (path === "" && needsScaling(file)) return (await import("../ScaledPicture.ts")).scaledPicture(file.bytes);
  const { content, entries } = await openFile(file, where, unpacking);
  if (path === "") return content;
  if (content._tag === "Unreadable") return missing(`"${where.path}" cannot be opened. ${content.reason}`);
  const found = follow(entries, path);
  if (found === undefined) {
    const names = entries.slice(0, MOST_NAMED).map(({ name }) => `"${name}"`);
    const more = entries.length > MOST_NAMED ? " and more; read it for the whole list" : "";
    return missing(`"${where.path}" holds no such file. It has ${names.join(", ") || "none"}${more}.`);
  }
  const { entry, rest } = found;
  const inner = { name: entry.name, mimeType: mimeTypeOf(entry), sizeBytes: entry.size };
  const unpacked = await unpackEntry(entry, unpacking).catch(refusalOf);
  if ("_tag" in unpacked) return { ...unpacked, inner };
  const deeper = { path: `${where.path}/${entry.name}`, depth: where.depth + 1 };
  const answer = await read({ ...request, file: unpacked, path: rest }, deeper, unpacking);
  if (rest !== "" || answer._tag === "Missing") return answer;
  return {
    ...answer,
    inner: withBytes || answer._tag === "Picture" ? { ...inner, bytes: unpacked.bytes } : inner,
  };
};

export const readFileAtPath = (request: FileRequest): Promise<FileAnswer> =>
  read(request, { path: request.file.name, depth: 0 }, newUnpacking(request.charset));
