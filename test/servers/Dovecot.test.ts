import * as Effect from "effect/Effect";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { findOnServer } from "../../src/servers/FindOnServer.ts";
import { ADDRESS, connectedTo, mailbox, serversWith } from "./Connected.ts";
import { type Dovecot, startDovecot, withDovecot } from "./support/Dovecot.ts";
import { rawMail } from "./support/Fixtures.ts";
import { serverAccount } from "./support/ServerAccount.ts";

describe.skipIf(!withDovecot).each([
  ["plain", "Sent"],
  ["icloud", "Sent Messages"],
] as const)("Dovecot as %s", (provider, sent) => {
  let dovecot: Dovecot;
  beforeAll(async () => void (dovecot = await startDovecot(provider)));
  afterAll(() => dovecot.close());

  it("takes both logins, over TLS and STARTTLS, and shows where Sent is", async () => {
    for (const url of [dovecot.imapUrl, dovecot.starttlsUrl]) {
      const { run, session, smtp } = connectedTo(url, dovecot.smtpUrl);
      expect(await run(session((imap) => Effect.andThen(imap.requireUidPlus, imap.rolePath("sent"))))).toBe(sent);
      expect(await run(smtp)).toMatchObject({ authenticated: true, secure: true });
    }
  });

  it("refuses a wrong password on both", async () => {
    const entry = { ...serverAccount(ADDRESS, dovecot.imapUrl, dovecot.smtpUrl), password_command: ["echo", "wrong"] };
    const { failure, openInbox, smtp } = serversWith({ servers: [entry] });
    expect(await failure(openInbox)).toMatchObject({ _tag: "PermissionDenied", reason: "server_login" });
    expect(await failure(smtp)).toMatchObject({ _tag: "PermissionDenied", reason: "server_login" });
  });

  it("gives a message byte for byte from a Chinese mailbox, and leaves it unread", async () => {
    const raw = rawMail("a@x", "合同", "违约金");
    const others = Array.from({ length: 120 }, (_, at) => ({ headerId: `${at}@x` }));
    const unseen = (path: string) => dovecot.withClient(ADDRESS, (client) => client.status(path, { unseen: true }));
    await dovecot.withClient(ADDRESS, async (client) => {
      await client.mailboxCreate("客户/合同");
      for (const mail of [rawMail("xa@x"), raw]) await client.append("客户/合同", mail);
    });
    const { run, session } = connectedTo(dovecot.imapUrl, dovecot.smtpUrl);
    const found = await run(
      session((imap) =>
        imap.pathOf(mailbox("客户/合同")).pipe(
          Effect.flatMap((path) => imap.open(path!)),
          Effect.andThen(findOnServer(imap, [{ headerId: "a@x", uidHint: 1 }, ...others], { source: true })),
        ),
      ),
    );
    expect(found.flat().map(({ source }) => source!.toString())).toEqual([raw]);
    expect(await unseen("客户/合同")).toMatchObject({ unseen: 2 });
  });
});
