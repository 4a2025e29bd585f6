/** The scripts that file mail, and the shape of each one's answer. */
import * as Schema from "effect/Schema";
import { changingScript, readingScript } from "../../../../automation/Script.ts";
import { type ChangeInput, type ChangeOutput, REFUSALS } from "../../../../automation/scripts/filing/ChangeProtocol.ts";
import type { MailboxAddress } from "../../../../automation/scripts/lib/Mailboxes.ts";
import type { WatchInput, WatchOutput } from "../../../../automation/scripts/watchMove.ts";
import { identity } from "../ChangingScripts.ts";

const Identity = Schema.Struct(identity);
const before = Schema.Struct({
  isRead: Schema.Boolean,
  isFlagged: Schema.Boolean,
  flagIndex: Schema.NullOr(Schema.Int),
});
const thrown = Schema.NullOr(Schema.Struct({ number: Schema.NullOr(Schema.Int), text: Schema.String }));

export const changeScript = changingScript<ChangeInput, ChangeOutput>(
  "change",
  Schema.Struct({
    reports: Schema.Array(
      Schema.Union([
        Schema.TaggedStruct("NotFound", {}),
        Schema.TaggedStruct("Refused", { reason: Schema.Literals(REFUSALS) }),
        Schema.TaggedStruct("AsAsked", { before }),
        Schema.TaggedStruct("Commanded", { before, identity: Identity, thrown }),
      ]),
    ),
    trash: Schema.optionalKey(Schema.String),
    mayBeExchange: Schema.optionalKey(Schema.Boolean),
    elapsedMillis: Schema.Finite,
  }),
);

export const watchMoveScript = readingScript<WatchInput, WatchOutput>(
  "watchMove",
  Schema.Struct({
    ends: Schema.Array(
      Schema.Struct({
        held: Schema.Array(Schema.Int),
        listing: Schema.NullOr(
          Schema.Struct({ size: Schema.Int, highest: Schema.Int, arrivals: Schema.Array(Identity) }),
        ),
      }),
    ),
    elapsedMillis: Schema.Finite,
  }),
);

const Created = Schema.Literals(["listed", "no-account", "refused", "not-listed"]);
export const createMailboxScript = changingScript<MailboxAddress, typeof Created.Type>("createMailbox", Created);
