/** Draft, reword, add a cc and send, checked at each step. */
import { expect } from "vitest";
import type { Switches } from "../../../../src/simulator/Switches.ts";
import type { ServerOptions } from "../../../operations/World.ts";
import { BO, CY, desk, namesOf, timesIn } from "./Desk.ts";

export const KINDS = ["new", "reply", "forward"] as const;

export const draftAndSend = async (kind: (typeof KINDS)[number], switches: Switches, options: ServerOptions = {}) => {
  const mail = desk(switches, options);
  mail.library.addSignature("Work", { html: "Mei<br>Acme" });
  const { id: message_id, messageId } = mail.add({ files: [{ name: "terms.txt", content: "Net 30" }] });
  const written = { body: "See you at ten.", bcc: "boss@work.example", attachments: ["报价.txt"] };
  const { draft_id } = await (kind === "new"
    ? mail.call("mail_compose_draft", { ...written, to: CY, subject: "Plan", from_account: "Work" })
    : kind === "reply"
      ? mail.call("mail_reply_message", { ...written, message_id, draft: true })
      : mail.call("mail_forward_message", { ...written, message_id, to: CY, draft: true }));

  const updates = [
    await mail.call("mail_update_draft", { draft_id, body: "十一点见。\n\n  Indented" }),
    await mail.call("mail_update_draft", { draft_id, cc: BO }),
  ];
  expect(updates.map((update) => [update.draft_id, /in Drafts/.test(update.note ?? "")])).toEqual([
    [draft_id, false],
    [draft_id, false],
  ]);
  // Looking lets Mail finish, which would spare the send its surprises.
  if (!switches.lateChanges) expect(mail.drafts()).toHaveLength(1);
  await mail.call("mail_send_draft", { draft_id });

  const [sent, ...more] = mail.delivered();
  expect({ more, drafts: mail.drafts().map(({ body }) => body), windows: mail.windows() }).toEqual({
    more: [],
    drafts: [],
    windows: [],
  });
  expect(sent).toMatchObject({ to: [kind === "reply" ? "ana@client.example" : CY], cc: [BO], bcc: [written.bcc] });
  expect(sent!.inReplyTo || undefined).toBe(kind === "reply" ? messageId : undefined);
  expect(namesOf(sent!)).toEqual(kind === "forward" ? ["terms.txt", "报价.txt"] : ["报价.txt"]);
  expect(sent!.body).toMatch(/^十一点见。\n\n {2}Indented\n/);
  expect(sent!.text).not.toMatch(/^> > >/m);
  expect(["\n\nMei\nAcme", "ten", "Please have a look."].map((piece) => timesIn(sent!.body, piece))).toEqual([
    // The signature is in Mail's files.
    Number(options.store ?? true),
    0,
    Number(kind !== "new"),
  ]);
};
