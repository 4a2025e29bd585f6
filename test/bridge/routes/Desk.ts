/** One account of a simulated Mail with its Sender, on either route, and the means to see what it really did. */
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Logger from "effect/Logger";
import * as ManagedRuntime from "effect/ManagedRuntime";
import type * as Scope from "effect/Scope";
import * as TestClock from "effect/testing/TestClock";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import PostalMime, { type Address as Parsed } from "postal-mime";
import { onTestFinished } from "vitest";
import { MailBridge } from "../../../src/bridge/MailBridge.ts";
import { Permit } from "../../../src/bridge/Permit.ts";
import { routesOf } from "../../../src/bridge/routes/RouteChoice.ts";
import type { DraftOrigin } from "../../../src/bridge/routes/Routes.ts";
import type { Composition, Revision } from "../../../src/domain/Changes.ts";
import type { Role } from "../../../src/domain/Mail.ts";
import { bridgeOver } from "../../../src/Services.ts";
import { createLibrary, type NewMessage } from "../../../src/simulator/Library.ts";
import { settleMail } from "../../../src/simulator/Osascript.ts";
import { deliveries, runs } from "../../../src/simulator/Records.ts";
import type { Switches } from "../../../src/simulator/Switches.ts";
import type { Accepted } from "../../servers/support/FakeSmtp.ts";
import { serverAccount } from "../../servers/support/ServerAccount.ts";
import * as InProcessMail from "../../support/InProcessMail.ts";
import { temporaryFolder } from "../../support/Temporary.ts";

export interface Stored {
  readonly raw: Uint8Array;
  readonly flags: ReadonlyArray<string>;
}

/** An account's servers, seen from behind. */
export interface Backstage {
  readonly address: string;
  readonly imapUrl: string;
  readonly smtpUrl: string;
  readonly add: (role: Role, raw: Uint8Array, date: Date) => Promise<unknown>;
  readonly messages: (role: Role) => Promise<ReadonlyArray<Stored>>;
  readonly accepted: () => ReadonlyArray<Accepted>;
}

export const ALIAS = "sales@work.example";
export const FULL_NAME = 'Lin, "Mei" 林';
export const SIGNATURE = {
  html: '<div><b>Mei Lin</b> 林梅</div><div><a href="https://work.example/mei">Profile</a></div>',
  text: "Mei Lin 林梅\nProfile <https://work.example/mei>",
};

const addresses = (people: ReadonlyArray<Parsed> = []) => people.map(({ address }) => address);

/** Reads with a parser that the product does not use. */
export const readBack = async (raw: Uint8Array) => {
  const mail = await PostalMime.parse(raw, { forceRfc822Attachments: true });
  return {
    ...mail,
    raw: Buffer.from(raw).toString("latin1"),
    to: addresses(mail.to),
    cc: addresses(mail.cc),
    bcc: addresses(mail.bcc),
    toNames: mail.to?.map(({ name }) => name),
    text: mail.text ?? "",
    html: mail.html ?? "",
    files: mail.attachments.map(({ filename, content }) => ({
      name: filename,
      content: Buffer.from(content as ArrayBuffer).toString(),
    })),
    header: (name: string) => mail.headers.find(({ key }) => key === name)?.value,
  };
};

export const onDisk = (files: ReadonlyArray<{ readonly name: string; readonly content: string | Uint8Array }>) =>
  files.map(({ name, content }) => {
    const path = join(temporaryFolder(), name);
    writeFileSync(path, content);
    return path;
  });

