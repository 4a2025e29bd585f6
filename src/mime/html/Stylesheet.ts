/** The cascade, for the few CSS properties that decide whether text is seen and where lines break. */
import type { Budget } from "../Budget.ts";
import { type Element, visit } from "./Elements.ts";
import { matches, parseSelector, type Selector } from "./Selectors.ts";

export type Style = ReadonlyMap<string, string>;

interface Declaration {
  readonly property: string;
  readonly value: string;
  readonly important: boolean;
}

interface Rule {
  readonly selector: Selector;
  readonly declarations: ReadonlyArray<Declaration>;
  readonly order: number;
}

export interface Stylesheet {
  readonly needsSiblings: boolean;
  readonly styleOf: (element: Element) => Style;
}

const DECLARATION =
  /(?:^|;)\s*(display|(?:content-)?visibility|opacity|filter|font(?:-size|-family)?|vertical-align|list-style(?:-type)?|float|unicode-bidi|(?:-webkit-text-fill-)?color|background(?:-color|-image)?|(?:m(?:ax|in)-)?(?:height|width)|overflow(?:-[xy])?|position|left|right|top|text-indent|margin(?:-left|-top|-bottom)?|clip(?:-path)?|(?:-webkit-)?transform|white-space|text-decoration(?:-line)?|--[\w-]+)\s*:([^;]*)/g;
const ANY_DECLARATION = /(?:^|;)\s*([\w-]+)\s*:([^;]*)/g;
const COMMENT = /\/\*[^]*?(?:\*\/|$)/g;
const STRUCTURE = /"[^"\n]*"|'[^'\n]*'|[{}]/g;
const NO_STYLE: Style = new Map();

/** Lower case, without comments, and with escaped letters (`displ\61y`) spelled out. */
const normalized = (css: string): string =>
  (css.includes("/*") ? css.replace(COMMENT, " ") : css)
    .replace(/\\(?:0{0,4}([46][1-9a-f]|[57][\da])\s?|([g-z]))/gi, (_, hex: string | undefined, letter: string) =>
      hex === undefined ? letter : String.fromCharCode(Number.parseInt(hex, 16)),
    )
    .toLowerCase();

const parseDeclarations = (block: string, wanted: RegExp): Array<Declaration> => {
  const declarations: Array<Declaration> = [];
  for (const [, property = "", text = ""] of block.matchAll(wanted)) {
    const [value = "", priority] = text.slice(0, 200).split("!");
    declarations.push({ property, value: value.trim(), important: priority?.trim() === "important" });
  }
  return declarations;
};

