import { describe, expect, it } from "vitest";
import { messageIdOf } from "../../../src/domain/MessageId.ts";
import { type Office, office } from "../../operations/Office.ts";
import { ENVELOPE_INDEX, execute } from "../../store/Fixtures.ts";

const INVOICE = { subject: "Re: Your invoice", receivedAt: new Date(1_700_000_000_000), messageId: "" };

/** The id that release 0.1 gave, which says nothing of the sender. */
const releasedId = (mail: Office, number: number) =>
  messageIdOf({
    mailbox: { account: mail.library.accounts[0], path: "INBOX" },
    number,
    receivedAt: 1_700_000_000,
    subject: INVOICE.subject,
  } as never);

/** As a rebuild of Mail's database can, it gives each of two messages the other's number. */
const swapTwins = (mail: Office, numbers: ReadonlyArray<number>) => {
  for (const number of numbers) mail.library.deleteMessage(number);
  execute(mail.folder, ENVELOPE_INDEX, "UPDATE sqlite_sequence SET seq = 0 WHERE name = 'messages'");
  const again = ["bo@b.example", "ana@a.example"].map((from) => mail.add({ ...INVOICE, from, read: true }).number);
  expect(again).toEqual(numbers);
};

describe.each([true, false])("an id (store: %s)", (store) => {
  it("reaches nobody else's message after a rebuild, nor does a plan or an undo", async () => {
    const mail = office();
    const [ana, bo] = ["ana@a.example", "bo@b.example"].map((from) => mail.add({ ...INVOICE, from }));
    const before = mail.server({ store });
    const { plan_id } = await before.call("mail_organize", { action: "delete", query: "from:ana@a.example" });
    const { operation_id } = await before.call("mail_mark_message", { message_id: ana!.id, is_read: true });
    swapTwins(mail, [ana!.number, bo!.number]);

    const server = mail.server({ store });
    for (const message_id of [ana!.id, releasedId(mail, ana!.number)]) {
      expect((await server.refusal("mail_get_message", { message_id }))._tag).toBe("MessageNotFound");
    }
    expect(await server.call("mail_organize", { plan_id })).toMatchObject({ changed: 0, skipped: { length: 1 } });
    expect(await server.call("mail_undo", { operation_id })).toMatchObject({ restored: 0, skipped: { length: 1 } });
    expect(mail.library.messages({ mailbox: "INBOX" })).toMatchObject([{ read: true }, { read: true }]);
  });

  it("of release 0.1 still names its message", async () => {
    const mail = office();
    const { id, number } = mail.add(INVOICE);
    mail.add({ ...INVOICE, subject: "Other", from: "bo@b.example" });
    const message_id = releasedId(mail, number);
    expect(message_id).not.toBe(id);
    expect(await mail.server({ store }).call("mail_get_message", { message_id })).toMatchObject({
      subject: INVOICE.subject,
    });
  });
});

it("both readers give one id, however the sender is written", async () => {
  const mail = office();
  const senders = [
    '"Lee, Ann" <Ann@Example.COM>',
    '"a@x.example" <b@y.example>',
    "张三 <张@例子.example>",
    "MAILER-DAEMON",
    "",
  ];
  for (const from of senders) mail.add({ from });
  const idsFrom = async (store: boolean) =>
    (await mail.server({ store }).call("mail_search_messages", { query: "in:inbox" })).results.map(
      ({ message_id }: any) => message_id,
    );
  const ids = await idsFrom(true);
  expect([ids.length, await idsFrom(false)]).toEqual([senders.length, ids]);
  const scripted = mail.server({ store: false });
  for (const message_id of ids) await scripted.call("mail_mark_message", { message_id, is_read: true });
});
