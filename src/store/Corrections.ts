/**
 * Moves that are confirmed and that Mail does not show yet. The source copy of an IMAP move can stay listed for minutes,
 * and Mail learns of a change on the server only when it next synchronises. Both readers go by these until then.
 */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { isSameTime } from "../domain/Dates.ts";
import { groupBy } from "../domain/Groups.ts";
import type { Mailbox, MessageRef } from "../domain/Mail.ts";
import { expiringRecords } from "../platform/ExpiringRecords.ts";

const Correction = Schema.Struct({
  /** In lower case. */
  account: Schema.String,
  number: Schema.Int,
  /** Tells the message from one that has its number after Mail has rebuilt its database. */
  receivedAt: Schema.Finite,
  /** Null stands for every mailbox: the row itself is on its way out. */
  path: Schema.NullOr(Schema.String),
  holds: Schema.Boolean,
});
export type Correction = typeof Correction.Type;

/** The mailbox of the reference holds the message, or does not, whatever Mail says. */
export const placementOf = ({ mailbox, number, receivedAt }: MessageRef, holds: boolean): Correction => ({
  account: mailbox.account.id.toLowerCase(),
  number,
  receivedAt,
  path: mailbox.path,
  holds,
});

/** The message lives on under another number, so no mailbox or label holds this one. */
export const departureOf = (message: MessageRef): Correction => ({ ...placementOf(message, false), path: null });

/** For the copy that lingers after a move. A move to another account takes only its own label off Gmail's. */
export const sourceCopyOf = (message: MessageRef, target: Mailbox): Correction =>
  message.mailbox.account.id === target.account.id ? departureOf(message) : placementOf(message, false);

/** A copy that Mail still lists after this long is taken to be a real one. Reports say two minutes. */
const LINGERING_MILLIS = 10 * 60_000;
/** Mail may not be running when the server is changed. */
export const UNSYNCHRONISED_MILLIS = 24 * 3600_000;

const keyOf = ({ account, number, path }: Correction) => JSON.stringify([account, number, path]);

export const concerns = ({ account, path }: Correction, mailbox: Mailbox): boolean =>
  account === mailbox.account.id.toLowerCase() && (path === null || path === mailbox.path);

/** Says whether a mailbox holds a message, or gives undefined where Mail's word stands. */
export const verdictsOf = (corrections: ReadonlyArray<Correction>) => {
  const byNumber = groupBy(corrections, ({ number }) => number);
  return (mailbox: Mailbox, { number, receivedAt }: { readonly number: number; readonly receivedAt?: number }) => {
    const own = (byNumber.get(number) ?? []).filter(
      (one) => concerns(one, mailbox) && isSameTime(one.receivedAt, receivedAt ?? one.receivedAt),
    );
    return own.length === 0 ? undefined : own.every(({ holds }) => holds);
  };
};

export const makeCorrections = Effect.map(expiringRecords("corrections", Correction), ({ current, add, drop }) => {
  const latest = new WeakMap<ReadonlyArray<Correction>, ReadonlyArray<Correction>>();
  return {
    /** The latest for each message and mailbox. The same array for as long as they stay the same. */
    current: Effect.map(current, (all) => {
      const distinct = latest.get(all) ?? [...new Map(all.map((one) => [keyOf(one), one])).values()];
      latest.set(all, distinct);
      return distinct;
    }),
    record: (corrections: ReadonlyArray<Correction>, lifetimeMillis = LINGERING_MILLIS) =>
      add(corrections, lifetimeMillis),
    /** For those with which Mail has caught up, so that what the user does next shows. */
    forget: (corrections: ReadonlyArray<Correction>) => {
      const keys = new Set(corrections.map(keyOf));
      return keys.size === 0 ? Effect.void : drop((one) => keys.has(keyOf(one)));
    },
  };
});

export type Corrections = Effect.Success<typeof makeCorrections>;
