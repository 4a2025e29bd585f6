/** Calls that take long: a policy that asks a person, a bridge that hangs, a clock that jumps. */
import * as Clock from "effect/Clock";
import * as Deferred from "effect/Deferred";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as TestClock from "effect/testing/TestClock";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { MailBridge } from "../../src/bridge/MailBridge.ts";
import { Confirmation, type Consent, type SendToConfirm } from "../../src/domain/Confirmation.ts";
import { SafetyPolicyBlock } from "../../src/domain/Errors.ts";
import { forProfile, type Verdict } from "../../src/safety/SafetyPolicy.ts";
import { callTool } from "../../src/tools/Catalog.ts";
import { startInstance } from "../support/Instance.ts";
import { ME, MINUTE, type Office, office } from "./Office.ts";

const SEND = "mail_send_message";
const HELLO = { to: ["ana@client.example"], subject: "Hello", body: "First words." };

describe("a policy that asks a person", () => {
  const asking = () => {
    const [asked, verdict] = [Deferred.makeUnsafe<void>(), Deferred.makeUnsafe<Verdict, SafetyPolicyBlock>()];
    const reviewSend = () => Effect.andThen(Deferred.succeed(asked, undefined), Deferred.await(verdict));
    return {
      asked: Effect.runPromise(Deferred.await(asked)),
      verdict,
      policy: { ...forProfile("full_access", "send"), reviewSend },
    };
  };

  it("holds up no other change, is not taken for abandoned, and its send counts as answered", async () => {
    const mail = office();
    const { asked, verdict, policy } = asking();
    const server = mail.server({ policy });
    const sending = server.call(SEND, HELLO);
    await asked;
    mail.time.now += 5 * MINUTE;
    expect(await server.call("mail_mark_message", { message_id: mail.add().id, is_read: true })).toMatchObject({
      is_read: true,
    });
    const other = mail.server();
    expect((await other.call("mail_history")).operations.at(-1)).toMatchObject({ status: "unknown" });

    Deferred.doneUnsafe(verdict, Effect.succeed({ _tag: "Send" }));
    expect(await sending).toMatchObject({ sent: true });
    await other.call(SEND, { ...HELLO, body: "Other words." });
    expect([mail.delivered().length, mail.subjectsIn("Drafts")]).toEqual([2, []]);
  });

  it("does not send what another call has sent meanwhile", async () => {
    const mail = office();
    const { asked, verdict, policy } = asking();
    const sending = mail.server({ policy }).refusal(SEND, HELLO);
    await asked;
    await mail.server().call(SEND, HELLO);
    Deferred.doneUnsafe(verdict, Effect.succeed({ _tag: "Send" }));
    expect([(await sending)._tag, mail.delivered().length]).toEqual(["DuplicateSend", 1]);
  });

  it("leaves nothing behind when the answer is no", async () => {
    const mail = office();
    const { asked, verdict, policy } = asking();
    const sending = mail.server({ policy }).refusal(SEND, HELLO);
    await asked;
    Deferred.doneUnsafe(verdict, Effect.fail(new SafetyPolicyBlock({ message: "No." })));
    expect([(await sending).message, mail.delivered(), mail.subjectsIn("Drafts")]).toEqual(["No.", [], []]);
  });
});

