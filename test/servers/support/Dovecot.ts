/** A real Dovecot on loopback: IMAP, and submission that relays to a server in this process. Any login has a mailbox. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { ImapFlow } from "imapflow";
import { SMTPServer } from "smtp-server";
import { cert, CERTIFICATE_PATH, key } from "./Certificate.ts";
import type { Accepted } from "./FakeSmtp.ts";
import { PROVIDERS } from "./imap/Providers.ts";
import { PASSWORD } from "./ServerAccount.ts";

/** Set by `.ci/run`, which installs Dovecot. Without it these tests are skipped: `describe.skipIf(!withDovecot)`. */
export const withDovecot = process.env["TEST_DOVECOT"] === "1";

const freePorts = async (count: number) => {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
};

/** It refuses every recipient whose address starts with `refused`. */
const startRelay = async (relayed: Array<Accepted>) => {
  const relay = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
    onRcptTo: ({ address }, _, done) =>
      done(address.startsWith("refused") ? Object.assign(new Error("No such user"), { responseCode: 550 }) : undefined),
    onData: (stream, { envelope }, done) =>
      void buffer(stream).then((raw) => {
        relayed.push({ from: envelope.mailFrom.address, to: envelope.rcptTo.map(({ address }) => address), raw });
        done();
      }, done),
  });
  // Dovecot drops its connection to the relay when its own client does.
  relay.on("error", () => {});
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return relay;
};

/** Dovecot refuses to serve mail as root. */
const serviceUser = () => {
  const user = process.getuid!() === 0 ? "nobody" : userInfo().username;
  const id = (flag: string) => execFileSync("id", [flag, user], { encoding: "utf8" }).trim();
  return { user, group: id("-gn"), uid: Number(id("-u")), gid: Number(id("-g")) };
};

/** `icloud` and `old` advertise what those fakes do, and have their mailboxes. */
export const startDovecot = async (provider: "plain" | "icloud" | "old" = "plain") => {
  const relayed: Array<Accepted> = [];
  const relay = await startRelay(relayed);
  const [imaps, imap, submission] = await freePorts(3);
  const { user, group, uid, gid } = serviceUser();
  // Short, as a socket's path holds 108 bytes at most.
  const folder = mkdtempSync(join(tmpdir(), "dove-"));
  const { capabilities, mailboxes } = PROVIDERS[provider];
  const values: Record<string, unknown> = {
    DIR: folder,
    USER: user,
    GROUP: group,
    PASSWORD,
    IMAP: imap,
    IMAPS: imaps,
    SUBMISSION: submission,
    RELAY: relay.server.address().port,
    CAPABILITIES: provider === "plain" ? "" : `IMAP4rev1 ID NAMESPACE ${capabilities}`,
    MAILBOXES: Object.entries(mailboxes)
      .map(([name, use]) => `mailbox "${name}" {\nspecial_use = ${use}\nauto = subscribe\n}`)
      .join("\n"),
  };
  const template = readFileSync(join(dirname(CERTIFICATE_PATH), "dovecot.conf"), "utf8");
  const config = template.replace(/@([A-Z]+)@/g, (_, name: string) => String(values[name]));
  for (const [name, content] of Object.entries({ "dovecot.conf": config, "cert.pem": cert, "key.pem": key })) {
    writeFileSync(join(folder, name), content);
  }
  chownSync(folder, uid, gid);

  const daemon = spawn("/usr/sbin/dovecot", ["-F", "-c", join(folder, "dovecot.conf")], {
    uid,
    gid,
    stdio: ["ignore", "ignore", "pipe"],
  });
  let complaints = "";
  daemon.stderr.on("data", (chunk) => (complaints += chunk));
  await once(daemon, "spawn");
  const ended = once(daemon, "exit");
  const close = async () => {
    daemon.kill();
    await Promise.all([ended, new Promise((resolve) => relay.close(resolve))]);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  while (!existsSync(join(folder, "run", "master.pid"))) {
    if (daemon.exitCode !== null) throw (await close(), new Error(`Dovecot did not start: ${complaints}`));
    await setTimeout(20);
  }

  /** Another client of the same mailbox, to fill it and to look at it. */
  const withClient = async <A>(login: string, use: (client: ImapFlow) => Promise<A>): Promise<A> => {
    const auth = { user: login, pass: PASSWORD };
    const client = new ImapFlow({ host: "127.0.0.1", port: imaps!, secure: true, auth, logger: false });
    await client.connect();
    return use(client).finally(() => client.close());
  };

  return {
    imapUrl: `imaps://127.0.0.1:${imaps}`,
    starttlsUrl: `imap://127.0.0.1:${imap}`,
    smtpUrl: `smtp://127.0.0.1:${submission}`,
    relayed,
    withClient,
    close,
  };
};

export type Dovecot = Awaited<ReturnType<typeof startDovecot>>;
