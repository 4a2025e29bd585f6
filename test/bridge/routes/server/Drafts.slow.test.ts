import * as Effect from "effect/Effect";
import { describe, expect, it } from "vitest";
import type { Revision } from "../../../../src/domain/Changes.ts";
import type { NewMessage } from "../../../../src/simulator/Library.ts";
import { BOB, forward, fresh, person } from "../mail/Compositions.ts";
import { onDisk, openDesk, SIGNATURE } from "../Desk.ts";
import { startFakes } from "./Backstages.ts";

const REPLY = { _tag: "Reply", original: undefined } as const;
const INTRO = "On 1 Mar 2026, at 09:01, Ann Lee &lt;ann@example.com&gt; wrote:";
const QUOTE = `<blockquote type="cite"><div>${INTRO}</div><i>Shall we?</i></blockquote>`;

const inMailsMarkup = (id: string) =>
  `<span class="Apple-string-attachment"><object type="application/x-apple-msg-attachment" data="cid:${id}" width="20"></object></span>`;

/** A reply as a client has saved it. */
const withSaved = async (spec: NewMessage) => {
  const fakes = await startFakes();
  const desk = await openDesk(fakes);
  desk.library.addSignature("Work", { name: "Mine", html: SIGNATURE.html });
  await desk.receive({
    from: desk.address,
    to: BOB,
    subject: "Re: Plan",
    inReplyTo: "plan@x",
    ...spec,
    mailbox: "drafts",
  });
  const refusal = async (revision: Revision) => {
    const error = await desk.failure(Effect.flatMap(desk.onlyDraft(REPLY), ({ stage }) => stage(revision)));
    return `${error._tag} ${error.message}`;
  };
  const revised = async (revision: Revision) => (await desk.revise(revision, REPLY), (await desk.read("drafts"))[0]!);
  return { ...fakes, desk, refusal, revised };
};

describe("a draft that Mail saved", () => {
  const SAVED: NewMessage = {
    text: "",
    html: `<html><head></head><body style="color:navy"><b>Yes</b>, see ${inMailsMarkup("P")}${inMailsMarkup("D")}<div id="AppleMailSignature">Mei${inMailsMarkup("S")}</div><div><br>${QUOTE}</div></body></html>`,
    filesInHtml: true,
    files: [
      { name: "photo.png", content: "photo", contentId: "P", inline: true },
      { name: "合同.pdf", content: "pdf", contentId: "D", inline: true },
      { name: "logo.png", content: "logo", contentId: "S", inline: true },
    ],
    bcc: "eve@example.com",
    replyTo: "team@work.example",
    headers: { "X-Apple-Mail-Signature": "1", "X-Uniform-Type-Identifier": "com.apple.mail-draft", "X-Priority": "1" },
  };

  it("leaves with its formatting, pictures and a plain part, and without what is private", async () => {
    const { desk, revised } = await withSaved(SAVED);
    const { text, files } = await desk.run(desk.onlyDraft(REPLY));
    expect([text, files.map(({ name }) => name)]).toEqual(["Yes, see", ["photo.png", "合同.pdf"]]);
    await revised({ cc: [person("cy@example.com")] });
    const { mail } = await desk.sendDraft(REPLY);
    expect(mail).toMatchObject({
      recipients: [BOB.address, "cy@example.com", "eve@example.com"],
      replyTo: [{ address: "team@work.example" }],
    });
    expect(mail.html).toContain(
      '<body style="color:navy"><b>Yes</b>, see <span><img src="cid:P" width="20"></span><span></span>',
    );
    expect(mail.text).toMatch(/^Yes, see\nMei\n[^]*> Shall we\?/);
    expect(mail.attachments.map(({ filename, disposition }) => `${disposition} ${filename}`)).toEqual([
      "inline photo.png",
      "inline logo.png",
      "attachment 合同.pdf",
    ]);
    expect(mail.raw.match(/^(?:X-[\w-]+|Bcc):/gim)).toEqual(["X-Priority:"]);
  });

  it("keeps its signature, quotation and files under a new text", async () => {
    const { html, files } = await (await withSaved(SAVED)).revised({ body: "*No*", format: "markdown" });
    expect(html).toMatch(new RegExp(`<em>No</em>[^]*Mei<span><img src="cid:S"[^]*${QUOTE.replace("?", "\\?")}`));
    expect([html.includes("Yes"), files.map(({ content }) => content)]).toEqual([false, ["logo", "photo", "pdf"]]);
  });

  it("keeps its text's formatting when the signature and the files change", async () => {
    const { revised } = await withSaved(SAVED);
    const bare = await revised({ signature: false, files: [] });
    expect([bare.files, bare.html.match(/<b>Yes<\/b>|<img|Mei/g)]).toEqual([[], ["<b>Yes</b>"]]);
    expect((await revised({ signature: true })).html).toMatch(/<b>Yes<\/b>[^]*<b>Mei Lin<\/b>[^]*Shall we/);
  });

  it("does not take the text of its files into its own", async () => {
    const invitation =
      "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:Review\r\nDTSTART:20260301T090000Z\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n";
    const desk = await openDesk(await startFakes());
    const files = [
      { name: "a.eml", content: "Subject: Inner\r\n\r\nInner text\r\n" },
      { name: "b.ics", content: invitation },
    ];
    await desk.keep(fresh({ files: onDisk(files) }));
    const { mail } = await desk.sendDraft();
    expect([mail.text.trim(), mail.files.map(({ name }) => name)]).toEqual(["See you at ten.", ["a.eml", "b.ics"]]);
  });
});

