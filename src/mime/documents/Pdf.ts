/** The text of a PDF. Only for a worker of its own, whose globals it changes. */
import { dirname } from "node:path";
import { getDocumentProxy } from "unpdf";
import { assetPath } from "../../platform/Assets.ts";
import { Refusal, unpacksTooFar } from "./Formats.ts";
import type { UnpackBudget } from "./UnpackBudget.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

/** Chinese fonts often map a character to the radical that looks the same. */
const RADICALS = /[\u2f00-\u2fd5]/g;

/**
 * A worker's heap limit ignores buffers and pdf.js has no limit of its own, so its large buffers are counted here.
 * It grows each by doubling, so the sum is two to four times what was unpacked. Returns whether the limit was passed.
 */
const limitUnpacking = (budget: UnpackBudget): (() => boolean) => {
  let left = budget.left * 3;
  // With this gone, pdf.js inflates in its own code, where it can be stopped.
  Reflect.deleteProperty(globalThis, "DecompressionStream");
  globalThis.Uint8Array = new Proxy(Uint8Array, {
    construct: (target, parameters: Array<unknown>, newTarget) => {
      const [length] = parameters;
      if (typeof length === "number" && length >= 2 ** 20 && (left -= length) < 0) throw unpacksTooFar();
      const array: unknown = Reflect.construct(target, parameters, newTarget === Uint8Array ? target : newTarget);
      return array ?? {};
    },
  });
  return () => left < 0;
};

const open = async (bytes: Uint8Array): Promise<Pdf> => {
  // Fonts that are not embedded, common in Chinese and Japanese files, give no text without these maps.
  const cMapUrl = `${dirname(assetPath("cmaps/UniGB-UCS2-H.bcmap"))}/`;
  try {
    return await getDocumentProxy(new Uint8Array(bytes), { cMapUrl, cMapPacked: true, verbosity: 0 });
  } catch (error) {
    const isLocked = error instanceof Error && error.name === "PasswordException";
    throw isLocked ? new Refusal("The PDF is encrypted and needs a password.") : error;
  }
};

/** What was typed into a form is not part of its page's text. */
const filledField = (annotation: unknown): Array<string> => {
  if (typeof annotation !== "object" || annotation === null) return [];
  if (!("fieldName" in annotation && "fieldValue" in annotation) || ("hidden" in annotation && annotation.hidden))
    return [];
  const value = [annotation.fieldValue]
    .flat()
    .filter((item) => typeof item === "string" && item !== "Off")
    .join(", ");
  return value === "" ? [] : [`${String(annotation.fieldName)}: ${value}`];
};

const pageText = async (pdf: Pdf, number: number): Promise<string> => {
  const page = await pdf.getPage(number);
  const { items } = await page.getTextContent();
  const annotations: Array<unknown> = await page.getAnnotations();
  page.cleanup();
  const text = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
  return [text.replace(RADICALS, (radical) => radical.normalize("NFKC")), ...new Set(annotations.flatMap(filledField))]
    .join("\n")
    .trim();
};

const listed = (numbers: ReadonlyArray<number>): string =>
  numbers.slice(0, 20).join(", ") + (numbers.length > 20 ? ` and ${numbers.length - 20} more` : "");

export const pdfText = async (bytes: Uint8Array, warnings: Set<string>, budget: UnpackBudget): Promise<string> => {
  const isOverLimit = limitUnpacking(budget);
  const pdf = await open(bytes);
  const pages: Array<string> = [];
  const blank: Array<number> = [];
  const broken: Array<number> = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const text = await pageText(pdf, number).catch(() => undefined);
    if (isOverLimit()) throw unpacksTooFar();
    if (text) pages.push(pdf.numPages > 1 ? `--- Page ${number} ---\n${text}` : text);
    else (text === undefined ? broken : blank).push(number);
  }
  if (pages.length === 0) {
    throw new Refusal(
      broken.length > 0 ? "The PDF's pages are damaged." : "The PDF holds no text. It is probably a scan or a picture.",
    );
  }
  if (blank.length > 0) warnings.add(`These pages hold no text and may be scans: ${listed(blank)}.`);
  if (broken.length > 0) warnings.add(`These pages are damaged and were left out: ${listed(broken)}.`);
  return pages.join("\n\n");
};
