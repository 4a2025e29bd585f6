/** The scripts that write and send mail, and the shape of each one's answer. */
import * as Schema from "effect/Schema";
import { changingScript, readingScript, sendingScript } from "../../../automation/Script.ts";
import type { ComposeInput } from "../../../automation/scripts/compose.ts";
import type { AwaitedSave } from "../../../automation/scripts/composing/Drafts.ts";
import type { DiscardInput } from "../../../automation/scripts/discard.ts";
import type { KeepDraftInput } from "../../../automation/scripts/keepDraft.ts";
import type { Limited } from "../../../automation/scripts/lib/Protocol.ts";
import type { MessageTarget } from "../../../automation/scripts/lib/Resolve.ts";
import type { SendInput } from "../../../automation/scripts/send.ts";
import type { SettingsValues } from "../../../domain/Settings.ts";

/** By when a script must stop watching Mail, if its answer is to get out before it is killed. */
export const answerLimitMillis = ({ scriptTimeoutSeconds }: SettingsValues): number =>
  scriptTimeoutSeconds * 1000 - 2000;

const KnownDrafts = Schema.Array(Schema.Struct({ number: Schema.Int, subject: Schema.NullOr(Schema.String) }));
const People = Schema.Array(Schema.Struct({ name: Schema.String, address: Schema.String }));
const addressed = { sender: Schema.String, subject: Schema.String, to: People, cc: People, bcc: People };
export const identity = {
  number: Schema.Int,
  headerId: Schema.String,
  subject: Schema.String,
  receivedAt: Schema.Int,
  from: Schema.String,
};
const draft = { ...identity, accountId: Schema.String, mailboxName: Schema.String };
const DIFFERENCES = ["sender", "recipients", "subject"] as const;

const Located = Schema.NullOr(
  Schema.Struct({ accountId: Schema.String, position: Schema.Int, headerId: Schema.String, knownDrafts: KnownDrafts }),
);
export const locateScript = readingScript<MessageTarget, typeof Located.Type>("locate", Located);

export const RESPOND_SCRIPT = "respond.applescript";
/** Its error number when the message has another Message-ID. */
export const WRONG_ORIGINAL = 9001;

const Shown = Schema.Struct({
  copies: Schema.Array(Schema.Struct({ ...draft, source: Schema.NullOr(Schema.String) })),
  contested: Schema.Boolean,
  pending: Schema.NullOr(
    Schema.Struct({
      handle: Schema.Int,
      subject: Schema.String,
      known: KnownDrafts,
      earlier: Schema.Array(Schema.Int),
      waitedMillis: Schema.Finite,
    }),
  ),
});
export const awaitDraftScript = readingScript<AwaitedSave & Limited, typeof Shown.Type>("awaitDraft", Shown);

const Saved = Schema.TaggedStruct("Saved", {
  held: Schema.Struct({ handle: Schema.Int, ...addressed }),
  knownDrafts: KnownDrafts,
  ...Shown.fields,
});
export type Saved = typeof Saved.Type;

const Composed = Schema.Union([
  Saved,
  Schema.TaggedStruct("WrongSender", {
    problem: Schema.Literals(["ignored", "no-accessibility", "no-automation"]),
  }),
]);
export const composeScript = changingScript<ComposeInput & Limited, typeof Composed.Type>("compose", Composed);

const Attempted = Schema.Union([
  Schema.TaggedStruct("NotSent", { reason: Schema.Literals([...DIFFERENCES, "gone", "no-subject"]) }),
  Schema.TaggedStruct("Taken", {
    afterwards: Schema.NullOr(
      Schema.Struct({ queued: Schema.Boolean, draftLeft: Schema.Boolean, showed: Schema.Boolean }),
    ),
  }),
]);
export const sendScript = sendingScript<SendInput, typeof Attempted.Type>("send", Attempted);

const Kept = Schema.Union([
  Schema.TaggedStruct("Differs", { reason: Schema.Literals(DIFFERENCES) }),
  Schema.TaggedStruct("Kept", { drafts: Schema.Array(Schema.Struct(draft)), visible: Schema.Boolean }),
]);
export const keepDraftScript = changingScript<KeepDraftInput, typeof Kept.Type>("keepDraft", Kept);

export const discardScript = changingScript<DiscardInput, boolean>("discard", Schema.Boolean);

const Waiting = Schema.NullOr(Schema.Array(Schema.Struct({ ...addressed, sentAt: Schema.Int })));
export const outboxScript = readingScript<null, typeof Waiting.Type>("outbox", Waiting);