describe("a new text", () => {
  it.each([
    ["plain text", { text: `Yes\n\n${SIGNATURE.text}\n\nOn 1 Mar 2026, Ann wrote:\n\n> Shall we?\n` }],
    [
      "Gmail's HTML",
      { html: `<div>Yes</div>${SIGNATURE.html}<div class="gmail_quote">${INTRO}<p>Shall we?</p></div>` },
    ],
    ["Outlook's HTML", { html: `<p>Yes</p>${SIGNATURE.html}<div id="divRplyFwdMsg">From: Ann</div><p>Shall we?</p>` }],
  ])("replaces only the writer's in %s", async (_, spec) => {
    const { text } = await (await withSaved(spec)).revised({ body: "No" });
    expect(text.match(/Yes|No|Mei Lin|Shall we/g)).toEqual(["No", "Mei Lin", "Shall we"]);
  });

  it.each([
    [{ html: `Yes${QUOTE}<b>At ten.</b>` }, "answers between or below"],
    [{ text: "On 1 Mar 2026, Ann wrote:\n> Shall we?\nYes.\n> When?\n" }, "answers between or below"],
    [{ html: "<p>Yes</p><p>-----Original Message-----</p><p>Shall we?</p>" }, "cannot be told from the text"],
  ])("is refused where it would lose something: %j", async (spec, why) => {
    const { refusal, revised } = await withSaved(spec);
    expect(await refusal({ body: "No" })).toMatch(new RegExp(`^InvalidInput.*${why}`));
    expect((await revised({ subject: "Other" })).text).toMatch(/Yes/);
  });
});

