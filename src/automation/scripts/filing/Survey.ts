/** Confirms that each message of a batch is the named one and in the named mailbox, and gives it its command. */
import { columnMillis, Cost } from "../lib/Cost.ts";
import type { JxaMessage } from "../lib/Jxa.ts";
import type { FoundMailbox } from "../lib/Mailboxes.ts";
import { askById, holds, isSame, type MessageIdentity } from "../lib/Resolve.ts";
import type { Field, Row } from "../lib/Rows.ts";
import { errorNumberOf, errorTextOf, type Session } from "../lib/Session.ts";
import { IDENTITY, type Identity, identityOf, list, type Listed, readTable } from "../lib/Table.ts";
import type { ChangeInput, Report, State } from "./ChangeProtocol.ts";

export const STATE: ReadonlyArray<Field> = ["isRead", "isFlagged", "flagIndex"];
const FIELDS = [...IDENTITY, ...STATE];

/** A message that was confirmed to be the named one, in the named mailbox. */
export interface Found {
  readonly identity: Identity;
  readonly before: State;
  readonly message: JxaMessage;
  /** False where `message` goes through Gmail's All Mail. */
  readonly direct: boolean;
}

export interface Survey {
  /** The mailbox's ids, where reading whole columns of it pays. */
  readonly listed: Listed | undefined;
  readonly confirm: (known: MessageIdentity) => Found | undefined;
}

/** Undefined when Mail does not say. Only the colour may be missing: some accounts refuse it. */
export const stateOf = ({ isRead, isFlagged, flagIndex }: Row): State | undefined =>
  isRead === undefined || isFlagged === undefined
    ? undefined
    : { isRead, isFlagged, flagIndex: isFlagged ? (flagIndex ?? null) : null };

/**
 * `count` is about how many of the messages will get their turn. What is not read from columns is read only then,
 * so a batch that is cut short wastes little.
 */
export const survey = (session: Session, place: FoundMailbox, input: ChangeInput, count: number): Survey => {
  const { messages: batch, seen, budgetMillis } = input;
  const columnsPay = (millis: number) => millis < Cost.readById * count && millis * FIELDS.length < budgetMillis / 2;
  // For one message that nobody has seen there, a scan for its id is cheaper than the slowest Mac's column.
  const needsIds =
    seen === null ? count > 1 : seen.mailboxSize !== null && columnsPay(columnMillis(seen.mailboxSize, Cost.row));
  const ids = needsIds ? list(session, place.mailbox.messages) : undefined;
  const listed = ids && columnsPay(ids.columnMillis) ? ids : undefined;
  const members = new Set(
    batch.map(({ number }) => number).filter((number) => ids?.ids.has(number) ?? (seen || holds(place, number))),
  );
  let through: FoundMailbox | undefined;
  for (const number of members) through ??= askById(session, place, number, (message) => message.id())?.through;
  if (through === undefined) return { listed, confirm: () => undefined };

  const { messages } = through.mailbox;
  const direct = through === place;
  const rowAt = readTable(session, listed, members, FIELDS, (id) => messages.byId(id));
  const confirm = (known: MessageIdentity) => {
    session.checkDeadline();
    if (!members.has(known.number)) return undefined;
    const row = rowAt(known.number);
    const identity = identityOf(row);
    const before = isSame(known, identity) ? stateOf(row) : undefined;
    return before && { identity, before, message: messages.byId(known.number), direct };
  };
  return { listed, confirm };
};

export const commanded = ({ before, identity }: Found, command: () => void) => {
  const report = { _tag: "Commanded", before, identity } as const;
  try {
    command();
    return { ...report, thrown: null } satisfies Report;
  } catch (error) {
    return { ...report, thrown: { number: errorNumberOf(error), text: errorTextOf(error) } } satisfies Report;
  }
};