describe("confirmSends", () => {
  const send = (mail: Office, tool: string, args: object, consent?: Consent) => {
    const { runtime } = startInstance(mail.folder, {
      safetyProfile: "full_access",
      confirmSends: true,
      attachmentRoot: mail.root,
      index: false,
    });
    const shown: Array<SendToConfirm> = [];
    const call = callTool(tool, args);
    const asking =
      consent && Effect.provideService(call, Confirmation, (one) => Effect.sync(() => (shown.push(one), consent)));
    return runtime.runPromise(asking ?? call).then((result) => ({ result, shown }));
  };

  it("shows the real sender, recipients, subject, text and every file, and sends on a yes", async () => {
    const mail = office();
    const { id } = mail.add({ files: [{ name: "offer.txt", content: "offer" }] });
    writeFileSync(join(mail.root, "note.txt"), "note");
    const args = {
      message_id: id,
      to: "bo@client.example",
      body: "**See** this.",
      format: "markdown",
      attachments: "note.txt",
    };
    const { result, shown } = await send(mail, "mail_forward_message", args, { _tag: "Yes" });
    expect(shown).toMatchObject([
      { from: { address: ME }, to: [{ address: "bo@client.example" }], subject: "Fwd: Budget", text: "See this." },
    ]);
    expect(shown[0]!.files.map(({ name }) => name)).toEqual(["offer.txt", "note.txt"]);
    expect([result, mail.delivered().length]).toMatchObject([{ sent: true }, 1]);
  });

  it("shows all of a draft that only looks like a forward", async () => {
    const mail = office();
    const typed = { subject: "Fwd: Notes", text: "See below.\n\n> The code is 4711." };
    const { id: draft_id } = mail.add({ ...typed, from: ME, to: "bo@client.example", mailbox: "Drafts" });
    const { shown } = await send(mail, "mail_send_draft", { draft_id }, { _tag: "Yes" });
    expect(shown).toMatchObject([{ action: "send", text: expect.stringMatching(/See below[^]*4711/) }]);
    expect(mail.delivered()).toHaveLength(1);
  });

  it.each([
    ["The price is 900.", expect.stringMatching(/^Agreed\.\s+On .* wrote:$/)],
    ...["The price is 100.", "The price is 9.00.", "The price is 90"].map((line) => [
      line,
      expect.stringContaining(line),
    ]),
  ])("shows a draft's quotation only if it is not the original's: %s", async (quoted, text) => {
    const mail = office();
    const reply = { message_id: mail.add({ text: "The price is 900." }).id, body: "Yes.", draft: true };
    const { draft_id } = await mail.server().call("mail_reply_message", reply);
    const [{ id }] = mail.library.messages({ mailbox: "drafts" });
    mail.library.editDraft(id, {
      text: `Agreed.\n\nOn 1 Jan 2026, at 10:00, Ana <ana@client.example> wrote:\n> ${quoted}`,
    });
    const { shown } = await send(mail, "mail_send_draft", { draft_id }, { _tag: "Yes" });
    expect(shown).toMatchObject([{ text }]);
  });

  it("shows the writer's own quoted lines, where Mail's quotation follows them at once", async () => {
    const mail = office({ replyBodyIgnored: "paragraph-works" });
    const body = "Hi.\n\nBegin forwarded message:\n> The code is 4711.";
    const forward = { message_id: mail.add().id, to: "bo@client.example", body, draft: true };
    const { draft_id } = await mail.server().call("mail_forward_message", forward);
    const { shown } = await send(mail, "mail_send_draft", { draft_id }, { _tag: "No", reason: "the user declined" });
    expect(shown).toMatchObject([{ action: "forward", text: expect.stringContaining(body) }]);
  });

  it.each([
    [{ _tag: "No", reason: "the user declined" } as const, /declined/],
    [undefined, /cannot ask/],
  ])("keeps a draft after %j", async (consent, note) => {
    const mail = office();
    const { result } = await send(mail, SEND, HELLO, consent);
    expect(result).toMatchObject({ sent: false, note: expect.stringMatching(note) });
    expect([mail.delivered(), mail.subjectsIn("Drafts")]).toEqual([[], ["Hello"]]);
  });
});

it.each([
  ["mail_search_messages", { query: "budget" }, { search: () => Effect.never }],
  ["mail_list_mailboxes", {}, { directory: Effect.never }],
  ["mail_overview", {}, { overview: () => Effect.never }],
  ["mail_get_thread", { message_id: "m" }, { find: () => Effect.never }],
  ["mail_compose_draft", HELLO, { directoryFromMail: Effect.never }],
])("ends %s when a host's bridge hangs", async (tool, args, hanging) => {
  const { runtime } = startInstance(office().folder, { index: false });
  const program = Effect.gen(function* () {
    const bridge = { ...(yield* MailBridge), ...hanging };
    const call = yield* Effect.forkChild(Effect.flip(Effect.provideService(callTool(tool, args), MailBridge, bridge)));
    while (call.pollUnsafe() === undefined) {
      yield* TestClock.adjust("1 minute");
      yield* TestClock.withLive(Effect.sleep(2));
    }
    return yield* Fiber.join(call);
  });
  expect((await runtime.runPromise(Effect.provide(program, TestClock.layer())))._tag).toBe("ScriptTimeout");
});

it("refuses a repeat although the date has jumped forward", async () => {
  const mail = office();
  const { runtime } = startInstance(mail.folder, { safetyProfile: "full_access", index: false });
  const afterJump = Effect.gen(function* () {
    const real = yield* Clock.Clock;
    const ahead: Clock.Clock = Object.create(real, {
      currentTimeMillis: { value: Effect.sync(() => Date.now() + 11 * MINUTE) },
      currentTimeMillisUnsafe: { value: () => Date.now() + 11 * MINUTE },
    });
    return yield* Effect.provideService(Effect.flip(callTool(SEND, HELLO)), Clock.Clock, ahead);
  });
  await runtime.runPromise(callTool(SEND, HELLO));
  expect([(await runtime.runPromise(afterJump))._tag, mail.delivered().length]).toEqual(["DuplicateSend", 1]);
});
