/**
 * What a move's target held just before the move was begun. If its server dies, only this tells the move's doing from
 * a copy or a Gmail label that was there all along.
 */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { changeKey, type Relocation } from "../../domain/Changes.ts";
import { groupBy } from "../../domain/Groups.ts";
import { mailboxKey, type MessageRef } from "../../domain/Mail.ts";
import { expiringRecords } from "../../platform/ExpiringRecords.ts";

const MoveBegun = Schema.Struct({
  move: Schema.String,
  /** No message in the target had a higher number. Null for a label on the server, which keeps the number. */
  highest: Schema.NullOr(Schema.Int),
  wasInTarget: Schema.Boolean,
});
type MoveBegun = typeof MoveBegun.Type;

const LIFETIME_MILLIS = 24 * 3600_000;

export const moveKey = (change: Relocation, { mailbox, number }: MessageRef): string =>
  JSON.stringify([changeKey(change), mailboxKey(mailbox), number]);

export const makeMovesBegun = Effect.map(expiringRecords("moves", MoveBegun), ({ current, add, drop }) => ({
  record: (change: Relocation, moves: ReadonlyArray<Omit<MoveBegun, "move"> & { readonly message: MessageRef }>) =>
    add(
      moves.map(({ message, highest, wasInTarget }) => ({ move: moveKey(change, message), highest, wasInTarget })),
      LIFETIME_MILLIS,
    ),
  /** Gives the first attempt at the move of a message. Later ones may have found that one's doing. */
  firstAttempts: (change: Relocation) =>
    Effect.map(current, (all) => {
      const attempts = groupBy(all, ({ move }) => move);
      return (message: MessageRef): MoveBegun | undefined => attempts.get(moveKey(change, message))?.[0];
    }),
  /** For a label that is confirmed: the same move may be made again under the same number. */
  finish: (change: Relocation, messages: ReadonlyArray<MessageRef>) => {
    const keys = new Set(messages.map((message) => moveKey(change, message)));
    return Effect.andThen(
      current,
      drop(({ move }) => keys.has(move)),
    );
  },
}));

export type MovesBegun = Effect.Success<typeof makeMovesBegun>;
