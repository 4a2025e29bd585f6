/** Office, OpenDocument and OFD files. The content chooses the reader, since such files are often misnamed. */
import { compoundStreams } from "./files/CompoundFile.ts";
import { mainPart } from "./files/OfficePart.ts";
import { openArchive } from "./files/XmlArchive.ts";
import { isCompoundFile, needsPassword, Refusal, tooOld } from "./Formats.ts";
import { omit } from "./text/Omissions.ts";
import type { UnpackBudget } from "./UnpackBudget.ts";

const compoundText = async (bytes: Uint8Array, warnings: Set<string>): Promise<string> => {
  const stream = compoundStreams(bytes);
  const document = stream("WordDocument");
  if (document) return (await import("./word/Doc.ts")).docText(document, stream, warnings);
  const workbook = stream("Workbook");
  if (workbook && stream("Revision Log")) omit(warnings, "tracked changes to cells");
  if (workbook) return (await import("./sheets/Xls.ts")).xlsText(workbook, warnings);
  if (stream("EncryptionInfo")) throw needsPassword();
  if (stream("Book")) throw tooOld("Excel");
  throw new Refusal("Of the old Office formats only .doc and .xls can be read, and this is another, such as .ppt.");
};

const archiveText = async (bytes: Uint8Array, warnings: Set<string>, budget: UnpackBudget): Promise<string> => {
  const archive = openArchive(bytes, warnings, budget);
  if (archive.has("OFD.xml")) return (await import("./ofd/Ofd.ts")).ofdText(archive, warnings);
  if (archive.has("content.xml") || archive.has("META-INF/manifest.xml")) {
    return (await import("./opendocument/OpenDocument.ts")).openDocumentText(archive, warnings);
  }
  const main = mainPart(archive, warnings);
  if (/^xl\/|workbook/i.test(main.path)) return (await import("./sheets/Xlsx.ts")).xlsxText(main);
  if (/^ppt\/|presentation/i.test(main.path)) return (await import("./slides/Pptx.ts")).pptxText(main);
  return (await import("./word/Docx.ts")).docxText(main);
};

export const officeText = async (bytes: Uint8Array, warnings: Set<string>, budget: UnpackBudget): Promise<string> =>
  isCompoundFile(bytes) ? compoundText(bytes, warnings) : archiveText(bytes, warnings, budget);
