/** A simulated Mail with an IMAP, a Gmail and an Exchange account. Messages are read from its store. */
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import { basename } from "node:path";
import { onTestFinished } from "vitest";
import * as Osascript from "../../../../src/automation/Osascript.ts";
import * as ScriptRunner from "../../../../src/automation/ScriptRunner.ts";
import * as Changing from "../../../../src/bridge/routes/mail/Changing.ts";
import { makeContents } from "../../../../src/bridge/reading/Contents.ts";
import * as StoreReader from "../../../../src/bridge/reading/store/StoreReader.ts";
import type { Composition } from "../../../../src/domain/Changes.ts";
import { MailUnavailable } from "../../../../src/domain/Errors.ts";
import { assetPath } from "../../../../src/platform/Assets.ts";
import * as StoreSearch from "../../../../src/search/StoreSearch.ts";
import { loadState } from "../../../../src/simulator/app/State.ts";
import { createLibrary, type NewMessage } from "../../../../src/simulator/Library.ts";
import { deliveries, runs } from "../../../../src/simulator/Records.ts";
import { setSwitches, type Switches, VARIANTS } from "../../../../src/simulator/Switches.ts";
import * as MailStore from "../../../../src/store/MailStore.ts";
import * as InProcessMail from "../../../support/InProcessMail.ts";
import { temporaryFolder } from "../../../support/Temporary.ts";

const ACCOUNTS = [
  { name: "Home", address: "me@home.example", fullName: "Mei Lin" },
  { name: "Gmail", kind: "gmail", address: "mei@gmail.example", fullName: "Mei Lin" },
  {
    name: "Work",
    kind: "exchange",
    address: "lin@work.example",
    aliases: ["sales@work.example"],
    fullName: 'Lin, "Mei" 林',
  },
] as const;

const variant = (pick: (values: ReadonlyArray<unknown>, index: number) => unknown): Switches =>
  Object.fromEntries(Object.entries(VARIANTS).map(([name, values], index) => [name, pick(values, index)]));

/** Between them, each point on which Macs differ has each of its values. */
export const MACS: ReadonlyArray<readonly [string, Switches]> = [
  ["first", {}],
  ["last", variant((values) => values.at(-1))],
  ["odd", variant((values, index) => values[index % 2])],
  ["even", variant((values, index) => values[(index + 1) % 2])],
];

interface Options {
  /** Leaves only the Gmail account, with this many labels and no Drafts. */
  readonly labels?: number;
  /** Runs the simulator as a process, as `osascript` would run. */
  readonly throughProcess?: boolean;
  /** Called before each script, with its file name. */
  readonly beforeScript?: (name: string) => void;
}

export const world = Effect.fnUntraced(function* (switches: Switches = {}, options: Options = {}) {
  const folder = temporaryFolder();
  const labels = Array.from({ length: options.labels ?? 0 }, (_, index) => `Label ${index}`);
  const withLabels = { ...ACCOUNTS[1], mailboxes: ["INBOX", "[Gmail]/All Mail", "[Gmail]/Trash", ...labels] };
  const library = createLibrary(folder, { accounts: options.labels ? [withLabels] : ACCOUNTS, switches });
  onTestFinished(library.close);

  const simulator = options.throughProcess
    ? Osascript.layerCommand(process.execPath, [assetPath("osascript-sim.js")])
    : InProcessMail.layer;
  const observed = Layer.effect(
    Osascript.Osascript,
    Effect.map(Osascript.Osascript, ({ run }) => ({
      run: (args: ReadonlyArray<string>, stdin: string) =>
        Effect.suspend(() => {
          options.beforeScript?.(basename(args[0] === "-l" ? args[2]! : args[0]!));
          return run(args, stdin);
        }),
    })),
  ).pipe(Layer.provide(simulator));
  const services = yield* Layer.build(
    Layer.mergeAll(
      Layer.provide(ScriptRunner.layer, observed),
      Layer.provideMerge(StoreSearch.layer, MailStore.layer),
    ).pipe(Layer.provideMerge(InProcessMail.settingsLayer(folder, { index: false }))),
  );

  const reader = yield* Effect.provide(StoreReader.make, services);
  const directory = Effect.orDie(reader.directory);
  const unavailable = new MailUnavailable({ message: "Only what is on disk is in reach." });
  const contents = makeContents({
    fromDisk: (message) => Effect.orDie(reader.source(message)),
    fromMail: () => unavailable,
    saveThroughMail: () => unavailable,
    serverOf: () => Effect.undefined,
  });
  const changing = yield* Effect.provide(Changing.make({ directory, ...contents }), services);

  const box = (account: string, name: string) =>
    Effect.map(directory, ({ mailboxes }) => {
      const own = mailboxes.filter((mailbox) => mailbox.account.name === account);
      return own.find(({ path }) => path === name) ?? own.find(({ role }) => role === name)!;
    });
  const find = (account: string, mailbox: string, id: number) =>
    Effect.flatMap(box(account, mailbox), (found) =>
      Effect.map(Effect.orDie(reader.find(found, id)), (message) => message!),
    );

  let added = 0;
  const write = ({ account = "Home", ...spec }: NewMessage) =>
    library.addMessage({
      account,
      from: "Ann Lee <ann@example.com>",
      to: "me@home.example",
      subject: `Message ${++added}`,
      text: "Hello",
      receivedAt: new Date(Date.UTC(2026, 2, 1, 9, added)),
      ...spec,
    }).id;
  const addAll = (specs: ReadonlyArray<NewMessage>) =>
    Effect.forEach(
      library.transaction(() => specs.map(write)),
      (id, index) => find(specs[index]!.account ?? "Home", String(specs[index]!.mailbox ?? "inbox"), id),
    );

  return {
    ...changing,
    folder,
    library,
    box,
    find,
    addAll,
    add: (spec: NewMessage = {}) => Effect.map(addAll([spec]), ([message]) => message!),
    sender: (account: string, address?: string) =>
      Effect.map(box(account, "inbox"), (inbox) => ({
        account: inbox.account,
        address: address ?? inbox.account.addresses[0]!,
      })),
    prepareAndSend: (composition: Composition) =>
      Effect.flatMap(changing.prepare(composition), (prepared) =>
        Effect.map(changing.send(prepared), (sent) => ({ prepared, sent, delivery: deliveries(folder).at(-1)! })),
      ),
    subjectsIn: (account: string, mailbox: string) =>
      library
        .messages({ account, mailbox })
        .map(({ subject }) => subject)
        .toSorted(),
    switchTo: (changed: Switches) => setSwitches(folder, { ...switches, ...changed }),
    deliveries: () => deliveries(folder),
    runs: () => runs(folder),
    /** How many events of a kind, such as `move`, Mail has had. */
    count: (kind: string) =>
      runs(folder).flatMap(({ events }) => events.filter((event) => event.split(" ")[0] === kind)).length,
    /** The outgoing messages that Mail still holds unsent. */
    open: () => loadState(folder).outgoing.filter(({ sent }) => !sent),
  };
});

export type World = ReturnType<typeof world> extends Effect.Effect<infer A, unknown, Scope.Scope> ? A : never;

export const HOSTILE = `"'); \\" end tell\\n $(say hi) \`id\` <b>&amp; «class» 发票 👨‍👩‍👧 é`;