/** Without `servers`, the account writes through Mail. Its clock stands still until `wait` moves it. */
export const openDesk = async (servers?: Backstage, switches: Switches = {}) => {
  const folder = temporaryFolder();
  const address = servers?.address ?? "lin@work.example";
  const library = createLibrary(folder, {
    accounts: [{ name: "Work", address, aliases: [ALIAS], fullName: FULL_NAME }],
    switches: { ...(servers && { running: false }), ...switches },
  });
  const connected = servers && { servers: [serverAccount(address, servers.imapUrl, servers.smtpUrl)] };
  const settings = InProcessMail.settingsLayer(folder, { index: false, ...connected });
  const logged: Array<string> = [];
  const logger = Logger.layer([Logger.make(({ message }) => void logged.push(String(message)))]);
  const runtime = ManagedRuntime.make(
    Layer.provideMerge(bridgeOver(InProcessMail.layer), [settings, TestClock.layer(), logger]),
  );
  onTestFinished(() => runtime.dispose().then(library.close));
  const run = <A, E>(effect: Effect.Effect<A, E, Scope.Scope>) => runtime.runPromise(Effect.scoped(effect));
  await run(TestClock.setTime(Date.now()));

  const bridge = await runtime.runPromise(MailBridge.use(Effect.succeed));
  const { accounts, mailboxes } = await run(bridge.directory);
  const account = accounts.find(({ name }) => name === "Work")!;
  const { sender } = await run(routesOf(bridge, new Permit()).forAccount(account));

  const stored = async (role: Role): Promise<ReadonlyArray<Stored>> => {
    if (servers) return servers.messages(role);
    settleMail(folder);
    return library.messages({ mailbox: role }).map(({ id }) => ({ raw: library.source(id)!, flags: [] }));
  };

  /** With `recipients` as the server was told them. */
  const delivered = () =>
    Promise.all(
      (
        servers?.accepted() ?? deliveries(folder).map((one) => ({ ...one, to: [...one.to, ...one.cc, ...one.bcc] }))
      ).map(async ({ raw, to }) => ({ ...(await readBack(raw)), recipients: to })),
    );

  let added = 0;
  const receive = async ({ mailbox: role = "inbox", ...spec }: NewMessage & { readonly mailbox?: Role } = {}) => {
    const receivedAt = new Date(Date.UTC(2026, 2, 1, 9, ++added));
    const defaults = { from: "Ann Lee <ann@example.com>", to: address, subject: "Plan", receivedAt };
    const { id } = library.addMessage({
      ...defaults,
      ...(spec.html === undefined && { text: "Hello" }),
      mailbox: role,
      ...spec,
    });
    await servers?.add(role, library.source(id)!, new Date(spec.receivedAt ?? receivedAt));
    const scope = mailboxes.filter((mailbox) => mailbox.role === role);
    const { messages } = await run(
      bridge.search({ filter: { _tag: "And", filters: [] }, scope, limit: 50, selecting: true }),
    );
    return messages.find(({ number }) => number === id)!;
  };

  const asMe = (composition: Composition) => ({ ...composition, sender: composition.sender ?? { account, address } });
  const stage = (composition: Composition) => sender.stage(asMe(composition));
  const onlyDraft = (origin?: DraftOrigin) =>
    Effect.flatMap(sender.drafts(account), ([draft, ...others]) =>
      draft && others.length === 0 ? sender.openDraft(draft.message, origin) : Effect.die("Not exactly one draft"),
    );
  const sendOnce = async (staging: ReturnType<typeof stage>) => {
    const outcome = await run(
      Effect.flatMap(staging, (staged) => Effect.map(staged.send, (sent) => ({ staged, sent }))),
    );
    return { ...outcome, mail: (await delivered()).at(-1)! };
  };

  return {
    address,
    account,
    library,
    sender,
    logged,
    run,
    receive,
    stage,
    onlyDraft,
    delivered,
    stored,
    read: async (role: Role) => Promise.all((await stored(role)).map(({ raw }) => readBack(raw))),
    failure: (effect: Effect.Effect<unknown, unknown, Scope.Scope>): Promise<any> => run(Effect.flip(effect)),
    wait: (seconds: number) => run(TestClock.adjust(seconds * 1000)),
    eventsInMail: () => runs(folder).flatMap(({ events }) => events),
    send: (composition: Composition) => sendOnce(stage(composition)),
    keep: (composition: Composition) => run(Effect.flatMap(stage(composition), ({ keep }) => keep({ visible: false }))),
    /** Replaces the only draft, as the tool does. */
    revise: (revision: Revision, origin?: DraftOrigin) =>
      run(
        Effect.flatMap(onlyDraft(origin), (open) =>
          open.stage(revision).pipe(
            Effect.flatMap(({ keep }) => keep({ visible: false })),
            Effect.tap(open.remove),
          ),
        ),
      ),
    sendDraft: async (origin?: DraftOrigin) => {
      const open = await run(onlyDraft(origin));
      const outcome = await sendOnce(open.stage({}));
      await run(open.remove);
      return outcome;
    },
  };
};

export type Desk = Awaited<ReturnType<typeof openDesk>>;
