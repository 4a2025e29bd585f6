/** The servers that the route is tested against: fakes in this process, and Dovecot. */
import { onTestFinished } from "vitest";
import type { Dovecot } from "../../../servers/support/Dovecot.ts";
import { startFakeImap } from "../../../servers/support/FakeImap.ts";
import { startFakeSmtp } from "../../../servers/support/FakeSmtp.ts";
import { pathIn, type ProviderName } from "../../../servers/support/imap/Providers.ts";
import type { Backstage } from "../Desk.ts";

export const startFakes = async (
  provider: ProviderName = "plain",
  options: Parameters<typeof startFakeSmtp>[0] = {},
) => {
  const [imap, smtp] = await Promise.all([startFakeImap({ provider }), startFakeSmtp(options)]);
  onTestFinished(() => Promise.all([imap.close(), smtp.close()]).then(() => {}));
  if (provider === "gmail") smtp.onAccepted(({ raw }) => imap.add(pathIn(provider, "sent"), raw));
  const backstage: Backstage = {
    address: "lin@work.example",
    imapUrl: imap.url,
    smtpUrl: smtp.url,
    add: async (role, raw, date) => imap.add(pathIn(provider, role), raw, { date }),
    messages: async (role) => imap.messages(pathIn(provider, role)),
    accepted: () => smtp.accepted,
  };
  return { ...backstage, imap, smtp };
};

let logins = 0;

/** Each call has a mailbox of its own. */
export const behindDovecot = (dovecot: Dovecot, provider: ProviderName): Backstage => {
  const address = `lin${++logins}@work.example`;
  const before = dovecot.relayed.length;
  const withCrlf = (raw: Uint8Array) =>
    Buffer.from(Buffer.from(raw).toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
  return {
    address,
    imapUrl: dovecot.imapUrl,
    smtpUrl: dovecot.smtpUrl,
    add: (role, raw, date) =>
      dovecot.withClient(address, (client) => client.append(pathIn(provider, role), withCrlf(raw), [], date)),
    messages: (role) =>
      dovecot.withClient(address, async (client) => {
        const { exists } = await client.mailboxOpen(pathIn(provider, role));
        const all = exists === 0 ? [] : await client.fetchAll("1:*", { source: true, flags: true });
        return all.map(({ source, flags }) => ({ raw: source!, flags: [...flags!] }));
      }),
    accepted: () => dovecot.relayed.slice(before),
  };
};
