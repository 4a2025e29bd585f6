import * as Effect from "effect/Effect";
import * as TestClock from "effect/testing/TestClock";
import { describe, expect, it } from "vitest";
import { settleMail } from "../../src/simulator/Osascript.ts";
import { ME, MINUTE, office } from "./Office.ts";
import { once } from "./World.ts";

const SEND = "mail_send_message";
const HELLO = { to: ["ana@client.example", "bo@client.example"], subject: "Hello", body: "First words." };
const REWORDED = { ...HELLO, body: "Other words." };

const statuses = async (server: { call: (tool: string) => Promise<any> }) =>
  (await server.call("mail_history")).operations.map(({ status }: any) => status);

describe("a send that hangs", () => {
  it.each([
    [SEND, () => HELLO],
    ["mail_reply_message", (message_id: string) => ({ message_id, body: "Yes." })],
    ["mail_reply_latest_in_thread", (message_id: string) => ({ message_id, body: "Yes." })],
    ["mail_forward_message", (message_id: string) => ({ message_id, to: HELLO.to })],
  ])("is unknown after one attempt by %s, and its retry is refused however it is worded", async (tool, argsFor) => {
    const mail = office({ faults: [{ on: "send", kind: "hang-after" }] });
    const first = mail.add();
    const server = mail.server();
    const unknown = await server.refusal(tool, argsFor(first.id));
    expect(unknown._tag).toBe("SendStatusUnknown");

    mail.time.now += 23 * 60 * MINUTE;
    mail.add({ from: "cy@client.example", subject: "Re: Budget", inReplyTo: first.messageId });
    const repeat = await server.refusal(tool, { ...argsFor(first.id), body: "Other words." });
    expect(repeat).toMatchObject({ _tag: "DuplicateSend", operationId: unknown.operationId, status: "sent" });
    expect([mail.sendAttempts(), mail.delivered().length, mail.subjectsIn("Drafts")]).toEqual([1, 1, []]);
  });

  it("in a host's own bridge is unknown too, while one that hangs in preparing is known not to be sent", async () => {
    const mail = office();
    const hang = (millis: number) =>
      Effect.andThen(
        Effect.forkDetach(Effect.suspend(() => TestClock.setTime((mail.time.now += millis)))),
        Effect.never,
      );
    const preparing = await mail.server({ bridge: () => ({ prepare: () => hang(6 * MINUTE) }) }).refusal(SEND, HELLO);
    expect(preparing).toMatchObject({ _tag: "ScriptTimeout", message: expect.stringContaining("Nothing was sent") });
    const server = mail.server({ bridge: () => ({ send: () => hang(2 * MINUTE) }) });
    expect((await server.refusal(SEND, HELLO))._tag).toBe("SendStatusUnknown");
    expect(await statuses(server)).toEqual(["unknown", "not_sent"]);
  });
});

it("says that nothing was sent when a script dies before the sending one", async () => {
  const mail = office({ faults: [{ on: "save", kind: "die-after" }] });
  const error = await mail.server().refusal(SEND, HELLO);
  expect([error.message, mail.sendAttempts()]).toEqual([expect.stringContaining("Nothing was sent."), 0]);
});

describe("a send that was answered", () => {
  it("blocks the same message for ten minutes, in any spelling, and nothing else", async () => {
    const mail = office({ alwaysBccMyself: true });
    const server = mail.server();
    await server.call(SEND, HELLO);
    const respelled = {
      ...HELLO,
      to: "Bo <BO@client.example>",
      cc: "ana@client.example",
      body: "First words.\r\n",
      from_account: "Work",
    };
    expect(await mail.server().refusal(SEND, respelled)).toMatchObject({ _tag: "DuplicateSend", status: "sent" });
    expect(mail.subjectsIn("Drafts")).toEqual([]);
    await server.call(SEND, REWORDED);
    await server.call(SEND, { ...HELLO, allow_duplicate: true });
    mail.time.now += 10 * MINUTE + 1;
    await server.call(SEND, HELLO);
    expect(mail.delivered()).toHaveLength(4);
  });

  it("blocks the same message for as long as it is queued", async () => {
    const mail = office();
    mail.set({ offline: true });
    const server = mail.server();
    expect(await server.call(SEND, HELLO)).toMatchObject({ sent: true, status: "queued" });
    mail.time.now += 3 * 24 * 60 * MINUTE;
    expect(await server.refusal(SEND, HELLO)).toMatchObject({ _tag: "DuplicateSend", status: "queued" });
    mail.set({});
    settleMail(mail.folder);
    expect(await statuses(server)).toEqual(["sent"]);
  });
});

describe("a caller who may not have learned the outcome", () => {
  it.each([
    ["a crash", "kill"],
    ["a cancellation", "cancel"],
    ["an answer after 50 s", 51_000],
  ] as const)("is refused a reworded message for a day after %s", async (_, blow) => {
    const mail = office();
    await mail.server().attempt(SEND, HELLO, once("after send", blow));
    const server = mail.server();
    mail.time.now += 60 * MINUTE;
    expect(await server.refusal(SEND, REWORDED)).toMatchObject({ _tag: "DuplicateSend", status: "sent" });
    mail.time.now += 24 * 60 * MINUTE;
    await server.call(SEND, REWORDED);
    expect(mail.delivered()).toHaveLength(2);
  });

  it.each([
    [1, "cancel"],
    [2, "cancel"],
    [2, "post"],
  ] as const)("is refused after a cancellation at write %i of the success (%s)", async (write, blow) => {
    const mail = office();
    const server = mail.server();
    let writes = -Infinity;
    const strike = (point: string) => {
      writes = point === "after send" ? 0 : writes + 1;
      return writes === write ? blow : undefined;
    };
    expect(await server.attempt(SEND, HELLO, { strike })).toEqual({ lost: true });
    expect((await server.refusal(SEND, REWORDED))._tag).toBe("DuplicateSend");
  });

  it.each(["kill", "cancel"] as const)("may try again at once after a %s before the sending script", async (blow) => {
    const mail = office();
    await mail.server().attempt(SEND, HELLO, once("after compose", blow));
    const server = mail.server();
    expect([mail.sendAttempts(), await statuses(server)]).toEqual([0, ["not_sent"]]);
    await server.call(SEND, HELLO);
    expect(mail.delivered()).toHaveLength(1);
  });
});

describe("history", () => {
  it("never takes absence for proof, nor an older copy, nor one copy for two sends", async () => {
    const mail = office();
    mail.add({ mailbox: "Sent", from: ME, to: HELLO.to, subject: HELLO.subject });
    const server = mail.server();
    mail.set({ faults: [{ on: "send", kind: "die-before" }] });
    await server.refusal(SEND, HELLO);
    expect((await server.call("mail_history")).operations).toMatchObject([
      { status: "unknown", note: expect.stringContaining("does not prove") },
    ]);
    mail.set({ faults: [{ on: "send", kind: "die-after" }] });
    await server.refusal(SEND, { ...HELLO, allow_duplicate: true });
    expect(await statuses(server)).toEqual(["sent", "unknown"]);
    // The first look settled one send, and its copy must not settle the other now.
    expect(await statuses(server)).toEqual(["sent", "unknown"]);
  });
});
