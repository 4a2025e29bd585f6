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
  /** Closes the attempts so far, since a label can be given again under the same number. */
  isConfirmed: Schema.optionalKey(Schema.Boolean),
});
type MoveBegun = typeof MoveBegun.Type;

const LIFETIME_MILLIS = 24 * 3600_000;

export const moveKey = (change: Relocation, { mailbox, number }: MessageRef): string =>
  JSON.stringify([changeKey(change), mailboxKey(mailbox), number]);

export const makeMovesBegun = Effect.map(expiringRecords("moves", MoveBegun), ({ current, add }) => ({
  record: (change: Relocation, moves: ReadonlyArray<Omit<MoveBegun, "move"> & { readonly message: MessageRef }>) =>
    add(
      moves.map(({ message, ...held }) => ({ move: moveKey(change, message), ...held })),
      LIFETIME_MILLIS,
    ),
  /**
   * Gives the first open attempt at the move of a message, as later ones may have found that one's doing. Where none
   * is open it gives the confirmation, which the journal may never have heard of.
   */
  firstAttempts: (change: Relocation) =>
    Effect.map(current, (all) => {
      const byMove = groupBy(all, ({ move }) => move);
      return (message: MessageRef): MoveBegun | undefined => {
        const attempts = byMove.get(moveKey(change, message)) ?? [];
        const closed = attempts.findLastIndex(({ isConfirmed }) => isConfirmed === true);
        return attempts[closed + 1] ?? attempts[closed];
      };
    }),
}));

export type MovesBegun = Effect.Success<typeof makeMovesBegun>;
