/**
 * What a move's target held just before the move was begun. If its server dies, only this tells the move's doing from
 * a copy or a Gmail label that was there all along.
 */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { groupBy } from "../../domain/Groups.ts";
import { mailboxKey, type MessageRef } from "../../domain/Mail.ts";
import { expiringRecords } from "../../platform/ExpiringRecords.ts";

const MoveBegun = Schema.Struct({
  /** The source's `mailboxKey` and the message's number. */
  message: Schema.String,
  /** No message in the target had a higher number. Null on a server, where a label keeps the number. */
  highest: Schema.NullOr(Schema.Int),
  wasInTarget: Schema.Boolean,
});
export type MoveBegun = typeof MoveBegun.Type;

const LIFETIME_MILLIS = 24 * 3600_000;

const keyOf = ({ mailbox, number }: MessageRef) => `${mailboxKey(mailbox)}\n${number}`;

export const makeMovesBegun = Effect.map(expiringRecords("moves", MoveBegun), ({ current, add }) => ({
  record: (messages: ReadonlyArray<MessageRef>, highest: number | null, wasInTarget: (one: MessageRef) => boolean) =>
    add(
      messages.map((message) => ({ message: keyOf(message), highest, wasInTarget: wasInTarget(message) })),
      LIFETIME_MILLIS,
    ),
  /** Gives, for a message, every move of it that was begun, oldest first. */
  recorded: Effect.map(current, (all) => {
    const byMessage = groupBy(all, ({ message }) => message);
    return (message: MessageRef): ReadonlyArray<MoveBegun> => byMessage.get(keyOf(message)) ?? [];
  }),
}));

export type MovesBegun = Effect.Success<typeof makeMovesBegun>;
