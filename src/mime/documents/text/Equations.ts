/** Equations on one line, such as `x=(-b±√(b^2-4ac))/(2a)`, from Office's markup and from MathML. */
import { child, children, type Element, textIn } from "../files/Xml.ts";
import { markedText, oneLine } from "./Marks.ts";
import { names, omitUnknown } from "./Omissions.ts";

const grouped = (text: string): string => (/^(?:[\d.]+|.|\([^()]*\))$/u.test(text) ? text : `(${text})`);
const scripts = (base: string, below: string, above: string): string =>
  base + (below && `_${grouped(below)}`) + (above && `^${grouped(above)}`);
const root = (degree: string, radicand: string): string => `${degree && `root(${degree})`}√${grouped(radicand)}`;
const fraction = (top: string, bottom: string): string => `${grouped(top)}/${grouped(bottom)}`;

/** A space keeps the end of a script or fraction apart from what follows: `x^2 3` is not `x^23`. */
const sequence = (parts: ReadonlyArray<string>): string =>
  parts
    .filter(Boolean)
    .map((part, at, all) => {
      const before = all[at - 1] ?? "";
      const wouldJoin = /[\p{L}\d]$/u.test(before) && /^[\p{L}\d]/u.test(part);
      return wouldJoin && (/[_^/√]/.test(before) || part.includes("/")) ? ` ${part}` : part;
    })
    .join("");

const OFFICE_GROUPS = names("oMath oMathPara math r e num den sub sup deg lim fName box borderBox phant");

export const officeEquation = (element: Element | undefined, warnings: Set<string>): string => {
  if (element === undefined || element.name.endsWith("Pr")) return "";
  const read = (inner: Element | undefined) => officeEquation(inner, warnings);
  const part = (name: string) => read(child(element, name));
  const property = (name: string, otherwise: string) => {
    const found = child(element, `${element.name}Pr`, name);
    return found ? (found.attributes["val"] ?? textIn(found)) : otherwise;
  };
  switch (element.name) {
    case "t":
      return textIn(element);
    case "f":
      return property("type", "") === "noBar" ? `${part("num")}¦${part("den")}` : fraction(part("num"), part("den"));
    case "sSub":
    case "sSup":
    case "sSubSup":
      return scripts(grouped(part("e")), part("sub"), part("sup"));
    case "sPre":
      return `${scripts("", part("sub"), part("sup"))} ${part("e")}`;
    case "limLow":
      return scripts(part("e"), part("lim"), "");
    case "limUpp":
      return scripts(part("e"), "", part("lim"));
    case "rad":
      return root(part("deg"), part("e"));
    case "nary":
      return `${scripts(property("chr", "∫"), part("sub"), part("sup"))} ${part("e")}`;
    case "func":
      return `${part("fName")} ${part("e")}`;
    case "d":
      return (
        property("begChr", "(") +
        children(element, "e").map(read).join(property("sepChr", "|")) +
        property("endChr", ")")
      );
    case "acc":
      return grouped(part("e")) + property("chr", "\u0302");
    case "bar":
      return `${grouped(part("e"))}\u0305`;
    case "groupChr":
      return property("chr", "⏟") + grouped(part("e"));
    case "m":
      return `[${children(element, "mr").map(read).join("; ")}]`;
    case "mr":
      return children(element, "e").map(read).join(", ");
    case "eqArr":
      return children(element, "e").map(read).join("; ");
    case "ins":
    case "del": {
      const look = element.name === "ins" ? { inserted: true } : { deleted: true };
      return markedText([{ text: sequence(children(element).map(read)), look }], warnings);
    }
    default:
      if (!OFFICE_GROUPS.has(element.name) && textIn(element) !== "") omitUnknown(warnings, element.name);
      return sequence(children(element).map(read));
  }
};

const MATHML_GROUPS = names("math semantics mrow mstyle mpadded mtd menclose mspace");

export const mathMlEquation = (element: Element, warnings: Set<string>): string => {
  if (/^(?:annotation|mphantom)/.test(element.name)) return "";
  if (/^m(?:[inos]|text)$/.test(element.name)) return oneLine(textIn(element));
  const parts = children(element).map((inner) => mathMlEquation(inner, warnings));
  const [first = "", second = "", third = ""] = parts;
  switch (element.name) {
    case "mfrac":
      return fraction(first, second);
    case "msup":
    case "mover":
      return scripts(grouped(first), "", second);
    case "msub":
    case "munder":
    case "msubsup":
    case "munderover":
      return scripts(grouped(first), second, third);
    case "msqrt":
      return root("", sequence(parts));
    case "mroot":
      return root(second, first);
    case "mfenced":
      return (element.attributes["open"] ?? "(") + parts.join(",") + (element.attributes["close"] ?? ")");
    case "mtable":
      return `[${parts.join("; ")}]`;
    case "mtr":
      return parts.join(", ");
    default:
      if (!MATHML_GROUPS.has(element.name)) omitUnknown(warnings, element.name);
      return sequence(parts);
  }
};
