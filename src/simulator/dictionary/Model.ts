/** The shape in which the scripting dictionary is written: kinds of object, their properties and their elements. */
import type { Address } from "../../domain/Address.ts";
import { refuse } from "../app/Errors.ts";
import type { Reached } from "../app/Filing.ts";
import type { Mail } from "../app/Mail.ts";
import type { Outgoing, OutgoingFile } from "../app/State.ts";
import type { Account, Server } from "../disk/Accounts.ts";
import type { MessageRow } from "../disk/Disk.ts";
import type { Mailbox } from "../disk/Mailboxes.ts";
import type { Role } from "../disk/Roles.ts";
import type { Signature } from "../disk/Signatures.ts";
import type { Part } from "../message/Parse.ts";
import { isObject } from "../Switches.ts";

interface PopUp {
  readonly outgoing: Outgoing;
  readonly button: number;
}

/** What stands behind each kind of object. */
export interface Data {
  application: undefined;
  account: Account;
  smtpServer: Server;
  signature: Signature;
  messageViewer: undefined;
  mailbox: Mailbox;
  unifiedMailbox: Role;
  /** A mailbox's parent. An empty path is the account itself. */
  container: { readonly accountId: string; readonly path: ReadonlyArray<string> };
  message: Reached;
  recipient: Address;
  header: Part["headers"][number];
  mailAttachment: { readonly row: MessageRow; readonly part: Part };
  outgoingMessage: Outgoing;
  richText: Outgoing;
  lastParagraph: Outgoing;
  endOfText: Outgoing;
  attachment: OutgoingFile;
  window: Outgoing;
  systemEvents: undefined;
  process: undefined;
  processWindow: Outgoing;
  popUpButton: PopUp;
  menu: PopUp;
  menuItem: PopUp & { readonly name: string; readonly sender?: Address };
}

export type Kind = keyof Data;

export type Entity<K extends Kind = Kind> = { [P in K]: { readonly kind: P; readonly data: Data[P] } }[K];

export const entity = <K extends Kind>(kind: K, data: Data[K]): { readonly kind: K; readonly data: Data[K] } => ({
  kind,
  data,
});

export const isEntity = (value: unknown): value is Entity => isObject(value) && "kind" in value;

/** What `Path()` makes. */
export class FilePath {
  readonly path: string;
  constructor(path: string) {
    this.path = path;
  }
  toString(): string {
    return this.path;
  }
}

export type Value = string | number | boolean | null | undefined | Date | FilePath | Entity | ReadonlyArray<Value>;

export type Fields = Readonly<Record<string, unknown>>;

/** What a constructor such as `Mail.ToRecipient({...})` makes, before it is pushed. */
export interface Made {
  readonly className: string;
  readonly fields: Fields;
}

export interface Elements<D> {
  readonly kind: Kind;
  /** `inBulk` says that the same is asked of many objects in one event. */
  readonly all: (data: D, mail: Mail, inBulk: boolean) => ReadonlyArray<Entity>;
  /** Lookups that differ from searching `all`. */
  readonly byId?: (data: D, mail: Mail, id: unknown) => Entity | undefined;
  readonly byName?: (data: D, mail: Mail, name: string) => Entity | undefined;
  readonly last?: (data: D) => Entity | undefined;
  /** The column of ids, where that is much cheaper than `all`. */
  readonly ids?: (data: D, mail: Mail) => ReadonlyArray<number>;
  readonly count?: (data: D, mail: Mail) => number;
  readonly push?: (data: D, mail: Mail, made: Made) => Entity | undefined;
  readonly deleteAll?: (data: D) => void;
}

export interface Class<D> {
  readonly properties?: Readonly<Record<string, (data: D, mail: Mail, inBulk: boolean) => Value>>;
  /** The properties whose value is an object, so that a specifier can go on through them. */
  readonly leadsTo?: Readonly<Record<string, Kind>>;
  readonly setters?: Readonly<Record<string, (data: D, mail: Mail, value: unknown) => void>>;
  readonly elements?: Readonly<Record<string, Elements<D>>>;
  /** Finds the object again when a script uses a reference that it kept. */
  readonly refresh?: (data: D, mail: Mail) => D | undefined;
}

export type Classes<K extends Kind> = { readonly [P in K]: Class<Data[P]> };

export const textArgument = (value: unknown, what: string): string =>
  typeof value === "string" ? value : refuse(`${what} must be text.`);

export const booleanArgument = (value: unknown, what: string): boolean =>
  typeof value === "boolean" ? value : refuse(`${what} must be true or false.`);

/** Named parameters, of which only the listed ones are known to work. */
export const fieldsArgument = (value: unknown, what: string, known: ReadonlyArray<string>): Fields => {
  const fields = value ?? {};
  if (!isObject(fields)) return refuse(`${what} takes an object.`);
  const unknown = Object.keys(fields).find((name) => !known.includes(name));
  return unknown === undefined ? fields : refuse(`${what} does not take ${unknown}.`);
};

export const madeAs = ({ className, fields }: Made, expected: string, known: ReadonlyArray<string>): Fields =>
  className === expected ? fieldsArgument(fields, className, known) : refuse(`Only a ${expected} can be pushed here.`);
