/**
 * A host program written against the first release. This folder is never edited to pass: if it stops compiling or
 * running, the package has broken its promise.
 */
import * as Mail from "effect-apple-mail-mcp";
import { MailToolkit, MailToolkitLayer } from "effect-apple-mail-mcp/ai";
import { deliveries, sampleLayer, type Switches } from "effect-apple-mail-mcp/testing";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Result from "effect/Result";
import * as Stream from "effect/Stream";
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ANN, makeMemoryBridge } from "./MemoryBridge.ts";
import { explain } from "./Unions.ts";

const folder = mkdtempSync(join(tmpdir(), "frozen-host-"));

const settings: Mail.SettingsValues = {
  safetyProfile: "safe_readonly",
  replies: "send",
  visibleDrafts: false,
  attachmentRoot: undefined,
  scriptTimeoutSeconds: 30,
  defaultSearchLimit: 10,
  accounts: undefined,
  library: join(folder, "Library"),
  stateDir: join(folder, "state"),
  store: false,
  index: false,
  osascript: undefined,
  transport: "stdio",
  demo: false,
  safetyModeWarning: undefined,
  warnings: [],
};

const block = (message: string) => Effect.fail(new Mail.SafetyPolicyBlock({ message }));
const reviewed: Array<string> = [];

const policy: Mail.SafetyPolicyShape = {
  admit: (action: Mail.Action) => (action === "delete" ? block("Nothing is deleted.") : Effect.void),
  reviewChanges: ({ action, changes }: Mail.ProposedChanges) =>
    Effect.sync(() => void reviewed.push(`${action} ${changes.map(({ change }) => change._tag).join()}`)),
  reviewSend: ({ action, others, hasWrittenTo }: Mail.ProposedSend) =>
    others.some(({ address }) => address.endsWith("@rival.example"))
      ? block("Not to rivals.")
      : Effect.map(hasWrittenTo(others[0]?.address ?? ""), (known): Mail.Verdict =>
          known || action === "reply" ? { _tag: "Send" } : { _tag: "KeepDraft", reason: "A stranger." },
        ),
};

const memory = makeMemoryBridge();

const failureOf = <A, R>(call: Effect.Effect<A, Mail.MailError, R>) => Effect.map(Effect.flip(call), explain);

const onItsOwnBridge = Effect.gen(function* () {
  memory.receive("预算", "The budget is attached.");
  memory.receive("Lunch", "Noon?");
  assert.equal((yield* Mail.mailHealth.run({})).automation.state, "granted");
  assert.equal((yield* Mail.mailListMailboxes.run({})).accounts.length, 1);
  assert.equal((yield* Mail.mailOverview.run({ view: "new" })).items.length, 2);

  const { results } = yield* Mail.mailSearchMessages.run({ query: "budget is:unread -from:nobody" });
  assert.deepEqual(
    results.map(({ subject }) => subject),
    ["预算"],
  );
  const message_id = results[0]?.message_id ?? "";
  assert.equal((yield* Mail.mailGetMessage.run({ message_id })).body_text, "The budget is attached.");
  assert.equal((yield* Mail.mailGetThread.run({ message_id })).messages.length, 1);

  const reply = Mail.mailReplyMessage.run({ message_id, body: "收到" });
  assert.equal((yield* reply).sent, true);
  assert.equal(yield* failureOf(reply), "DuplicateSend sent");
  assert.equal((yield* Mail.mailSendMessage.run({ to: [ANN.address], subject: "Known", body: "Hi" })).sent, true);
  assert.equal((yield* Mail.mailForwardMessage.run({ message_id, to: ["new@stranger.example"] })).sent, false);
  const toRival = Mail.mailSendMessage.run({ to: ["boss@rival.example"], subject: "Plans", body: "Hi" });
  assert.equal(yield* failureOf(toRival), "SafetyPolicyBlock Not to rivals.");
  yield* Mail.mailComposeDraft.run({ to: [ANN.address], subject: "Later", body: "Hi" });
  assert.deepEqual(memory.subjectsIn("Sent"), ["Re: 预算", "Known"]);
  assert.deepEqual(memory.subjectsIn("Drafts"), ["Fwd: 预算", "Later"]);

  assert.equal(yield* failureOf(Mail.mailDeleteMessage.run({ message_id })), "SafetyPolicyBlock Nothing is deleted.");
  yield* Mail.mailMarkMessage.run({ message_id, is_read: true });
  const { operation_id } = yield* Mail.mailMoveMessage.run({ message_id, target_mailbox: "Archive" });
  assert.deepEqual(memory.subjectsIn("Archive"), ["预算"]);
  assert.equal(yield* failureOf(Mail.mailGetMessage.run({ message_id })), "MessageNotFound");
  yield* Mail.mailUndo.run({ operation_id: operation_id ?? "" });
  assert.deepEqual(memory.subjectsIn("INBOX"), ["Lunch", "预算"]);
  assert.deepEqual(reviewed, ["mark Mark", "move Move", "undo Move"]);

  assert.match(yield* failureOf(Mail.callTool("mail_nothing", {})), /^UnknownTool/);
  const answer = yield* Mail.answer("mail_get_message", {});
  assert.equal(Result.isFailure(answer) && answer.failure.error_code, "INVALID_INPUT");
});

const onTheSample = Effect.gen(function* () {
  const toolkit = yield* MailToolkit;
  const args = { to: ["mei@family.example"], subject: "Hello", body: "你好" };
  const [outcome] = yield* Effect.flatMap(toolkit.handle("mail_send_message", args), Stream.runCollect);
  assert.equal(outcome?.isFailure, false);
  assert.deepEqual(
    deliveries((yield* Mail.Settings).library).map(({ subject }) => subject),
    ["Hello"],
  );
});

const instance: Layer.Layer<Mail.MailServices> = Mail.layer({
  settings,
  policy: Layer.succeed(Mail.SafetyPolicy, policy),
  bridge: Layer.succeed(Mail.MailBridge, memory.bridge),
});

/** Settings of the host's own making are all that the real bridge needs. */
export const realBridge: Layer.Layer<Mail.MailBridge> = Layer.provide(
  Mail.liveBridge,
  Layer.succeed(Mail.Settings, settings),
);

const switches: Switches = { draftRenumbering: true, gmailMove: "move", replyBodyIgnored: false };
const sample = sampleLayer({ settings: { safetyProfile: "full_access", index: false }, switches });

try {
  await Effect.runPromise(Effect.provide(onItsOwnBridge, instance));
  await Effect.runPromise(Effect.provide(onTheSample, Layer.provideMerge(MailToolkitLayer, sample)));
  console.log("The frozen host runs.");
} finally {
  rmSync(folder, { recursive: true, force: true });
}
