/** What only a page's drawing tells: the lines that may strike text out, and the names and widths of its fonts. */
import { getResolvedPDFJS } from "unpdf";
import { omit } from "../text/Omissions.ts";
import { type Font, numbersIn, type Overlay, type Page } from "./PdfPage.ts";

type Matrix = ReadonlyArray<number>;

/** A map or a plan has more lines than this. */
const MAX_LINES = 2000;
const THICKEST = 2.5;

/** pdf.js gives no types for what it draws or annotates. */
export const field = (value: unknown, name: string): unknown =>
  typeof value === "object" && value !== null ? Reflect.get(value, name) : undefined;

export const listIn = (value: unknown): Array<unknown> => (Array.isArray(value) ? value : []);

const applied = ([a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: Matrix, x = 0, y = 0, w = 1) =>
  [a * x + c * y + e * w, b * x + d * y + f * w] as const;

const product = (outer: Matrix, [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: Matrix): Matrix => [
  ...applied(outer, a, b, 0),
  ...applied(outer, c, d, 0),
  ...applied(outer, e, f),
];

/** Rules, frames and shading are level or upright. A path is a list of steps: 0 moves, 1 draws a line, 4 closes. */
const isRuled = (path: ReadonlyArray<number>): boolean => {
  let [x, y] = [0, 0];
  for (let at = 0; at < path.length; at += path[at] === 4 ? 1 : 3) {
    const [step = 0, toX = 0, toY = 0] = path.slice(at, at + 3);
    if (step === 4) continue;
    if (step > 1 || (step === 1 && Math.min(Math.abs(toX - x), Math.abs(toY - y)) > THICKEST)) return false;
    [x, y] = [toX, toY];
  }
  return true;
};

export interface Drawing {
  /** Absent if they could not all be found. */
  readonly lines: ReadonlyArray<Overlay> | undefined;
  readonly fonts: ReadonlyMap<string, Font>;
  readonly operators: number;
}

export const drawingOf = async (page: Page, warnings: Set<string>): Promise<Drawing> => {
  const { OPS, AnnotationMode } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const lines: Array<Overlay> = [];
  const fonts = new Map<string, Font & { readonly widths: Map<string, number> }>();
  const saved: Array<{ matrix: Matrix; font: string }> = [];
  let state = { matrix: product([], []), font: "" };
  for (const [index, operator] of fnArray.entries()) {
    const parameters = listIn(argsArray[index]);
    const [first, path, bounds] = parameters;
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(state);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) state = saved.pop() ?? state;
    else if (operator === OPS.transform) state = { ...state, matrix: product(state.matrix, numbersIn(parameters)) };
    else if (operator === OPS.paintFormXObjectBegin)
      state = { ...state, matrix: product(state.matrix, numbersIn(first)) };
    else if (operator === OPS.setFont) {
      const font = String(first);
      state = { ...state, font };
      const name = page.commonObjs.has(font) ? String(field(page.commonObjs.get(font), "name")) : "";
      // Such as `ABCDEF+Wingdings2-Regular`.
      const family = name.replace(/^\w{6}\+|(?:MT|-Regular)$/g, "").replace(/(?<=\D)\d$/, " $&");
      if (!fonts.has(font)) fonts.set(font, { name: family, widths: new Map() });
    } else if (operator === OPS.showText) {
      for (const glyph of listIn(first)) {
        if (typeof glyph === "object")
          fonts.get(state.font)?.widths.set(String(field(glyph, "unicode")), Number(field(glyph, "width")));
      }
    } else if (operator === OPS.constructPath && first !== OPS.endPath) {
      if (!isRuled(numbersIn(listIn(path)[0]))) omit(warnings, "drawn shapes and ticks");
      const [x1, y1, x2, y2] = numbersIn(bounds);
      const [[left, bottom], [right, top]] = [applied(state.matrix, x1, y1), applied(state.matrix, x2, y2)];
      if (Math.abs(top - bottom) > THICKEST || !(right - left > THICKEST)) continue;
      const middle = (top + bottom) / 2;
      lines.push({ left, right, bottom: middle, top: middle, isLine: true, look: { struck: true } });
    }
  }
  const isWhole = lines.length <= MAX_LINES && fnArray.includes(OPS.showText);
  return { lines: isWhole ? lines : undefined, fonts, operators: fnArray.length };
};
