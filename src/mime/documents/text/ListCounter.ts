/** Counts the paragraphs of lists as Word does, and writes each one's bullet or number. */
import { symbolText } from "../SymbolFonts.ts";
import { bullet, numeral } from "./Numerals.ts";

export const LEVELS = 10;

export interface ListLevel {
  readonly start: number;
  /** `bullet`, or a format of `numeral`. */
  readonly format: string;
  /** A bullet's sign, or a pattern such as `%1.%2`, where `%1` is the count at the first level. */
  readonly pattern: string;
  readonly font?: string | undefined;
  /** Writes the count of every level in digits: Article IV, then section 4.1. */
  readonly isLegal?: boolean;
  /** Only this many of the top levels start it again. */
  readonly restartedBy?: number;
}

export interface List {
  /** Lists with one id share their counts. */
  readonly id: unknown;
  readonly levels: ReadonlyArray<ListLevel | undefined>;
  /** By level, the count that its next paragraph takes. Each is used up. */
  readonly restarts?: Map<number, number>;
}

export class ListCounter {
  private readonly counts = new Map<unknown, Array<number | undefined>>();
  private readonly warnings: Set<string>;

  constructor(warnings: Set<string>) {
    this.warnings = warnings;
  }

  /** The indentation and label of the next paragraph at `depth`, which counts from 0. */
  next({ id, levels, restarts }: List, wanted: number): string {
    const depth = Math.max(0, Math.min(LEVELS - 1, wanted));
    const counts = this.counts.get(id) ?? [];
    this.counts.set(id, counts);
    const level = levels[depth];
    counts[depth] = restarts?.get(depth) ?? (counts[depth] ?? (level?.start ?? 1) - 1) + 1;
    restarts?.delete(depth);
    for (let other = 0; other < LEVELS; other++) {
      // A level that was skipped counts as begun.
      if (other < depth) counts[other] ??= levels[other]?.start ?? 1;
      if (other > depth && depth < (levels[other]?.restartedBy ?? other)) counts[other] = undefined;
    }
    const indent = "  ".repeat(depth);
    if (level === undefined || level.format === "bullet") {
      return `${indent}${bullet(symbolText(level?.font ?? "", level?.pattern ?? ""))} `;
    }
    const label = level.pattern.slice(0, 100).replace(/%(10(?!\d)|\d)/g, (_, digit: string) => {
      const { format = "decimal", start = 1 } = levels[Number(digit) - 1] ?? {};
      const written = level.isLegal && format !== "decimalZero" ? "decimal" : format;
      return format === "bullet" ? "" : numeral(counts[Number(digit) - 1] ?? start, written, this.warnings);
    });
    return label.trim() === "" ? "" : `${indent}${label.trim()} `;
  }
}
