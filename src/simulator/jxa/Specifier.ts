/** Object specifiers: lazy paths through the dictionary, and what they come to when an event evaluates them. */
import { types } from "node:util";
import { COST, COST_PER_MESSAGE } from "../app/Costs.ts";
import { BAD_INDEX, fail, NO_SUCH_OBJECT, refuse } from "../app/Errors.ts";
import type { AppleEvent } from "../app/Events.ts";
import { costsAtLeast, costsExtra, type Mail } from "../app/Mail.ts";
import { APPLICATION_CLASSES } from "../dictionary/Application.ts";
import { MAILBOX_CLASSES } from "../dictionary/Mailboxes.ts";
import { MESSAGE_CLASSES } from "../dictionary/Messages.ts";
import {
  type Classes,
  type Entity,
  type Fields,
  isEntity,
  type Kind,
  type Made,
  type Value,
} from "../dictionary/Model.ts";
import { OUTGOING_CLASSES } from "../dictionary/Outgoing.ts";
import { SYSTEM_EVENTS_CLASSES } from "../dictionary/SystemEvents.ts";
import { isObject } from "../Switches.ts";

export const CLASSES: Classes<Kind> = {
  ...APPLICATION_CLASSES,
  ...MAILBOX_CLASSES,
  ...MESSAGE_CLASSES,
  ...OUTGOING_CLASSES,
  ...SYSTEM_EVENTS_CLASSES,
};

export type Step =
  | { readonly type: "object"; readonly entity: Entity }
  | { readonly type: "new"; readonly made: Made; pushed?: Entity | undefined }
  | { readonly type: "property" | "elements"; readonly of: Specifier; readonly name: string }
  | { readonly type: "index" | "byId" | "byName"; readonly of: Specifier; readonly key: unknown }
  | { readonly type: "last"; readonly of: Specifier }
  | { readonly type: "whose"; readonly of: Specifier; readonly test: Fields };

export interface Specifier {
  readonly app: AppleEvent["to"];
  /** Undefined for a plain value, from which no step leads on. */
  readonly kind: Kind | undefined;
  readonly step: Step;
}

/** Ignores what every object inherits, such as `constructor`. */
export const lookUp = <V>(table: Readonly<Record<string, V>> | undefined, name: string): V | undefined =>
  table !== undefined && Object.hasOwn(table, name) ? table[name] : undefined;

export const isList = (value: Value): value is ReadonlyArray<Value> => Array.isArray(value);

export const describe = ({ step, kind }: Specifier): string => {
  if (!("of" in step)) return kind === "application" ? "" : (kind ?? "");
  return [describe(step.of), "name" in step ? step.name : step.type].filter(Boolean).join(".");
};

const read = <K extends Kind>({ kind, data }: Entity<K>, name: string, mail: Mail, inBulk: boolean): Value =>
  (lookUp(CLASSES[kind].properties, name) ?? refuse(`A ${kind} has no property ${name}.`))(data, mail, inBulk);

const refreshed = <K extends Kind>({ kind, data }: Entity<K>, mail: Mail): Entity<K> => {
  const { refresh } = CLASSES[kind];
  if (kind === "message") costsAtLeast(mail, COST.listedMessage);
  return { kind, data: refresh ? (refresh(data, mail) ?? fail(NO_SUCH_OBJECT)) : data };
};

/** One object's elements of a name, with the general way of doing whatever the dictionary does not spell out. */
const elementsOf = <K extends Kind>({ kind, data }: Entity<K>, name: string, mail: Mail) => {
  const elements = lookUp(CLASSES[kind].elements, name) ?? refuse(`A ${kind} has no ${name}.`);
  const { byId, byName, last, ids, count, push, deleteAll } = elements;
  const all = (inBulk = false) => elements.all(data, mail, inBulk);
  const having = (property: string, key: unknown) => all().find((one) => read(one, property, mail, false) === key);
  return {
    all,
    byId: (id: unknown) => (byId ? byId(data, mail, id) : having("id", id)),
    byName: (key: unknown) => (byName && typeof key === "string" ? byName(data, mail, key) : having("name", key)),
    last: () => (last ?? refuse(`No report shows at() on the ${name} of a ${kind}.`))(data),
    ids: () => ids?.(data, mail) ?? all().map((one) => read(one, "id", mail, true)),
    count: () => (count ? count(data, mail) : all().length),
    deleteAll: () => (deleteAll ?? refuse(`The ${name} of a ${kind} cannot be deleted at once.`))(data),
    push: (made: Made) => (push ?? refuse(`Nothing can be pushed to the ${name} of a ${kind}.`))(data, mail, made),
  };
};