/** Whether a media query holds on a light screen of this width. */
const holdsAt = (width: number, queries: string): boolean =>
  queries.split(",").some((query) =>
    query
      .trim()
      .replace(/^only\s+/, "")
      .split(/\band\b/)
      .every((term) => {
        const [, bound, size, unit] = /^\s*\(\s*(min|max)-(?:device-)?width\s*:\s*([\d.]+)(r?em)?/.exec(term) ?? [];
        if (bound === undefined) return /^(?:|all|screen|not print)$/.test(term.trim());
        const pixels = Number(size) * (unit ? 16 : 1);
        return bound === "min" ? width >= pixels : width <= pixels;
      }),
  );

/** Rules that hold only on some screens may reveal text to a desktop reader, but never hide it. */
type Reach = "always" | "desktop" | "never";

const mediaReach = (queries: string, outer: Reach): Reach => {
  if (outer === "never" || !holdsAt(800, queries)) return "never";
  return holdsAt(320, queries) && holdsAt(2000, queries) ? outer : "desktop";
};

const reveals = ({ property, value }: Declaration): boolean =>
  /^(?:display|visibility|overflow|max-height|font-size|opacity)$/.test(property) && !/^(?:none|hidden|0)/.test(value);

const groupReach = (prelude: string, outer: Reach): Reach => {
  if (prelude.startsWith("@media")) return mediaReach(prelude.slice("@media".length), outer);
  return /^@(?:layer|supports(?!\s*not))/.test(prelude) ? outer : "never";
};

const GENERATED_WORDS =
  /(?:^|[;\s])content\s*:\s*(?:["'][^"'\\]{0,200}?[\p{L}\p{N}]|[^;]{0,200}?(?:counters?|attr)\()/u;
const GENERATES: ReadonlyArray<Declaration> = [{ property: "content", value: "words", important: false }];

/** Marks the elements before or after which a rule puts words of its own. */
const addGenerating = (rules: Array<Rule>, prelude: string, budget: Budget): void => {
  for (const source of prelude.split(",")) {
    const [, owner] = /^(.*?)::?(?:before|after|marker)\s*$/s.exec(source.slice(0, 500)) ?? [];
    const selector = budget.spend(20_000) && owner !== undefined ? parseSelector(owner.trim() || "*") : undefined;
    if (selector) rules.push({ selector, declarations: GENERATES, order: rules.length });
  }
};

const addRules = (rules: Array<Rule>, css: string, sheetReach: Reach, budget: Budget, wanted: RegExp): void => {
  const open: Array<{ readonly prelude: string; readonly reach: Reach }> = [];
  let from = 0;
  // The end of a sheet closes whatever is open.
  for (const { 0: token, index } of `${css}}`.matchAll(STRUCTURE)) {
    if (token.length > 1) continue;
    if (!budget.spend(1000)) return;
    const text = css.slice(from, index);
    from = index + 1;
    if (token === "{") {
      const prelude = text.slice(text.lastIndexOf(";") + 1).trim();
      const outer = open.at(-1)?.reach ?? sheetReach;
      open.push({ prelude, reach: prelude.startsWith("@") ? groupReach(prelude, outer) : outer });
      continue;
    }
    const block = open.pop();
    if (block === undefined || block.reach === "never" || block.prelude.startsWith("@")) continue;
    if (text.includes("content") && GENERATED_WORDS.test(text)) addGenerating(rules, block.prelude, budget);
    const declarations = parseDeclarations(text, wanted).filter((found) => block.reach === "always" || reveals(found));
    for (const source of declarations.length > 0 ? block.prelude.split(",") : []) {
      if (!budget.spend(4000 + source.length * 100)) return;
      const selector = parseSelector(source);
      if (selector) rules.push({ selector, declarations, order: rules.length });
    }
  }
};

/** A sheet applies to what precedes it too, so all are read first. They are nearly always at the top. */
const rulesIn = (html: string, budget: Budget, wanted: RegExp): Array<Rule> => {
  const rules: Array<Rule> = [];
  let unseen = 0;
  for (const _ of html.matchAll(/<style[\s/>]/gi)) unseen++;
  if (unseen === 0) return rules;
  let sheet: { css: string; readonly media: string } | undefined;
  visit(
    html,
    {
      onopentag: (name, { media = "" }) => {
        if (name === "style") sheet = { css: "", media };
      },
      ontext: (text) => {
        if (sheet && budget.spend(text.length * 30)) sheet.css += text;
      },
      oncomment: (text) => {
        unseen -= text.match(/<style[\s/>]/gi)?.length ?? 0;
      },
      onclosetag: () => {
        if (sheet === undefined) return;
        const css = normalized(sheet.css).replace(/<!--|-->/g, " ");
        addRules(rules, css, mediaReach(sheet.media.toLowerCase(), "always"), budget, wanted);
        sheet = undefined;
        unseen--;
      },
    },
    budget,
    () => unseen <= 0,
  );
  return rules;
};

/** A shorthand shares its slot with the longhand that matters here, so that the later of the two wins. */
const SLOTS: Readonly<Record<string, string>> = {
  font: "font-size",
  "list-style": "list-style-type",
  "background-color": "background",
  "text-decoration-line": "text-decoration",
  "overflow-x": "overflow",
  "overflow-y": "overflow",
  "-webkit-transform": "transform",
};

const FONT = /(?:^|\s)(0|[\d.]+[a-z%]+)(?:\s*\/\s*\S+\s+|\s+|\/)(.*)/s;

const cascade = (declarations: ReadonlyArray<Declaration>): Style => {
  const style = new Map<string, string>();
  for (const pass of [false, true]) {
    for (const { property, value, important } of declarations) {
      if (important !== pass || value === "") continue;
      if (property.startsWith("background") && /url\(|gradient\(/.test(value)) style.set("background-image", value);
      const [, size, family] = (property === "font" && FONT.exec(value)) || [];
      if (family) style.set("font-family", family);
      style.set(SLOTS[property] ?? property, size ?? value);
    }
  }
  return style;
};

/** `everyProperty` is for writing the styles out again. */
export const stylesheetOf = (html: string, budget: Budget, everyProperty = false): Stylesheet => {
  const wanted = everyProperty ? ANY_DECLARATION : DECLARATION;
  const rules = rulesIn(html, budget, wanted);
  const byKey = new Map<string, Array<Rule>>();
  for (const rule of rules) {
    const sameKey = byKey.get(rule.selector.key);
    if (sameKey) sameKey.push(rule);
    else byKey.set(rule.selector.key, [rule]);
  }

  const addMatching = (found: Array<Rule>, key: string, element: Element): void => {
    const candidates = byKey.get(key);
    if (candidates === undefined || budget.isSpent) return;
    for (const rule of candidates) if (matches(rule.selector, element, budget)) found.push(rule);
  };

  const rulesFor = (element: Element): Array<Rule> => {
    const found: Array<Rule> = [];
    if (rules.length === 0) return found;
    const { id } = element.attributes;
    addMatching(found, "*", element);
    addMatching(found, element.name, element);
    if (id) addMatching(found, `#${id.toLowerCase()}`, element);
    for (const name of element.classes) addMatching(found, `.${name}`, element);
    budget.spend(found.length * 200);
    return found.length < 2
      ? found
      : found.sort((a, b) => a.selector.specificity - b.selector.specificity || a.order - b.order);
  };

  // Mail repeats a handful of styles hundreds of times.
  const known = new Map<string, Style>();
  const styleOf = (element: Element): Style => {
    const inline = element.attributes["style"] ?? "";
    const matched = rulesFor(element);
    if (inline === "" && matched.length === 0) return NO_STYLE;
    const key = `${matched.reduce((orders, { order }) => `${orders}${order},`, "")}|${inline}`;
    let style = known.get(key);
    if (style === undefined) {
      for (const { declarations } of matched) budget.spend(declarations.length * 100);
      if (budget.isSpent) return NO_STYLE;
      style = cascade([
        ...matched.flatMap((rule) => rule.declarations),
        ...parseDeclarations(normalized(inline), wanted),
      ]);
      if (known.size < 1000) known.set(key, style);
    }
    // Its reader looks through every property, and a rule can give thousands to each element.
    budget.spend(Math.max(0, style.size - 20) * 30);
    return style;
  };

  return { needsSiblings: rules.some(({ selector }) => selector.needsSiblings), styleOf };
};
