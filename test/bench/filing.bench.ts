/** What filing costs Mail, by the simulator's cost model, and what it costs Gmail, in IMAP commands. */
import * as Effect from "effect/Effect";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageIdOf } from "../../src/domain/MessageId.ts";
import type { GivenSettings } from "../../src/domain/Settings.ts";
import { createLibrary, type Library } from "../../src/simulator/Library.ts";
import { settleMail } from "../../src/simulator/Osascript.ts";
import { runs } from "../../src/simulator/Records.ts";
import { callTool } from "../../src/tools/Catalog.ts";
import { startFakeImap } from "../servers/support/FakeImap.ts";
import { serverAccount } from "../servers/support/ServerAccount.ts";
import { instanceLayer } from "../support/Instance.ts";

const LARGE = 200_000;
const MAIL_MILLIS = { store: 10_000, scripts: 45_000 };
const ARCHIVED = 2_000;
const MOST_COMMANDS = 30;

const root = mkdtempSync(join(tmpdir(), "mail-bench-"));

const report = (holds: boolean, line: string) => {
  console.log(`${holds ? "ok  " : "MISS"} ${line}`);
  if (!holds) process.exitCode = 1;
};

type Call = (tool: string, args: object) => Promise<any>;

/** From a cold start. */
const served = async <A>({ folder }: Library, settings: GivenSettings, use: (call: Call) => Promise<A>) => {
  const runtime = ManagedRuntime.make(instanceLayer(folder, { index: false, ...settings }));
  const call: Call = (tool, args) => runtime.runPromise(Effect.catch(callTool(tool, args), Effect.succeed));
  return use(call).finally(runtime.dispose);
};

const largeMoves = async (kind: "imap" | "gmail", large: string, small: string) => {
  const library = createLibrary(mkdtempSync(join(root, kind)), {
    accounts: [{ name: "Work", address: "me@work.example", kind }],
    switches: { lateChanges: true, gmailMove: "move", sourceLingers: true },
  });
  library.addFiller({ mailbox: large }, LARGE);
  let receivedAt = 1_800_000_000;
  for (const [way, from, to] of [
    ["into", small, large],
    ["out of", large, small],
  ] as const) {
    for (const reader of ["store", "scripts"] as const) {
      const fields = { subject: "Invoice", receivedAt: ++receivedAt, sender: { address: "ann@example.com" } };
      const spec = { mailbox: from, subject: "Invoice", from: "ann@example.com" };
      const { id: number } = library.addMessage({ ...spec, receivedAt: new Date(receivedAt * 1000) });
      const message_id = messageIdOf({
        ...fields,
        number,
        mailbox: { account: library.accounts[0], path: from },
      } as never);
      const earlier = runs(library.folder).length;
      const answer = await served(library, { store: reader === "store" }, (call) =>
        call("mail_move_message", { message_id, target_mailbox: to }),
      );
      const millis = runs(library.folder)
        .slice(earlier)
        .reduce((sum, { simulatedMs }) => sum + simulatedMs, 0);
      const line = `${kind}, ${way} ${large}, ${reader}: ${millis} ms ${answer.message ?? ""}`;
      report(answer.moved === true && millis < MAIL_MILLIS[reader], line);
      settleMail(library.folder);
    }
  }
  library.close();
};

const archiveOnGmail = async () => {
  const imap = await startFakeImap({ provider: "gmail" });
  const address = "me@gmail.example";
  const library = createLibrary(join(root, "connected"), { accounts: [{ name: "Gmail", address, kind: "gmail" }] });
  library.transaction(() => {
    for (let n = 0; n < ARCHIVED; n++) {
      const raw = `From: news@list.example\r\nSubject: Issue ${n}\r\nMessage-ID: <${n}@list.example>\r\n\r\nNews\r\n`;
      const date = new Date(Date.UTC(2026, 0, 1) + n * 600_000);
      // Other mail in between, so that no range of UIDs shortens the commands.
      const uid = imap.add("INBOX", raw, { date, uid: 100_000 + 3 * n });
      library.addMessage({ raw, receivedAt: date, remoteId: uid, storage: "absent" });
    }
  });
  const servers = [serverAccount(address, imap.url, imap.url.replace(/^imap/, "smtp"))];
  await served(library, { servers }, async (call) => {
    const { plan_id } = await call("mail_organize", { action: "archive", query: "in:inbox" });
    const { changed, operation_id } = await call("mail_organize", { plan_id });
    const commands = imap.commands.length;
    const isEmpty = imap.messages("INBOX").length === 0;
    report(changed === ARCHIVED && isEmpty && commands <= MOST_COMMANDS, `archive: ${commands} commands`);
    const { restored } = await call("mail_undo", { operation_id });
    const isBack = restored === ARCHIVED && imap.messages("INBOX").length === ARCHIVED;
    report(
      isBack && imap.commands.length - commands <= MOST_COMMANDS,
      `undo: ${imap.commands.length - commands} commands`,
    );
  });
  library.close();
  await imap.close();
};

try {
  console.log(
    `Simulated Mail time for one move and a mailbox of ${LARGE}; targets in ms: ${JSON.stringify(MAIL_MILLIS)}.`,
  );
  await largeMoves("imap", "Archive", "INBOX");
  await largeMoves("gmail", "[Gmail]/All Mail", "INBOX");
  await largeMoves("gmail", "INBOX", "[Gmail]/All Mail");
  console.log(`\nIMAP commands for ${ARCHIVED} Gmail messages, logging in included; the target is ${MOST_COMMANDS}.`);
  await archiveOnGmail();
} finally {
  rmSync(root, { recursive: true, force: true });
}
