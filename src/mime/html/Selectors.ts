/** The CSS selectors that mail uses. One that needs more (hovering, a ticked box, later siblings) matches nothing. */
import type { Budget } from "../Budget.ts";
import type { Element } from "./Elements.ts";

type Test = (element: Element, budget: Budget) => boolean;

interface Compound {
  readonly tests: Array<Test>;
  /** How the compound to the left relates to this one. */
  readonly combinator: string;
}

export interface Selector {
  readonly compounds: ReadonlyArray<Compound>;
  readonly specificity: number;
  /** A `#id`, `.class` or tag that every match has, or `*`. */
  readonly key: string;
  readonly needsSiblings: boolean;
}

const MAX_LENGTH = 500;
const TOKEN =
  / ?([>+~]) ?| |([.#]?(?:[\w\u0080-\uffff-]|\\.)+|\*)|\[ ?([\w-]+) ?(?:([~|^$*]?=) ?(?:"([^"]*)"|'([^']*)'|([^\] ]*)) ?i? ?)?\]|:(root|link|first-child)\b|:not\(([^()]*)\)/gy;

const attributeTest = (name: string, operator: string | undefined, wanted: string): Test => {
  return ({ attributes }, budget) => {
    const value = Object.hasOwn(attributes, name) ? attributes[name]?.toLowerCase() : undefined;
    budget.spend((value?.length ?? 0) * 10);
    if (value === undefined || operator === undefined) return value !== undefined;
    if (operator === "~=") return value.split(/\s+/).includes(wanted);
    if (operator === "^=" || operator === "|=") return value.startsWith(wanted);
    if (operator === "$=") return value.endsWith(wanted);
    return operator === "*=" ? value.includes(wanted) : value === wanted;
  };
};

const nameTest = (token: string): Test => {
  const name = token.slice(1);
  if (token.startsWith(".")) return ({ classes }) => classes.includes(name);
  if (token.startsWith("#")) return attributeTest("id", "=", name);
  return (element) => token === "*" || element.name === token;
};

const pseudoTest = (name: string): Test => {
  if (name === "first-child") return ({ previous }) => previous === undefined;
  return nameTest(name === "root" ? "html" : "a");
};

const passes = (tests: ReadonlyArray<Test>, element: Element, budget: Budget): boolean =>
  budget.spend(tests.length * (40 + element.classes.length * 4)) && tests.every((test) => test(element, budget));

const WEIGHTS: Readonly<Record<string, number>> = { "#": 10_000, ".": 100, "*": 0 };

/** `source` is in lower case. */
export const parseSelector = (source: string): Selector | undefined => {
  if (source.length > MAX_LENGTH) return undefined;
  const text = source.trim().replace(/\s+/g, " ");
  let compound: Compound = { tests: [], combinator: "" };
  const compounds = [compound];
  let specificity = 0;
  let key = "*";
  let parsed = 0;
  for (const match of text.matchAll(TOKEN)) {
    const [token, combinator, escapedName, attribute, operator, double, single, bare, pseudo, negated] = match;
    parsed += token.length;
    if (escapedName !== undefined) {
      const name = escapedName.replaceAll("\\", "");
      compound.tests.push(nameTest(name));
      specificity += WEIGHTS[name.charAt(0)] ?? 1;
      key = name;
    } else if (attribute !== undefined) {
      compound.tests.push(attributeTest(attribute, operator, double ?? single ?? bare ?? ""));
      specificity += 100;
    } else if (pseudo !== undefined) {
      compound.tests.push(pseudoTest(pseudo));
      specificity += 100;
    } else if (negated !== undefined) {
      const inner = parseSelector(negated);
      const tests = inner?.compounds[0]?.tests;
      if (inner?.compounds.length !== 1 || tests === undefined) return undefined;
      compound.tests.push((element, budget) => !passes(tests, element, budget));
      specificity += inner.specificity;
    } else {
      compound = { tests: [], combinator: combinator ?? " " };
      compounds.push(compound);
      key = "*";
    }
  }
  if (parsed < text.length || compounds.some(({ tests }) => tests.length === 0)) return undefined;
  return { compounds, specificity, key, needsSiblings: /[+~]|:first-child/.test(text) };
};

const matchesFrom = (compounds: Selector["compounds"], index: number, element: Element, budget: Budget): boolean => {
  const compound = compounds[index];
  if (compound === undefined || !passes(compound.tests, element, budget)) return false;
  if (index === 0) return true;
  const { combinator } = compound;
  const direction = combinator === "+" || combinator === "~" ? "previous" : "parent";
  for (let other = element[direction]; other !== undefined && !budget.isSpent; other = other[direction]) {
    if (matchesFrom(compounds, index - 1, other, budget)) return true;
    if (combinator === ">" || combinator === "+") break;
  }
  return false;
};

export const matches = ({ compounds }: Selector, element: Element, budget: Budget): boolean =>
  matchesFrom(compounds, compounds.length - 1, element, budget);
