/** Warnings that name what a person would see and the text lacks. */

export type Omission =
  | "pictures"
  | "drawings"
  | "drawn shapes and ticks"
  | "charts"
  | "embedded files and objects"
  | "sound and video"
  | "handwriting"
  | "form controls"
  | "signatures and seals"
  | "list numbers"
  | "sparklines"
  | "the colours of cells"
  | "tracked changes to formatting"
  | "tracked changes to cells"
  | "formats that depend on a cell's value";

export const DAMAGED_PART = "A part of the file is damaged or missing, so the text may be incomplete.";

const MAX_WARNINGS = 20;

export const omit = (warnings: Set<string>, what: Omission): void => {
  warnings.add(`Not read: ${what}.`);
};

/** For whatever a reader neither understands nor knows to be safe to ignore. The file chooses the name. */
export const omitUnknown = (warnings: Set<string>, name: string): void => {
  const kind = warnings.size < MAX_WARNINGS ? `the kind "${name.replace(/[^\w.-]/g, "").slice(0, 30)}"` : "other kinds";
  warnings.add(`Content of ${kind} is not understood, and may be missing.`);
};

/** The first few, and how many more there are. */
export const listed = (items: ReadonlyArray<number | string>): string =>
  items.slice(0, 20).join(", ") + (items.length > 20 ? ` and ${items.length - 20} more` : "");

/** A set of names, written with spaces between them. */
export const names = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));
