/** The scripts that write and send mail, and the shape of each one's answer. */
import * as Schema from "effect/Schema";
import { changingScript, readingScript, sendingScript } from "../../../../automation/Script.ts";
import type { ComposeInput } from "../../../../automation/scripts/compose.ts";
import type { AwaitedSave } from "../../../../automation/scripts/composing/AwaitedSave.ts";
import type { DiscardInput } from "../../../../automation/scripts/discard.ts";
import type { FindDraftInput } from "../../../../automation/scripts/findDraft.ts";
import type { KeepDraftInput } from "../../../../automation/scripts/keepDraft.ts";
import type { Limited } from "../../../../automation/scripts/lib/Protocol.ts";
import type { MessageTarget } from "../../../../automation/scripts/lib/Resolve.ts";
import type { SaveWindowInput } from "../../../../automation/scripts/saveWindow.ts";
import type { SendInput } from "../../../../automation/scripts/send.ts";
import { identity } from "../ChangingScripts.ts";

const save = { number: Schema.Int, headerId: Schema.String, receivedAt: Schema.Int };
const draft = { ...identity, accountId: Schema.String, mailboxName: Schema.String };
const Drafts = Schema.Array(Schema.Struct(draft));
const Copies = Schema.Array(Schema.Struct({ ...draft, source: Schema.NullOr(Schema.String) }));
const Known = Schema.Array(Schema.Struct({ ...save, subject: Schema.NullOr(Schema.String) }));
const Look = Schema.Struct({ namesakes: Drafts, newcomers: Copies });

const People = Schema.Array(Schema.Struct({ name: Schema.String, address: Schema.String }));
const addressed = { sender: Schema.String, subject: Schema.String, to: People, cc: People, bcc: People };
const Expected = Schema.Struct({ handle: Schema.Int, ...addressed });
const DIFFERENCES = ["sender", "recipients", "subject"] as const;

const Located = Schema.NullOr(
  Schema.Struct({
    accountId: Schema.String,
    position: Schema.Int,
    headerId: Schema.String,
    known: Known,
    open: Schema.Array(Schema.Int),
  }),
);
export const locateScript = readingScript<MessageTarget, typeof Located.Type>("locate", Located);

export const RESPOND_SCRIPT = "respond.applescript";
/** Its error number when the message has another Message-ID. */
export const WRONG_ORIGINAL = 9001;

const Shown = Schema.Struct({
  namesakes: Drafts,
  copies: Copies,
  isCertain: Schema.Boolean,
  pending: Schema.NullOr(
    Schema.Struct({
      handle: Schema.Int,
      subject: Schema.String,
      known: Known,
      earlier: Schema.Array(Schema.Struct(save)),
      mayBeUnchanged: Schema.Boolean,
      waitedMillis: Schema.Finite,
    }),
  ),
});
export const awaitDraftScript = readingScript<AwaitedSave & Limited, typeof Shown.Type>("awaitDraft", Shown);

const Composed = Schema.Union([
  Schema.TaggedStruct("Saved", { held: Expected, known: Known, boundOther: Schema.Boolean, ...Shown.fields }),
  Schema.TaggedStruct("Differs", { reason: Schema.Literals([...DIFFERENCES, "gone"]) }),
  Schema.TaggedStruct("WrongSender", { problem: Schema.Literals(["ignored", "no-accessibility", "no-automation"]) }),
]);
export const composeScript = changingScript<ComposeInput & Limited, typeof Composed.Type>("compose", Composed);

const Attempted = Schema.Union([
  Schema.TaggedStruct("NotSent", { reason: Schema.Literals([...DIFFERENCES, "gone", "no-subject"]) }),
  Schema.TaggedStruct("Taken", {
    afterwards: Schema.NullOr(
      Schema.Struct({
        queued: Schema.Boolean,
        showed: Schema.Boolean,
        draft: Schema.Literals(["gone", "removable", "left"]),
      }),
    ),
  }),
]);
export const sendScript = sendingScript<SendInput, typeof Attempted.Type>("send", Attempted);

const Kept = Schema.Union([
  Schema.TaggedStruct("Differs", { reason: Schema.Literals(DIFFERENCES) }),
  Schema.TaggedStruct("Kept", { ...Look.fields, visible: Schema.Boolean }),
]);
export const keepDraftScript = changingScript<KeepDraftInput, typeof Kept.Type>("keepDraft", Kept);

const Discarded = Schema.Struct({
  removals: Schema.Array(
    Schema.Struct({
      draft: Schema.Struct(draft),
      by: Schema.Literals(["delete", "mailbox"]),
      outcome: Schema.Literals(["gone", "lingers", "stays"]),
    }),
  ),
  ...Look.fields,
});
export const discardScript = changingScript<DiscardInput, typeof Discarded.Type>("discard", Discarded);

export const findDraftScript = readingScript<FindDraftInput, typeof Look.Type>("findDraft", Look);

const Window = Schema.NullOr(Schema.Struct({ window: Expected, seen: Known, isStale: Schema.Boolean, ...Look.fields }));
export const saveWindowScript = changingScript<SaveWindowInput, typeof Window.Type>("saveWindow", Window);

const Waiting = Schema.NullOr(Schema.Array(Schema.Struct({ ...addressed, sentAt: Schema.Int })));
export const outboxScript = readingScript<null, typeof Waiting.Type>("outbox", Waiting);
