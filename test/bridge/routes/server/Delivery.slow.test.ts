import * as Effect from "effect/Effect";
import { describe, expect, it, vi } from "vitest";
import type { Composition } from "../../../../src/domain/Changes.ts";
import { BOB, fresh, person, reply } from "../mail/Compositions.ts";
import { type Desk, onDisk, openDesk } from "../Desk.ts";
import { startFakes } from "./Backstages.ts";

const sending = (desk: Desk, composition: Composition = fresh()) =>
  Effect.flatMap(desk.stage(composition), ({ send }) => send);

const withFakes = async (...given: Parameters<typeof startFakes>) => {
  const fakes = await startFakes(...given);
  return { ...fakes, desk: await openDesk(fakes) };
};

describe("a send", () => {
  it.each([true, false])("is unknown only once its data has ended, with pipelining %s", async (pipelining) => {
    const { desk, smtp } = await withFakes("plain", { pipelining });
    const outcomes: Record<string, string> = {};
    for (const command of ["CONNECT", "EHLO", "AUTH", "MAIL", "RCPT", "DATA", "."]) {
      for (const cut of ["before", "after", "refuse"] as const) {
        smtp.reset();
        smtp.cut((seen) => (seen === command ? cut : undefined));
        const { _tag, message } = await desk.failure(sending(desk));
        const isUnsent = _tag === "MailUnavailable" && message.endsWith("Nothing was sent.");
        if (!isUnsent || smtp.accepted.length > 0) outcomes[`${cut} ${command}`] = `${_tag} ${smtp.accepted.length}`;
      }
    }
    expect(outcomes).toEqual({ "before .": "SendStatusUnknown 0", "after .": "SendStatusUnknown 1" });
    expect(await desk.stored("sent")).toEqual([]);
  });

  it("reaches nobody when a recipient is deferred, the message is too large or IMAP is down", async () => {
    const { desk, smtp, imap } = await withFakes("plain", { size: 5_000, pipelining: false });
    const unsent = (words: string) => ({
      _tag: "MailUnavailable",
      message: expect.stringMatching(`${words}.*Nothing was sent`),
    });
    const deferred = fresh({ to: [BOB, person("later@example.com")] });
    expect(await desk.failure(sending(desk, deferred))).toMatchObject(unsent("later@example.com"));
    const large = fresh({ files: onDisk([{ name: "a.bin", content: "x".repeat(9_000) }]) });
    expect(await desk.failure(sending(desk, large))).toMatchObject({
      _tag: "InvalidInput",
      message: expect.stringMatching(/larger than.*Nothing was sent/),
    });
    imap.disconnect();
    imap.cut(() => "before");
    await desk.wait(10);
    expect(await desk.failure(sending(desk))).toMatchObject(unsent("IMAP"));
    expect(smtp.accepted).toEqual([]);
  });

  it("has only notes for what fails after the server took it", async () => {
    const { desk, imap } = await withFakes();
    const original = await desk.receive();
    imap.cut((command) => (/^(APPEND|UID STORE)/.test(command) ? "refuse" : undefined));
    expect((await desk.send(reply(original))).sent).toEqual({
      status: "sent",
      notes: [expect.stringContaining("Sent may have no copy"), expect.stringContaining("not marked")],
    });
  });

  it("keeps the login out of the log when it is refused afterwards", async () => {
    const { desk, imap } = await withFakes();
    await desk.send(fresh());
    imap.setPassword("revoked");
    imap.disconnect();
    await vi.waitUntil(() => desk.wait(1).then(() => desk.logged.join().includes("server_login")), { timeout: 10_000 });
    expect(desk.logged.join()).not.toContain(desk.address);
  });

  it("answers in time although filing hangs", async () => {
    const { desk, imap } = await withFakes();
    imap.cut((command) => (command.startsWith("APPEND") ? "hang" : undefined));
    const sent = desk.run(sending(desk));
    await vi.waitUntil(() => imap.commands.at(-1)?.startsWith("APPEND"), { interval: 5, timeout: 10_000 });
    await desk.wait(15);
    expect(await sent).toEqual({ status: "sent", notes: [expect.stringContaining("still on the way")] });
  });
});

describe("Sent gets exactly one copy", () => {
  const rewritten = (raw: Buffer, at: number) =>
    raw.toString().replace(/^Message-ID: <.*>/im, `Message-ID: <tencent_${at}@qq.com>`);

  it.each([
    ["at once", false],
    ["at once", true],
    ["late", false],
    ["late", true],
  ] as const)(
    "of each of two like messages, from a provider that files %s, rewriting the id %s",
    async (when, rewrites) => {
      const { desk, imap, smtp } = await withFakes();
      const file = (raw: Buffer, at: number) => imap.add("Sent", rewrites ? rewritten(raw, at) : raw);
      if (when === "at once") smtp.onAccepted(({ raw }) => file(raw, smtp.accepted.length));
      await desk.send(fresh());
      await desk.send(fresh());
      if (when === "late") {
        smtp.accepted.forEach(({ raw }, at) => file(raw, at));
        await desk.wait(1);
        await vi.waitUntil(() => imap.messages("Sent").length === 2, { interval: 5, timeout: 10_000 });
      }
      expect(imap.messages("Sent").map(({ raw }) => raw.includes("X-Sent-Copy"))).toEqual([false, false]);
      const { traces } = await desk.run(desk.sender.evidence.sentSince(Date.now() - 60_000));
      expect(traces.map(({ headerId }) => headerId === undefined)).toEqual([rewrites, rewrites]);
    },
  );

  it("and ours stays beside other mail with its subject and recipients", async () => {
    const { desk, imap } = await withFakes();
    await desk.send(fresh());
    await desk.receive({ mailbox: "sent", from: desk.address, to: BOB, sentAt: new Date(Date.now() + 5_000) });
    await desk.send(fresh());
    expect(imap.messages("Sent")).toHaveLength(3);
  });

  it.each(["before", "after"] as const)("when the connection is cut %s APPEND", async (cut) => {
    const { desk, imap } = await withFakes();
    let left = 1;
    imap.cut((command) => (command.startsWith("APPEND") && left-- > 0 ? cut : undefined));
    expect([(await desk.send(fresh())).sent.notes, imap.messages("Sent").length]).toEqual([[], 1]);
  });

  it.each(["gmail", "icloud", "163", "prefixed", "old"] as const)("on %s", async (provider) => {
    const { desk, imap } = await withFakes(provider);
    const { sent } = await desk.send(reply(await desk.receive()));
    expect([sent.notes, (await desk.stored("sent")).length, (await desk.stored("inbox"))[0]!.flags]).toEqual([
      [],
      1,
      ["\\Answered"],
    ]);
    expect(imap.commands.some((command) => command.startsWith("APPEND"))).toBe(provider !== "gmail");
  });
});