export const assign = <K extends Kind>({ kind, data }: Entity<K>, name: string, value: unknown, mail: Mail): void =>
  (lookUp(CLASSES[kind].setters, name) ?? refuse(`The ${name} of a ${kind} cannot be set.`))(data, mail, value);

/** Over a list, each object answers for itself, and one that is missing answers null. */
const forEach = (value: Value, work: (one: Entity, inBulk: boolean) => Value, inBulk = false): Value => {
  if (isList(value)) return value.map((one) => forEach(one, work, true));
  if (isEntity(value)) return work(value, inBulk);
  return inBulk ? null : fail(NO_SUCH_OBJECT);
};

const comparable = (value: unknown) =>
  types.isDate(value) ? value.getTime() : typeof value === "string" ? value.toLowerCase() : value;

const OPERATORS: Readonly<Record<string, (actual: unknown, wanted: unknown) => boolean>> = {
  _equals: (actual, wanted) => actual === wanted,
  _contains: (actual, wanted) => String(actual).includes(String(wanted)),
  _greaterThan: (actual, wanted) => Number(actual) > Number(wanted),
  _lessThan: (actual, wanted) => Number(actual) < Number(wanted),
};

const passes = (one: Entity, test: Fields, mail: Mail) =>
  Object.entries(test).every(([name, condition]) => {
    if (one.kind === "message")
      costsExtra(mail, lookUp<number>(COST_PER_MESSAGE.whose, name) ?? refuse(`No report times whose on ${name}.`));
    const actual = comparable(read(one, name, mail, true));
    return Object.entries(isObject(condition) && !types.isDate(condition) ? condition : { _equals: condition }).every(
      ([operator, wanted]) =>
        (lookUp(OPERATORS, operator) ?? refuse(`whose has no ${operator}.`))(actual, comparable(wanted)),
    );
  });

/** The objects of an `elements` or `whose` specifier with one owner, before any charge for returning them. */
const members = (specifier: Specifier, mail: Mail): ReadonlyArray<Entity> => {
  const { step } = specifier;
  if (step.type === "whose") return members(step.of, mail).filter((one) => passes(one, step.test, mail));
  return collection(specifier, mail).all();
};

export const collection = ({ step }: Specifier, mail: Mail) =>
  step.type === "elements"
    ? elementsOf(single(step.of, mail), step.name, mail)
    : refuse("This needs a list of elements.");

const asColumn = <Item>(column: ReadonlyArray<Item>, mail: Mail) => {
  costsExtra(mail, column.length * COST_PER_MESSAGE[mail.switches.slowColumns ? "slowColumn" : "column"]);
  return column;
};

export const evaluate = (specifier: Specifier, mail: Mail): Value => {
  const { step, kind } = specifier;
  switch (step.type) {
    case "object":
      return refreshed(step.entity, mail);
    case "new":
      return refreshed(step.pushed ?? refuse(`This ${step.made.className} cannot be used, only pushed.`), mail);
    case "property": {
      const { kind: owner, step: list } = step.of;
      if (step.name === "id" && owner === "message" && list.type === "elements")
        return forEach(evaluate(list.of, mail), (one) => asColumn(elementsOf(one, list.name, mail).ids(), mail));
      return forEach(evaluate(step.of, mail), (one, inBulk) => read(one, step.name, mail, inBulk));
    }
    case "elements":
      return forEach(evaluate(step.of, mail), (one, inBulk) => {
        const all = elementsOf(one, step.name, mail).all(inBulk);
        return kind === "message" ? asColumn(all, mail) : all;
      });
    case "last":
      return collection(step.of, mail).last() ?? fail(BAD_INDEX);
    case "whose":
      return members(specifier, mail);
    case "index":
      if (kind === "message") costsAtLeast(mail, COST.listedMessage);
      return members(step.of, mail)[Number(step.key)] ?? fail(BAD_INDEX);
    case "byId":
    case "byName":
      return collection(step.of, mail)[step.type](step.key) ?? fail(NO_SUCH_OBJECT);
  }
};

export const single = (specifier: Specifier, mail: Mail): Entity => {
  const value = evaluate(specifier, mail);
  if (isList(value))
    return refuse(`${describe(specifier)} is many objects, and only one at a time is known to work here.`);
  return isEntity(value) ? value : fail(NO_SUCH_OBJECT);
};

export const count = (specifier: Specifier, mail: Mail): number =>
  specifier.step.type === "whose" ? members(specifier, mail).length : collection(specifier, mail).count();
