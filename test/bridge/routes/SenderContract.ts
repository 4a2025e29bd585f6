/** What every Sender does, whichever way its mail leaves. */
import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import { ALIAS, type Desk, FULL_NAME, onDisk, SIGNATURE } from "./Desk.ts";
import { BOB, forward, fresh, person, reply } from "./mail/Compositions.ts";
import { HOSTILE } from "./mail/World.ts";

const FILES = [
  { name: '合同 "final".pdf', content: "%PDF ".repeat(20) },
  { name: "caf\u00e9.csv", content: "two" },
  { name: "c.png", content: "three" },
];

const CY = person("cy@example.com");
const EVE = person("eve@example.com");

/** Mail marks all that a script writes as a quotation. */
const unwrapped = ({ sender }: Desk, text: string) =>
  (sender.route === "mail" ? text.replace(/^> ?/gm, "") : text).trim();

export const senderContract = (open: () => Promise<Desk>) => {
  it("sends new mail from an alias, with every file and all text as text, and files one copy", async () => {
    const desk = await open();
    const { staged, sent, mail } = await desk.send(
      fresh({
        sender: { account: desk.account, address: ALIAS },
        subject: HOSTILE,
        body: `${HOSTILE}\r\n.\r\n> quoted\n  indented`,
        to: [person("wei@example.com", 'Wang, "Wei" 王')],
        cc: [BOB],
        bcc: [EVE],
        files: onDisk(FILES),
      }),
    );
    expect(mail).toMatchObject({
      from: { address: ALIAS, name: FULL_NAME },
      subject: HOSTILE,
      to: ["wei@example.com"],
      toNames: ['Wang, "Wei" 王'],
      cc: [BOB.address],
      recipients: ["wei@example.com", BOB.address, EVE.address],
      files: FILES,
    });
    expect(unwrapped(desk, mail.text)).toContain(`${HOSTILE}\n.\n> quoted\n  indented`);
    expect(staged.envelope).toMatchObject({ from: { address: ALIAS }, cc: [BOB], bcc: [EVE], subject: HOSTILE });
    expect(sent).toEqual({ status: "sent", notes: [] });
    expect([(await desk.read("sent")).map(({ subject }) => subject), await desk.read("drafts")]).toEqual([
      [HOSTILE],
      [],
    ]);
    const { traces } = await desk.run(desk.sender.evidence.sentSince(Date.now() - 60_000));
    expect(traces).toMatchObject([
      { subject: HOSTILE, cc: [BOB], ...(staged.headerId && { headerId: staged.headerId }) },
    ]);
  });

  it("answers all in the thread, with added people, Markdown and the signature above the original", async () => {
    const desk = await open();
    desk.library.addSignature("Work", { name: "Mine", html: SIGNATURE.html });
    const original = await desk.receive({
      to: `${desk.address}, bob@example.com`,
      cc: ALIAS,
      subject: "发票",
      html: '<p>请<a href="https://pay.example/abc">付款</a>。</p><p hidden>Secret</p>',
      messageId: "-odd'id@example.com",
      references: ["first@example.com"],
    });
    const body = "**注意：**见[附件](https://work.example/a)";
    const { mail } = await desk.send(
      reply(original, {
        body,
        format: "markdown",
        signature: true,
        replyAll: true,
        cc: [CY],
        bcc: [EVE],
        files: onDisk(FILES),
      }),
    );
    expect(mail).toMatchObject({
      to: ["ann@example.com"],
      cc: [BOB.address, CY.address],
      recipients: ["ann@example.com", BOB.address, CY.address, EVE.address],
      subject: "Re: 发票",
      inReplyTo: "<-odd'id@example.com>",
      references: "<first@example.com> <-odd'id@example.com>",
      files: FILES,
    });
    expect(unwrapped(desk, mail.text).replace(/On 2026-[^,]*,/, "On DATE,")).toContain(
      `注意：见附件 <https://work.example/a>\n\n${SIGNATURE.text}\n\n` +
        "On DATE, Ann Lee <ann@example.com> wrote:\n\n> 请付款 <https://pay.example/abc>。",
    );
    expect(mail.text + mail.html).not.toContain("Secret");
  });

  it("answers Reply-To, and the recipients of the user's own mail", async () => {
    const desk = await open();
    const listed = await desk.receive({ replyTo: "list@example.org", cc: BOB });
    expect((await desk.send(reply(listed))).mail.recipients).toEqual(["list@example.org"]);
    const own = await desk.receive({ mailbox: "sent", from: desk.address, to: BOB, cc: CY, subject: "Re: Plan" });
    expect((await desk.send(reply(own))).mail).toMatchObject({ recipients: [BOB.address], subject: "Re: Plan" });
  });

  it("forwards the original with its links and files, an attached message whole, and added files", async () => {
    const desk = await open();
    const inner = desk.library.source((await desk.receive({ files: FILES })).number)!;
    const original = await desk.receive({
      subject: "Contract",
      html: 'Pay <a href="https://pay.example/abc">here</a>',
      files: [...FILES, { name: "inner.eml", type: "message/rfc822", content: inner }],
      storage: "partial",
    });
    const added = [{ name: "mine.csv", content: "Mine" }];
    const { mail } = await desk.send(forward(original, "For you. 👍", { cc: [CY], files: onDisk(added) }));
    expect(mail).toMatchObject({ recipients: [BOB.address, CY.address], subject: "Fwd: Contract" });
    expect(unwrapped(desk, mail.text)).toMatch(
      /^For you\. 👍\s+Begin forwarded message:[^]*Ann Lee[^]*Pay here <https:\/\/pay\.example\/abc>/u,
    );
    expect(mail.files).toEqual([
      ...FILES,
      { name: "inner.eml", content: expect.stringContaining("Subject: Plan") },
      ...added,
    ]);
    expect(await desk.read("drafts")).toEqual([]);
  });

  it("leaves nothing behind when a message is discarded or cannot be written", async () => {
    const desk = await open();
    await desk.run(Effect.flatMap(desk.stage(reply(await desk.receive())), ({ discard }) => discard));
    const sealed = await desk.receive({
      raw: "From: ann@example.com\nSubject: Secret\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nAAAA\n",
    });
    for (const composition of [reply(sealed), fresh({ files: ["/absent/absent.pdf"] })]) {
      expect(await desk.failure(desk.stage(composition))).toMatchObject({ _tag: "InvalidInput" });
    }
    expect([await desk.read("drafts"), await desk.delivered()]).toEqual([[], []]);
  });

  it("revises a reply, keeping its thread, quotation, signature and files, and sends it", async () => {
    const desk = await open();
    desk.library.addSignature("Work", { name: "Mine", html: SIGNATURE.html });
    const original = await desk.receive({ text: "Shall we?", messageId: "plan@example.com" });
    const origin = { _tag: "Reply", original } as const;
    await desk.keep(reply(original, { body: "First", signature: true, bcc: [EVE], files: onDisk(FILES) }));
    const opened = await desk.run(desk.onlyDraft(origin));
    expect([opened.text, opened.files.map(({ name }) => name)]).toEqual(["First", FILES.map(({ name }) => name)]);
    await desk.revise({ body: "Second\n\n  line" }, origin);
    await desk.revise({ cc: [CY] }, origin);
    const { mail } = await desk.sendDraft(origin);
    expect(mail).toMatchObject({
      recipients: ["ann@example.com", CY.address, EVE.address],
      subject: "Re: Plan",
      inReplyTo: "<plan@example.com>",
      files: FILES,
    });
    const text = unwrapped(desk, mail.text);
    expect(text).toMatch(
      /^Second\n\n {2}line\n\nMei Lin 林梅\nProfile <[^>]*>\n+(> )?On [^\n]*wrote:\n>?\n> Shall we\?/,
    );
    expect([
      text.match(/Shall we|Mei Lin/g)?.length,
      await desk.read("drafts"),
      (await desk.delivered()).length,
    ]).toEqual([2, [], 1]);
  });

  it("keeps a draft without recipients, and replaces only what is given", async () => {
    const desk = await open();
    await desk.keep(fresh({ to: [], files: onDisk(FILES) }));
    await desk.revise({ to: [BOB], subject: "Other", files: onDisk(FILES.slice(1, 2)) });
    const { mail } = await desk.sendDraft();
    expect(mail).toMatchObject({ recipients: [BOB.address], subject: "Other", files: FILES.slice(1, 2) });
    expect(unwrapped(desk, mail.text)).toMatch(/^See you at ten\./);
  });

  it("keeps the original's files when a forward's own are replaced", async () => {
    const desk = await open();
    const original = await desk.receive({ files: FILES.slice(0, 1) });
    const origin = { _tag: "Forward", original } as const;
    await desk.keep(forward(original, "Look", { files: onDisk(FILES.slice(1, 2)) }));
    await desk.revise({ files: onDisk(FILES.slice(2)) }, origin);
    expect((await desk.sendDraft(origin)).mail.files).toEqual([FILES[0], FILES[2]]);
  });
};
