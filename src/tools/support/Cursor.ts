/** By date, a cursor names a place in time, so new mail never shifts a page. By relevance it counts the hits so far. */
import * as Effect from "effect/Effect";
import { createHash } from "node:crypto";
import { InvalidInput } from "../../domain/Errors.ts";
import { type Mailbox, mailboxKey } from "../../domain/Mail.ts";
import type { Position } from "../../domain/Search.ts";

const notACursor = () =>
  Effect.fail(
    new InvalidInput({ message: "The cursor is not a next_cursor of this tool. Leave it out to start again." }),
  );

export const cursorAt = ({ receivedAt, number }: Position): string =>
  `c${receivedAt.toString(36)}_${number.toString(36)}`;

export const positionOf = (cursor: string | undefined): Effect.Effect<Position | undefined, InvalidInput> => {
  if (cursor === undefined) return Effect.undefined;
  const [, receivedAt, number] = /^c(-?[0-9a-z]{1,10})_([0-9a-z]{1,10})$/.exec(cursor.trim()) ?? [];
  return receivedAt === undefined || number === undefined
    ? notACursor()
    : Effect.succeed({ receivedAt: Number.parseInt(receivedAt, 36), number: Number.parseInt(number, 36) });
};

export const rankedCursorAt = (shown: number): string => `r${shown}`;

/** Undefined for any other cursor. */
export const shownBefore = (cursor: string | undefined): number | undefined => {
  const shown = cursor === undefined ? "0" : /^r(\d{1,7})$/.exec(cursor.trim())?.[1];
  return shown === undefined ? undefined : Number(shown);
};

/** It names the first mailbox of the next page, so a mailbox that is made or removed meanwhile shifts nothing. */
export const mailboxCursorAt = (mailbox: Mailbox): string =>
  `b${createHash("sha256").update(mailboxKey(mailbox)).digest("hex").slice(0, 16)}`;

export const mailboxIndexOf = (mailboxes: ReadonlyArray<Mailbox>, cursor = ""): Effect.Effect<number, InvalidInput> => {
  const at = cursor.trim() === "" ? 0 : mailboxes.findIndex((mailbox) => mailboxCursorAt(mailbox) === cursor.trim());
  return at < 0 ? notACursor() : Effect.succeed(at);
};
