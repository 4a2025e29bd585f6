import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { createLibrary } from "../../src/simulator/Library.ts";
import { runs } from "../../src/simulator/Records.ts";
import { readBack } from "../bridge/routes/Desk.ts";
import { startFakes } from "../bridge/routes/server/Backstages.ts";
import { serverAccount } from "../servers/support/ServerAccount.ts";
import { startServer } from "../support/Server.ts";
import { temporaryFolder } from "../support/Temporary.ts";

it("drafts a reply, follows the user's edit, adds a cc and sends it once, with Mail closed", async () => {
  const { address, imap, smtp } = await startFakes("icloud");
  const folder = temporaryFolder();
  const library = createLibrary(folder, {
    accounts: [{ name: "Work", kind: "icloud", address, signature: { html: "<i>林梅</i>" } }],
    switches: { running: false },
  });
  onTestFinished(library.close);
  const original = library.addMessage({ from: "ann@example.com", to: address, subject: "合同", html: "<p>请确认</p>" });
  imap.add("INBOX", library.source(original.id)!);
  const file = join(folder, "servers.json");
  writeFileSync(file, JSON.stringify({ version: 1, accounts: [serverAccount(address, imap.url, smtp.url)] }), {
    mode: 0o600,
  });
  const { call, fail, idOf } = await startServer(folder, { SERVERS: file, SAFETY_PROFILE: "full_access" });

  const drafted = await call("mail_reply_message", { message_id: await idOf("合同"), body: "First", draft: true });
  const { draft_id } = drafted;
  expect(drafted).toMatchObject({ route: "server", status: "draft" });
  await call("mail_update_draft", { draft_id, body: "**同意。**谢谢", format: "markdown" });
  expect((await call("mail_get_message", { message_id: draft_id })).body_text).toMatch(/^同意。谢谢\n+林梅/);

  // Mail downloads the draft, the user edits it there, and Mail uploads it in place of the old.
  const [saved] = imap.messages("Drafts");
  const edited = library.editDraft(library.addMessage({ mailbox: "drafts", raw: saved!.raw }).id, {
    addHtml: "<u>Urgent</u>",
  });
  imap.add("Drafts", library.source(edited)!, { flags: ["\\Draft"] });
  imap.remove("Drafts", saved!.uid);

  expect(await call("mail_update_draft", { draft_id, cc: "安娜 <anna@example.com>" })).toMatchObject({ draft_id });
  expect(imap.messages("Drafts")).toHaveLength(1);
  expect(await call("mail_send_draft", { draft_id })).toMatchObject({ sent: true, route: "server", note: null });
  expect(await fail("mail_send_draft", { draft_id })).toMatchObject({ error_code: "DUPLICATE_SEND" });

  expect(smtp.accepted.map(({ to }) => to)).toEqual([["ann@example.com", "anna@example.com"]]);
  const mail = await readBack(smtp.accepted[0]!.raw);
  expect(mail).toMatchObject({ subject: "Re: 合同", inReplyTo: `<${original.messageId}>`, cc: ["anna@example.com"] });
  expect(mail.html).toMatch(/<u>Urgent<\/u>[^]*<strong>同意。<\/strong>[^]*<i>林梅<\/i>[^]*<p>请确认<\/p>/);
  expect(mail.text).toMatch(/^Urgent\n+同意。谢谢\n+林梅\n[^]*> 请确认/);
  expect([imap.messages("Drafts"), imap.messages("Sent Messages").length]).toEqual([[], 1]);
  expect(imap.messages("INBOX")[0]!.flags).toEqual(["\\Answered"]);

  // The answer to the final dot is lost, and the provider's copy settles it later.
  smtp.cut((command) => (command === "." ? "after" : undefined));
  const news = { from_account: "Work", to: "ann@example.com", subject: "News", body: "Hello" };
  expect(await fail("mail_send_message", news)).toMatchObject({ error_code: "SEND_STATUS_UNKNOWN" });
  const status = async () => (await call("mail_history")).operations[0].status;
  expect(await status()).toBe("unknown");
  imap.add("Sent Messages", smtp.accepted[1]!.raw);
  expect(await status()).toBe("sent");
  expect(runs(folder).flatMap(({ events }) => events)).toEqual([]);
});
