/** The servers layer by itself, for one account. */
import * as Effect from "effect/Effect";
import * as ManagedRuntime from "effect/ManagedRuntime";
import * as Context from "effect/Context";
import * as Layer from "effect/Layer";
import * as TestClock from "effect/testing/TestClock";
import { onTestFinished } from "vitest";
import type { Account, Mailbox, Role } from "../../src/domain/Mail.ts";
import type { SettingsValues } from "../../src/domain/Settings.ts";
import type { ImapSession } from "../../src/servers/ImapSession.ts";
import { type MailServers, makeMailServers } from "../../src/servers/MailServers.ts";
import { settingsLayer } from "../support/InProcessMail.ts";
import { temporaryFolder } from "../support/Temporary.ts";
import { serverAccount } from "./support/ServerAccount.ts";

export const ADDRESS = "me@work.example";

const ACCOUNT: Account = { id: "A-1", name: "Work", addresses: [ADDRESS], fullName: "Me", usesLabels: false };

export const mailbox = (path: string, role?: Role): Mailbox => ({ account: ACCOUNT, path, role, total: 0, unread: 0 });

const Servers = Context.Service<MailServers>("Servers");

/** Its clock stands still until `wait` moves it. */
export const serversWith = (given: Partial<SettingsValues>) => {
  const runtime = ManagedRuntime.make(
    Layer.effect(Servers, makeMailServers).pipe(
      Layer.provideMerge([settingsLayer(temporaryFolder(), given), TestClock.layer()]),
    ),
  );
  onTestFinished(() => runtime.dispose());
  const account = Servers.use(({ forAccount }) => forAccount(ACCOUNT));
  const session = <A, E>(use: (session: ImapSession) => Effect.Effect<A, E>) =>
    Effect.flatMap(account, (servers) => servers!.imap(use));
  return {
    account,
    run: runtime.runPromise,
    failure: (effect: Effect.Effect<unknown, any, MailServers>): Promise<any> =>
      runtime.runPromise(Effect.flip(effect)),
    session,
    openInbox: session(({ open }) => open("INBOX")),
    smtp: Effect.scoped(Effect.flatMap(account, (servers) => servers!.smtp)),
    wait: (seconds: number) => runtime.runPromise(TestClock.adjust(seconds * 1000)),
    stop: () => runtime.dispose(),
  };
};

/** Where a test has no SMTP server, the URL is that of its IMAP server, which nothing then dials. */
export const connectedTo = (imap: string, smtp = imap.replace("imap", "smtp")) =>
  serversWith({ servers: [serverAccount(ADDRESS, imap, smtp)] });
