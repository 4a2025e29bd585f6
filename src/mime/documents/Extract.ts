/** The text of a document, by its format. Each parser is loaded only when it is needed. */
import { Limits } from "../../domain/Limits.ts";
import { page } from "../Paging.ts";
import { TOO_MUCH_TEXT, visibleText } from "../PlainText.ts";
import { type DocumentText, type Format, Refusal, unreadable } from "./Formats.ts";
import { UnpackBudget } from "./UnpackBudget.ts";

export interface Job {
  /** A message holds files, so it is read as a container. */
  readonly format: Exclude<Format, "eml">;
  readonly bytes: Uint8Array;
  readonly charset: string | undefined;
}

const BYTE_ORDER_MARKS = [
  ["efbbbf", "utf-8"],
  ["fffe", "utf-16le"],
  ["feff", "utf-16be"],
] as const;

// oxlint-disable-next-line no-control-regex
const TERMINAL_COLOURS = /\x1b\[[\d;]*m/g;

const decoded = async ({ format, bytes, charset }: Job, warnings: Set<string>): Promise<string> => {
  const { decodeText, decodingWarning, htmlCharset } = await import("../Charset.ts");
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const marked = BYTE_ORDER_MARKS.find(([mark]) => buffer.toString("hex", 0, 3).startsWith(mark))?.[1];
  const label = marked ?? charset ?? (format === "html" ? htmlCharset(buffer) : undefined);
  const text = decodeText(buffer, label);
  const warning = decodingWarning(text, label);
  if (warning) warnings.add(warning);
  if (text.includes("\0")) warnings.add("The file holds NUL bytes: it is not text, or is UTF-16 that does not say so.");
  return text;
};

const htmlText = async (html: string, warnings: Set<string>): Promise<string> => {
  const { text, pictures } = (await import("../html/HtmlText.ts")).htmlToText(html, warnings);
  return text || pictures.join("\n");
};

const textOf = async (job: Job, warnings: Set<string>, budget: UnpackBudget): Promise<string> => {
  const { bytes } = job;
  switch (job.format) {
    case "pdf":
      return (await import("./pdf/Pdf.ts")).pdfText(bytes, warnings, budget);
    case "docx":
    case "xlsx":
    case "pptx":
    case "doc":
    case "xls":
    case "OpenDocument":
    case "OFD":
      return (await import("./OfficeFile.ts")).officeText(bytes, warnings, budget);
    case "rtf": {
      const { kind, content } = (await import("./rtf/Rtf.ts")).readRtf(bytes, warnings);
      return kind === "html" ? htmlText(content, warnings) : content;
    }
    case "html":
      return htmlText(await decoded(job, warnings), warnings);
    case "ics": {
      const { calendarText } = await import("../calendar/Calendar.ts");
      const { unfolded } = await import("../calendar/CalendarLines.ts");
      const source = await decoded({ ...job, bytes: unfolded(bytes) }, warnings);
      return calendarText(source, warnings) || source;
    }
    case "text":
      if (bytes.length === 0) warnings.add("The file is empty.");
      return (await decoded(job, warnings)).replace(TERMINAL_COLOURS, "");
  }
};

const causeOf = (error: unknown): string => {
  if (!(error instanceof Error)) return String(error);
  // The readers of binary formats leave it to Buffer to notice an offset past the end.
  const isPastEnd = "code" in error && /^ERR_(?:OUT_OF_RANGE|BUFFER_OUT_OF_BOUNDS)$/.test(String(error.code));
  return isPastEnd ? "it points past the end of its data" : error.message;
};

export const extract = async (job: Job, budget = new UnpackBudget()): Promise<DocumentText> => {
  const warnings = new Set<string>();
  try {
    const { text, nextOffset } = page(visibleText(await textOf(job, warnings, budget), warnings), 0, Limits.textBytes);
    if (nextOffset !== undefined) warnings.add(TOO_MUCH_TEXT);
    if (/[\ue000-\uf8fe]/.test(text))
      warnings.add("Some characters are a font's own symbols, whose meaning is unknown.");
    return { _tag: "Text", text, warnings: [...warnings] };
  } catch (error) {
    if (error instanceof Refusal) return unreadable(error.message);
    return unreadable(`The file is damaged or is not a ${job.format} file (${causeOf(error).slice(0, 200)}).`);
  }
};
