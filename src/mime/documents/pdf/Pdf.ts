/** The text of a PDF. Only for a worker of its own, whose globals it changes while it reads. */
import { dirname } from "node:path";
import { getDocumentProxy } from "unpdf";
import { Limits } from "../../../domain/Limits.ts";
import { assetPath } from "../../../platform/Assets.ts";
import { Refusal, unpacksTooFar } from "../Formats.ts";
import { lines } from "../text/Marks.ts";
import { listed, omit } from "../text/Omissions.ts";
import { pagesText } from "../text/Pages.ts";
import type { UnpackBudget } from "../UnpackBudget.ts";
import { readAnnotation } from "./PdfAnnotations.ts";
import { drawingOf, field } from "./PdfDrawing.ts";
import { pageText } from "./PdfPage.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

const WARNINGS = 1;

/** Reading a page's drawing costs as much again as its text, and must not use up the time that the text needs. */
const DRAWN = { pages: 200, operators: 1_000_000, millis: (Limits.parseSeconds * 1000) / 4 };

/**
 * A worker's heap limit ignores buffers and pdf.js has no limit of its own, so its large buffers are counted here.
 * It grows each by doubling, so the sum is about three times what was unpacked. `lift` ends the counting.
 */
const limitUnpacking = (budget: UnpackBudget) => {
  const unlimited = { Uint8Array, DecompressionStream };
  // With this gone, pdf.js inflates in its own code, where it can be stopped.
  Reflect.deleteProperty(globalThis, "DecompressionStream");
  globalThis.Uint8Array = new Proxy(Uint8Array, {
    construct: (target, parameters: Array<unknown>, newTarget) => {
      const [length] = parameters;
      if (typeof length === "number" && length >= 2 ** 20) budget.spend(length / 3);
      const array: unknown = Reflect.construct(target, parameters, newTarget === Uint8Array ? target : newTarget);
      return array ?? {};
    },
  });
  return { lift: () => void Object.assign(globalThis, unlimited) };
};

/** A picture inside a page's drawing has no dictionary to find. pdf.js tells of one only by a warning as it skips it. */
const noticePictures = (warnings: Set<string>) => {
  const { warn } = console;
  console.warn = (message) => {
    if (String(message).includes("Image exceeded maximum allowed size")) omit(warnings, "pictures");
  };
  return { stop: () => void (console.warn = warn) };
};

/** Node 20 lacks this method, and without it pdf.js stops reading a page's drawing at the first font, in silence. */
function transferToFixedLength(this: ArrayBuffer, length: number): ArrayBuffer {
  return this.slice(0, length);
}

const open = async (bytes: Uint8Array): Promise<Pdf> => {
  if (!("transferToFixedLength" in ArrayBuffer.prototype))
    Object.assign(ArrayBuffer.prototype, { transferToFixedLength });
  // Fonts that are not embedded, common in Chinese and Japanese files, give no text without these maps.
  const cMapUrl = `${dirname(assetPath("cmaps/UniGB-UCS2-H.bcmap"))}/`;
  try {
    // With no size allowed, no picture is unpacked.
    return await getDocumentProxy(new Uint8Array(bytes), {
      cMapUrl,
      cMapPacked: true,
      verbosity: WARNINGS,
      maxImageSize: 0,
    });
  } catch (error) {
    const isLocked = error instanceof Error && error.name === "PasswordException";
    throw isLocked ? new Refusal("The PDF is encrypted and needs a password.") : error;
  }
};

/** How much drawing has been read, and the pages whose drawing was not. */
interface Effort {
  readonly startedAt: number;
  operators: number;
  readonly skipped: Array<number>;
}

const readPage = async (pdf: Pdf, number: number, effort: Effort, warnings: Set<string>): Promise<string> => {
  const page = await pdf.getPage(number);
  const items = (await page.getTextContent()).items.filter((item) => "str" in item);
  const found: Array<unknown> = await page.getAnnotations();
  const annotations = found.flatMap((annotation) => readAnnotation(annotation, warnings) ?? []);
  const isAffordable =
    number <= DRAWN.pages && effort.operators < DRAWN.operators && performance.now() - effort.startedAt < DRAWN.millis;
  const drawing = isAffordable && items.length > 0 ? await drawingOf(page, warnings).catch(() => undefined) : undefined;
  effort.operators += drawing?.operators ?? 0;
  if (items.length > 0 && drawing?.lines === undefined) effort.skipped.push(number);
  page.cleanup();
  const overlays = [...(drawing?.lines ?? []), ...annotations.flatMap((annotation) => annotation.overlays)];
  const text = pageText(items, overlays, drawing?.fonts ?? new Map(), warnings);
  return lines([text, ...new Set(annotations.map(({ line }) => line()))]);
};

/** A picture's dictionary is never packed or encrypted, so it can be found without unpacking the picture. */
const hasPictures = (bytes: Uint8Array): boolean => {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = file.indexOf("/Subtype"); at >= 0; at = file.indexOf("/Subtype", at + 1)) {
    if (/^\/Subtype\s*\/Image\b/.test(file.toString("latin1", at, at + 24))) return true;
  }
  return false;
};

const readPdf = async (bytes: Uint8Array, warnings: Set<string>, budget: UnpackBudget): Promise<string> => {
  const pdf = await open(bytes);
  const pages: Array<string | undefined> = [];
  const effort: Effort = { startedAt: performance.now(), operators: 0, skipped: [] };
  for (let number = 1; number <= pdf.numPages; number++) {
    pages.push(await readPage(pdf, number, effort, warnings).catch(() => undefined));
    // pdf.js swallows what the budget throws.
    if (budget.left < 0) throw unpacksTooFar();
  }
  if (effort.skipped.length > 0)
    warnings.add(
      `Drawn shapes, and lines that strike text out, were not looked for on these pages: ${listed(effort.skipped)}.`,
    );
  if (hasPictures(bytes)) omit(warnings, "pictures");
  if (await pdf.getAttachments()) omit(warnings, "embedded files and objects");
  if (field((await pdf.getMetadata()).info, "IsXFAPresent"))
    warnings.add("The PDF is an XFA form, whose content may be missing.");
  await pdf.destroy();
  return pagesText("PDF", pages, warnings);
};

export const pdfText = (bytes: Uint8Array, warnings: Set<string>, budget: UnpackBudget): Promise<string> => {
  const { lift } = limitUnpacking(budget);
  const { stop } = noticePictures(warnings);
  return readPdf(bytes, warnings, budget).finally(lift).finally(stop);
};
