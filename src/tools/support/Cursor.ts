/** By date, a cursor names a place in time, so new mail never shifts a page. By relevance it counts the hits so far. */
import * as Effect from "effect/Effect";
import { InvalidInput } from "../../domain/Errors.ts";
import type { Position } from "../../domain/Search.ts";

export const cursorAt = ({ receivedAt, number }: Position): string =>
  `c${receivedAt.toString(36)}_${number.toString(36)}`;

export const positionOf = (cursor: string | undefined): Effect.Effect<Position | undefined, InvalidInput> => {
  if (cursor === undefined) return Effect.undefined;
  const [, receivedAt, number] = /^c(-?[0-9a-z]{1,10})_([0-9a-z]{1,10})$/.exec(cursor.trim()) ?? [];
  return receivedAt === undefined || number === undefined
    ? Effect.fail(
        new InvalidInput({ message: "The cursor is not a next_cursor of this tool. Leave it out to start again." }),
      )
    : Effect.succeed({ receivedAt: Number.parseInt(receivedAt, 36), number: Number.parseInt(number, 36) });
};

export const rankedCursorAt = (shown: number): string => `r${shown}`;

/** Undefined for any other cursor. */
export const shownBefore = (cursor: string | undefined): number | undefined => {
  const shown = cursor === undefined ? "0" : /^r(\d{1,7})$/.exec(cursor.trim())?.[1];
  return shown === undefined ? undefined : Number(shown);
};
