import * as Effect from "effect/Effect";
import { inspect } from "node:util";
import { expect, it } from "vitest";
import { answer } from "../../src/mcp/Answer.ts";
import { callTool, catalog } from "../../src/tools/Catalog.ts";
import { startInstance } from "../support/Instance.ts";
import { deliver, withLibrary } from "../support/Mailboxes.ts";
import { sampleLibrary } from "../support/Server.ts";

/** Tag characters, a terminal's control sequence introducer and a direction override. */
const UNSEEN = "\u{e0073}\u{e0065}\u009b\u202e";
const ANY_UNSEEN = /[\u{e0000}-\u{e007f}\u009b\u202e]|\\x9b/iu;

const mail = (number: number) => `From: Eve${UNSEEN} <eve${number === 0 ? UNSEEN : ""}@odd.example>
To: Lin${UNSEEN} <hello@northwind.example>, bo${UNSEEN}@odd.example
Subject: Picnic${UNSEEN} ${number}?
Message-ID: <${number}@odd.example>
${number === 0 ? `List-Unsubscribe: <https://odd.example/${UNSEEN}>` : "X-Note: none"}
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html; charset=utf-8

<a href="https://odd.example/${UNSEEN}">Can you${UNSEEN} come?</a>
--b
Content-Type: text/plain; charset=utf-8; name="map${UNSEEN}.txt"

North${UNSEEN}
--b--
`;

const begin = () => {
  const library = sampleLibrary();
  for (const number of [0, 1, 2]) deliver(library, { account: "Work", mailbox: "inbox", raw: mail(number) });
  return { library, ...startInstance(library, { index: false, safetyProfile: "full_access" }) };
};

it("gives no invisible character from any tool, while ids and Mail's own checks still match", async () => {
  const { call, runtime } = begin();
  const { results } = await call("mail_search_messages", { query: "subject:picnic" });
  const idOf = (number: number) => results.find(({ subject }: any) => subject === `Picnic ${number}?`).message_id;
  const [message_id, other] = [idOf(1), idOf(2)];
  const outputs = new Map<string, Array<any>>();
  const run = async (name: string, args: object) => {
    const output = await runtime.runPromise(
      Effect.flatMap(answer(name, args), Effect.fromResult).pipe(Effect.catch(Effect.succeed)),
    );
    outputs.set(name, [...(outputs.get(name) ?? []), output]);
    return output as any;
  };

  for (const view of ["summary", "needs_reply", "senders"]) await run("mail_overview", { view });
  await run("mail_get_message", { message_id: idOf(0), include: ["headers", "links", "html"] });
  await run("mail_get_thread", { message_id, include_bodies: true });
  await run("mail_get_attachment", { message_id });
  await run("mail_reply_message", { message_id, body: "Yes." });
  await run("mail_reply_latest_in_thread", { message_id: other, body: "No." });
  await run("mail_forward_message", { message_id, to: "mei@family.example" });
  await run("mail_organize", { action: "mark_read", query: "subject:picnic" });
  await run("mail_mark_message", { message_id, is_read: true });
  await run("mail_archive_thread", { message_id: other });
  const { operation_id } = await run("mail_delete_message", { message_id });
  await run("mail_undo", { operation_id });
  expect([...outputs.values()].flat().filter(({ ok }) => ok === false)).toEqual([]);
  expect(await run("mail_get_attachment", { message_id: idOf(0), attachment: "none" })).toMatchObject({ ok: false });
  expect(JSON.stringify(await run("mail_history", {}))).toContain("Picnic 1?");
  expect(JSON.stringify(outputs.get("mail_overview"))).toContain("eve@odd.example");

  // Every tool repeats the name of an argument that it does not know.
  for (const { name } of catalog) expect(await run(name, { [`x${UNSEEN}`]: 1 })).toMatchObject({ ok: false });
  for (const [name, all] of outputs) expect(JSON.stringify(all), name).not.toMatch(ANY_UNSEEN);
});

it("gives a library's caller an error of the same class, clean however it is printed", async () => {
  const { runtime } = begin();
  const error = await runtime.runPromise(Effect.flip(callTool("mail_get_message", { [`x${UNSEEN}`]: 1 })));
  expect(error).toBeInstanceOf(Error);
  expect(error).toMatchObject({ _tag: "InvalidInput", message: expect.stringContaining('argument "x"') });
  expect([error.message, error.stack, JSON.stringify(error), inspect(error)].join()).not.toMatch(ANY_UNSEEN);
});

it("leaves the user's own names as they are, so that they can be handed back", async () => {
  const { library, call } = begin();
  const mailbox = "\u200fחשבוניות";
  withLibrary(library, (opened) => opened.addMailbox("Work", mailbox));
  deliver(library, { account: "Work", mailbox, subject: "Rent" });
  const [found] = (await call("mail_search_messages", { query: "subject:rent", mailbox })).results;
  expect(found.mailbox).toBe(mailbox);
  expect((await call("mail_list_mailboxes")).mailboxes.map(({ name }: any) => name)).toContain(mailbox);
});
