/** Cursors name a place in time, not an offset, so new mail never shifts a page. */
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
