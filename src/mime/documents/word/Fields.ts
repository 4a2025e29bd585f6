/** Word's fields. Most store the result that they show; these few show something that only their instruction holds. */
import type { Span } from "../text/Marks.ts";
import { omit, omitUnknown } from "../text/Omissions.ts";

/** What doc and RTF store as the state of a form field that still has its preset one. */
export const UNCHANGED = 25;

const wordsOf = (instruction: string): Array<string> =>
  Array.from(instruction.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word);

const switchValue = (words: ReadonlyArray<string>, name: string): string | undefined =>
  words.includes(name) ? words[words.indexOf(name) + 1] : undefined;

export const fieldLink = (instruction: string): string | undefined => {
  const [kind = "", ...words] = wordsOf(instruction);
  if (kind.toUpperCase() !== "HYPERLINK") return undefined;
  const target = words.find((word, at) => !word.startsWith("\\") && !/^\\[lot]$/.test(words[at - 1] ?? ""));
  const place = switchValue(words, "\\l");
  return target && place ? `${target}#${place}` : target;
};

/** Fields that show nothing, or only what depends on how pages are laid out. */
const SILENT = /^(?:XE|T[ACO]C?|RD|SET|ASK|IF|NEXT|ADDIN|PRIVATE|ADVANCE|SEQ|HYPERLINK|FORMTEXT|SHAPE|\w*PAGE\w*|)$/;

/** What a field shows when it has stored no result. */
export const fieldWithoutResult = (instruction: string, warnings: Set<string>): Span | undefined => {
  const [first = "", ...words] = wordsOf(instruction);
  const kind = first.toUpperCase();
  if (kind === "SYMBOL") {
    return { text: String.fromCharCode(Number(words[0]) || 0xfffd), look: { font: switchValue(words, "\\f") } };
  }
  if (kind === "MACROBUTTON" || kind === "GOTOBUTTON") return { text: words.slice(1).join(" "), look: {} };
  if (kind === "EQ") {
    // Chinese forms draw a ticked box as one character over another.
    if (/\\o.*\(□[,;]\s*[√✓]\)/.test(instruction)) return { text: "☑", look: {} };
    return { text: `[${instruction.trim()}]`, look: {} };
  }
  if (/^(?:AUTONUM|LISTNUM)/.test(kind)) omit(warnings, "list numbers");
  else if (/^(?:FORM(?:CHECKBOX|DROPDOWN)|CONTROL)$/.test(kind)) omit(warnings, "form controls");
  else if (kind === "INCLUDEPICTURE") omit(warnings, "pictures");
  else if (kind === "EMBED" || kind === "LINK") omit(warnings, "embedded files and objects");
  else if (!SILENT.test(kind)) omitUnknown(warnings, kind);
  return undefined;
};
