/**
 * Mail's message files. One holds a line with a byte count, that many bytes of message, then an XML property list.
 * A `.partial.emlx` leaves some parts empty and keeps their content in other files.
 */
import { closeSync, fstatSync, lstatSync, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Bytes, type DetachedPart, inMemory, type MessageSource, slice } from "../mime/MessageSource.ts";

const READ_AHEAD = 64 * 1024;
const COUNT_LINE = /^ *(\d+) *\r?\n/;
const TRAILER_START = "<?xml";
const TRAILER_END = /<\/plist>\s*$/;
const LONGEST_TRAILER = 16 * 1024;

/** Reads through one reused buffer, so that a file of any size costs only as much memory as the largest read. */
const openFile = (path: string): Bytes => {
  const file = openSync(path, "r");
  const { size } = fstatSync(file);
  let buffer = Buffer.allocUnsafe(Math.min(size, READ_AHEAD));
  let from = 0;
  let to = 0;
  const read = (start: number, wantedEnd: number): Buffer => {
    const end = Math.min(wantedEnd, size);
    if (start >= end) return buffer.subarray(0, 0);
    if (start < from || end > to) {
      if (end - start > buffer.length) buffer = Buffer.allocUnsafe(end - start);
      const length = Math.min(size - start, Math.max(end - start, READ_AHEAD));
      from = start;
      to = start + readSync(file, buffer, 0, length, start);
      if (to < end) throw new Error("The file became shorter while it was being read.");
    }
    return buffer.subarray(start - from, end - from);
  };
  return { size, read, close: () => closeSync(file) };
};

/** Where the property list starts, if the file ends with one. */
const trailerStart = (file: Bytes): number | undefined => {
  const from = Math.max(0, file.size - LONGEST_TRAILER);
  const tail = file.read(from, file.size);
  const at = tail.lastIndexOf(TRAILER_START);
  return at >= 0 && TRAILER_END.test(tail.toString("latin1", Math.max(at, tail.length - 32))) ? from + at : undefined;
};

/** The count is believed when the trailer or the end of the file follows it; tools that edit a file leave it stale. */
const messageRange = (file: Bytes): { start: number; end: number; cutShort: boolean } => {
  const countLine = COUNT_LINE.exec(file.read(0, 32).toString("latin1"));
  const start = countLine?.[0].length ?? 0;
  const counted = countLine ? start + Number(countLine[1]) : undefined;
  if (counted !== undefined && counted <= file.size) {
    const next = file.read(counted, counted + TRAILER_START.length).toString("latin1");
    if (TRAILER_START.startsWith(next)) return { start, end: counted, cutShort: false };
  }
  const trailer = trailerStart(file);
  return { start, end: trailer ?? file.size, cutShort: trailer === undefined && (counted ?? 0) > file.size };
};

const openMessage = (path: string): ReturnType<MessageSource["open"]> => {
  const file = openFile(path);
  try {
    const { start, end, cutShort } = messageRange(file);
    return { ...slice(file, start, end), close: file.close, cutShort };
  } catch (error) {
    file.close();
    throw error;
  }
};

/** Symbolic links are never followed: a sender's archive may hold one that points anywhere. */
const filesUnder = (parent: string, folder: string): Array<string> =>
  readdirSync(join(parent, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesUnder(parent, path) : entry.isFile() ? [path] : [];
  });

/** A bundle (a document that is really a folder) travels as a zip archive, which Mail unpacks; this packs it again. */
const bundle = (parent: string, name: string): DetachedPart => {
  const files = filesUnder(parent, name);
  return {
    name: `${name}.zip`,
    size: files.reduce((sum, path) => sum + lstatSync(join(parent, path)).size, 0),
    encoded: false,
    open: async () => {
      const { zipSync } = await import("fflate");
      const contents = files.map((path) => [path, readFileSync(join(parent, path))] as const);
      return inMemory(zipSync(Object.fromEntries(contents), { level: 0 }));
    },
  };
};

const plainFile = (path: string, name: string | undefined, encoded: boolean): DetachedPart | undefined => {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? { name, size: stats.size, encoded, open: async () => openFile(path) } : undefined;
};

/** The one entry of `Attachments/<id>/<part>`. Its name can differ from the sender's, which is never used as a path. */
const decodedFile = (folder: string): DetachedPart | undefined => {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const entry = readdirSync(folder, { withFileTypes: true }).find(({ name }) => name !== ".DS_Store");
  if (entry === undefined) return undefined;
  return entry.isDirectory() ? bundle(folder, entry.name) : plainFile(join(folder, entry.name), entry.name, false);
};

export const emlxSource = (path: string): MessageSource => ({
  file: path,
  open: () => openMessage(path),
  partial: path.endsWith(".partial.emlx"),
  detached: (part) => {
    const messages = dirname(path);
    const id = basename(path).replace(/(\.partial)?\.emlx$/, "");
    return (
      decodedFile(join(messages, "..", "Attachments", id, part)) ??
      plainFile(join(messages, `${id}.${part}.emlxpart`), undefined, true)
    );
  },
});

/** Tells without parsing the message. A part may lie inside another that Mail has detached. */
export const hasPartOnDisk = (path: string, part: string): boolean => {
  const { partial, detached } = emlxSource(path);
  const steps = part.split(".");
  return !partial || steps.some((_, at) => detached(steps.slice(0, at + 1).join(".")) !== undefined);
};
