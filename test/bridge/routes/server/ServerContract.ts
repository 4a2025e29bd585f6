/** What the server route adds to the contract of a Sender, on any server. */
import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import { BOB, forward, fresh, person, reply } from "../mail/Compositions.ts";
import { type Desk, onDisk } from "../Desk.ts";

const EVE = person("eve@example.com", "夏娃");
const LOGO = { name: "logo.png", content: "logo", inline: true, contentId: "logo@x" };

export const serverContract = (open: () => Promise<Desk>) => {
  it("shows Bcc only in the user's own copies, and leaves Mail alone", async () => {
    const desk = await open();
    await desk.keep(fresh({ bcc: [EVE] }));
    expect(await desk.stored("drafts")).toMatchObject([{ flags: expect.arrayContaining(["\\Draft", "\\Seen"]) }]);
    for (const { mail } of [await desk.sendDraft(), await desk.send(fresh({ bcc: [EVE] }))]) {
      expect(mail.recipients).toEqual([BOB.address, EVE.address]);
      expect(mail.raw).not.toMatch(/eve@|^Bcc|^X-/im);
    }
    expect((await desk.read("sent")).map(({ bcc }) => bcc)).toEqual([[EVE.address], [EVE.address]]);
    expect(desk.eventsInMail()).toEqual([]);
  });

  it("sends to nobody when one recipient is refused, and names each", async () => {
    const desk = await open();
    const send = (to: ReadonlyArray<string>) =>
      desk.failure(Effect.flatMap(desk.stage(fresh({ to: to.map((address) => person(address)) })), ({ send }) => send));
    expect(await send([BOB.address, "refused1@example.com", "refused2@example.com"])).toMatchObject({
      _tag: "InvalidInput",
      message: expect.stringMatching(/refused1@example.com, refused2@example.com.*No such user.*Nobody got/),
    });
    expect(await send(["refused@example.com"])).toMatchObject({ _tag: "InvalidInput" });
    expect([await desk.delivered(), await desk.stored("sent")]).toEqual([[], []]);
  });

  it("quotes HTML with its pictures, and marks the original as answered and forwarded", async () => {
    const desk = await open();
    const original = await desk.receive({
      html: '<style>p{color:red}</style><p>Hi</p><img src="cid:logo@x"><script>x()</script>',
      files: [LOGO, { name: "a.pdf", content: "pdf" }],
    });
    const [answer, onward] = [(await desk.send(reply(original))).mail, (await desk.send(forward(original))).mail];
    for (const { html, attachments } of [answer, onward]) {
      expect(html).toContain(`<p style="color:red">Hi</p><img src="cid:${attachments[0]!.contentId!.slice(1, -1)}">`);
      expect([attachments[0]!.related, /<style|<script/.test(html)]).toEqual([true, false]);
    }
    expect([answer, onward].map(({ files }) => files.map(({ content }) => content))).toEqual([
      ["logo"],
      ["logo", "pdf"],
    ]);
    expect((await desk.stored("inbox"))[0]!.flags).toEqual(expect.arrayContaining(["\\Answered", "$Forwarded"]));
    expect((await desk.stored("inbox"))[0]!.flags).not.toContain("\\Seen");
  });

  it("writes only short ASCII lines, which any client reads as they were meant", async () => {
    const desk = await open();
    const subject = `=?utf-8?B?5aW9?= ${"x".repeat(1200)}`;
    const name = `${"二〇二六年度采购合同".repeat(5)}.docx`;
    const { mail } = await desk.send(
      fresh({
        subject,
        body: "长".repeat(2000),
        to: [person("anna@bänk.example", "张志明")],
        files: onDisk([{ name, content: "" }]),
      }),
    );
    expect(mail).toMatchObject({ subject, to: ["anna@xn--bnk-qla.example"], toNames: ["张志明"], files: [{ name }] });
    expect(mail.raw).not.toMatch(/[^\t\r\n -~]|^.{999}|[^\r]\n/m);
    // Outlook and QQ Mail read the name from Content-Type, as encoded words.
    expect(mail.raw).toMatch(/name="=\?UTF-8\?B\?[^]*filename\*0\*=utf-8''/);
  });
};
