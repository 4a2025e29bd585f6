/** XML as a tree. Names come without their prefix, which differs between writers. */
import { Parser } from "htmlparser2";
import { Refusal } from "../Formats.ts";
import { DAMAGED_PART } from "../text/Omissions.ts";

export interface Element {
  readonly name: string;
  /** A prefixed `id`, by which Office points to another part, is also under `:id`. */
  readonly attributes: Record<string, string | undefined>;
  readonly nodes: Array<Element | string>;
}

/** Sees each element as it closes, and may say what stands in its place. With nothing, a long part is never held. */
export type Rewrite = (element: Element, parent: Element) => Element["nodes"] | undefined;

const MAX_DEPTH = 200;

export const newElement = (name: string): Element => ({ name, attributes: {}, nodes: [] });

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

const decoded = (bytes: Uint8Array): string => {
  const start = String.fromCharCode(...bytes.subarray(0, 100));
  const declared = /^<\?xml[^>]*encoding=["'](?!utf)([\w-]+)/i.exec(start)?.[1];
  const wide = /^(?:\xff\xfe|<\0)/.test(start) ? "utf-16le" : start.startsWith("\xfe\xff") ? "utf-16be" : undefined;
  return new TextDecoder(wide ?? declared).decode(bytes);
};

/** Gives the root element. */
export const parseXml = (bytes: Uint8Array, warnings: Set<string>, rewrite?: Rewrite): Element => {
  const top = newElement("");
  const parents: Array<Element> = [];
  let current = top;
  const parser = new Parser(
    {
      onopentagname: (name) => {
        if (parents.push(current) > MAX_DEPTH) throw new Refusal(`The file nests more than ${MAX_DEPTH} deep.`);
        current = newElement(localName(name));
      },
      onattribute: (name, value) => {
        if (name.startsWith("xmlns")) return;
        if (name.endsWith(":id")) current.attributes[":id"] = value;
        current.attributes[localName(name)] ??= value;
      },
      ontext: (text) => current.nodes.push(text),
      onclosetag: () => {
        const closed = current;
        current = parents.pop() ?? top;
        for (const node of rewrite?.(closed, current) ?? [closed]) current.nodes.push(node);
      },
    },
    { xmlMode: true },
  );
  parser.write(decoded(bytes));
  if (parents.length > 0) warnings.add(DAMAGED_PART);
  parser.end();
  return children(top)[0] ?? top;
};

export const children = (parent: Element | undefined, name?: string): Array<Element> =>
  parent?.nodes.filter(
    (node): node is Element => typeof node !== "string" && (name === undefined || node.name === name),
  ) ?? [];

/** The first element at this path of names. */
export const child = (parent: Element | undefined, ...path: ReadonlyArray<string>): Element | undefined =>
  path.reduce(
    (element, name) => element?.nodes.find((node): node is Element => typeof node !== "string" && node.name === name),
    parent,
  );

/** The outermost elements of this name, at any depth. */
export const descendants = (parent: Element | undefined, name: string): Array<Element> =>
  children(parent).flatMap((element) => (element.name === name ? [element] : descendants(element, name)));

export const textIn = (node: Element | string | undefined): string =>
  typeof node === "string" ? node : (node?.nodes.reduce<string>((all, inner) => all + textIn(inner), "") ?? "");

/** The `val` attribute of the element at this path, where Office keeps most settings. */
export const setting = (parent: Element | undefined, ...path: ReadonlyArray<string>): string | undefined =>
  child(parent, ...path)?.attributes["val"];

export const isTrue = (value: string | undefined): boolean => value === "1" || value === "true" || value === "on";

/** A switch is on unless its `val` says otherwise. */
export const isOn = (element: Element | undefined): boolean =>
  element !== undefined && isTrue(element.attributes["val"] ?? "1");

export const integer = (value: string | undefined, otherwise: number): number => {
  const parsed = Number.parseInt(value ?? "", 10);
  return Number.isSafeInteger(parsed) ? parsed : otherwise;
};

export const byAttribute = (elements: ReadonlyArray<Element>, name: string): Map<string | undefined, Element> =>
  new Map(elements.map((element) => [element.attributes[name] ?? "", element]));
