/** Streams HTML as elements and text, within its message's budget. */
import { Parser } from "htmlparser2";
import type { Budget } from "../Budget.ts";

export interface Element {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly classes: ReadonlyArray<string>;
  readonly parent: Element | undefined;
  /** The element before this one under the same parent; known only when a stylesheet asks about siblings. */
  readonly previous: Element | undefined;
}

export interface Visitor {
  readonly onopentag: (name: string, attributes: Element["attributes"]) => void;
  readonly onclosetag: (name: string) => void;
  /** With where the text stands in the HTML. */
  readonly ontext: (text: string, start: number, end: number) => void;
  readonly oncomment?: (text: string) => void;
}

const SLICE = 1024;
/** Up to this depth, a tag costs the same however many are open. */
const SHALLOW = 64;

/** Visits `html` until it ends, `isDone` says so or the budget runs out. */
export const visit = (html: string, visitor: Visitor, budget: Budget, isDone: () => boolean): void => {
  let depth = 0;
  const parser: Parser = new Parser({
    ...visitor,
    ontext: (text) => visitor.ontext(text, parser.startIndex, parser.endIndex + 1),
    onopentag: (name, attributes) => {
      depth++;
      budget.count(2000);
      visitor.onopentag(name, attributes);
    },
    onclosetag: (name) => {
      depth--;
      visitor.onclosetag(name);
    },
  });
  for (let at = 0; at < html.length; at += SLICE) {
    const slice = html.slice(at, at + SLICE);
    budget.count(slice.length * 40);
    // The parser's cost for each tag grows with the number of open elements.
    if (!budget.spend(depth > SHALLOW ? depth * slice.split("<").length * 2 : 0) || isDone()) return;
    parser.write(slice);
  }
  parser.end();
};