describe("a draft on the server", () => {
  it("is read anew as Markdown, unless that would lose formatting", async () => {
    const { revised, refusal } = await withSaved({ html: `<div>**Yes**</div>${QUOTE}` });
    expect((await revised({ format: "markdown" })).html).toMatch(/<strong>Yes<\/strong>[^]*Shall we/);
    expect(await refusal({ format: "markdown" })).toMatch(/^InvalidInput.*has formatting/);
  });

  it("is not rebuilt when it is encrypted, from another's address or for a name without one", async () => {
    const raw =
      "From: lin@work.example\nMessage-ID: <a@x>\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nAAAA\n";
    expect(await (await withSaved({ raw })).refusal({})).toMatch(/^InvalidInput.*encrypted/);
    expect(await (await withSaved({ from: "boss@work.example" })).refusal({})).toMatch(/cannot write from boss@/);
    const nameOnly = "From: lin@work.example\nMessage-ID: <a@x>\nTo: bob@example.com, Anna\n\nHi\n";
    expect(await (await withSaved({ raw: nameOnly })).refusal({})).toMatch(/No mail can go to "Anna"/);
  });

  it.each([
    ["after", "success", 1],
    ["before", "MailUnavailable", 0],
    ["ignore", "MailUnavailable", 0],
  ] as const)("is saved once, and said to be only if it is, after %s at APPEND", async (cut, outcome, count) => {
    const fakes = await startFakes();
    const desk = await openDesk(fakes);
    fakes.imap.cut((command) => (command.startsWith("APPEND") ? cut : undefined));
    const seen = await desk.keep(fresh()).then(
      () => "success",
      (error) => error._tag,
    );
    expect([seen, fakes.imap.messages("Drafts").length]).toEqual([outcome, count]);
  });

  it("is removed alone and by UID, and only a confirmed removal counts", async () => {
    const { desk, imap } = await withSaved({});
    const [{ raw }] = imap.messages("Drafts");
    const theirs = imap.add("Drafts", raw, { flags: ["\\Deleted"] });
    const { remove } = await desk.run(desk.onlyDraft(REPLY));
    imap.cut((command) => (/^UID (STORE|EXPUNGE)/.test(command) ? "ignore" : undefined));
    expect(await desk.failure(remove)).toMatchObject({ _tag: "ChangeNotConfirmed" });
    let left = 1;
    imap.cut((command) => (command.startsWith("UID EXPUNGE") && left-- > 0 ? "after" : undefined));
    await desk.run(remove);
    expect(imap.messages("Drafts").map(({ uid }) => uid)).toEqual([theirs]);
  });

  it("is not opened on a server without UIDPLUS", async () => {
    const desk = await openDesk(await startFakes("old"));
    expect((await desk.keep(fresh())).draft).toMatchObject({
      number: 0,
      headerId: expect.stringContaining("@work.example"),
    });
    expect(await desk.failure(desk.onlyDraft())).toMatchObject({ reason: "server_unsupported" });
  });

  it("is not opened while Mail holds a later edit that it has not uploaded", async () => {
    const { desk } = await withSaved({});
    desk.library.addMessage({
      mailbox: "drafts",
      from: desk.address,
      to: BOB,
      subject: "Re: Plan",
      text: "Edited",
      remoteId: 0,
    });
    expect((await desk.failure(desk.onlyDraft(REPLY))).message).toContain("later edit");
  });
});

it("carries a large original and a large file through a draft and out, whole", async () => {
  const desk = await openDesk(await startFakes());
  const rows = Array.from(
    { length: 3_000 },
    (_, at) => `<tr><td class="a">第 ${at} 行</td><td><a href="https://a.example/${at}">Open</a></td></tr>`,
  );
  const original = await desk.receive({ html: `<style>.a{color:red}</style><table>${rows.join("")}</table>` });
  const origin = { _tag: "Forward", original } as const;
  const file = { name: "a.bin", content: "0123456789".repeat(100_000) };
  await desk.keep(forward(original, "First", { files: onDisk([file]) }));
  await desk.revise({ body: "Second" }, origin);
  const { mail } = await desk.sendDraft(origin);
  expect([mail.text.slice(0, 6), mail.text.includes("第 2999 行 | Open <https://a.example/2999>")]).toEqual([
    "Second",
    true,
  ]);
  expect([mail.html.match(/<tr>/g)?.length, mail.files[0]?.content === file.content]).toEqual([3_000, true]);
});
