/** Zip archives. */
import { isUtf8 } from "node:buffer";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import yauzl from "yauzl";
import { decodeText } from "../Charset.ts";
import { Refusal } from "../documents/Formats.ts";
import type { ContainerReader, Entry } from "./Container.ts";

const UNICODE_PATH = 0x7075;
/** Folders, and what the Finder adds when it compresses. */
const NO_FILE = /\/$|^__MACOSX\/|(?:^|\/)\.DS_Store$/;
/** Only so many folders are passed over. */
const MOST_ENTRIES = 20_000;
const NAMES_UNSTATED =
  "The archive does not say how its file names are encoded, so they were read as gb18030. If they look wrong, pass charset: big5, shift_jis or cp850, say.";

/** Windows writes names in its own code page and does not say which; macOS writes UTF-8 and does not say so either. */
const nameOf = (entry: yauzl.Entry, chosen: string | undefined, warnings: Set<string>): string => {
  const { generalPurposeBitFlag, fileNameRaw, extraFields } = entry;
  if (extraFields.some(({ id }) => id === UNICODE_PATH)) {
    return yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
  }
  if (isUtf8(fileNameRaw)) return fileNameRaw.toString();
  if (chosen === undefined) warnings.add(NAMES_UNSTATED);
  return decodeText(fileNameRaw, chosen ?? "gb18030");
};

const unpack = async (archive: yauzl.ZipFile, entry: yauzl.Entry): Promise<Buffer> => {
  if (entry.isEncrypted()) throw new Refusal("The file is in an archive that needs a password.");
  if (!entry.canDecodeFileData()) {
    throw new Refusal(`The file is packed by a method other than Deflate (${entry.compressionMethod}).`);
  }
  // The stream fails as soon as it passes the size that the archive states.
  const bytes = await buffer(await archive.openReadStreamPromise(entry));
  if (crc32(bytes) !== entry.crc32) throw new Error("its checksum is wrong");
  return bytes;
};

export const readZip: ContainerReader = async (bytes, { charset, filesLeft }, warnings) => {
  const archive = await yauzl.fromBufferPromise(bytes, { decodeStrings: false, autoClose: false });
  const entries: Array<Entry> = [];
  for await (const entry of archive.eachEntry()) {
    const name = nameOf(entry, charset, warnings).replaceAll("\\", "/");
    if (!NO_FILE.test(name)) entries.push({ name, size: entry.uncompressedSize, unpack: () => unpack(archive, entry) });
    if (entry.isEncrypted()) warnings.add("The archive needs a password, so its files can be listed but not read.");
    if (entries.length > filesLeft) break;
    if (archive.entriesRead > MOST_ENTRIES) throw new Refusal(`The archive has more than ${MOST_ENTRIES} entries.`);
  }
  return { entries };
};
