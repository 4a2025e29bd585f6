/** The ways to reach mail that the Filer's contract is run on. */
import * as Effect from "effect/Effect";
import { onTestFinished } from "vitest";
import { MailBridge } from "../../../src/bridge/MailBridge.ts";
import { FLAG_COLORS, type MessageRef, type MessageState } from "../../../src/domain/Mail.ts";
import type { GivenSettings } from "../../../src/domain/Settings.ts";
import { createLibrary } from "../../../src/simulator/Library.ts";
import { settleMail } from "../../../src/simulator/Osascript.ts";
import { setSwitches, type Switches } from "../../../src/simulator/Switches.ts";
import type { Dovecot } from "../../servers/support/Dovecot.ts";
import type { FakeImap } from "../../servers/support/FakeImap.ts";
import { fakeImap } from "../../servers/support/Fixtures.ts";
import type { ProviderName } from "../../servers/support/imap/Providers.ts";
import { serverAccount } from "../../servers/support/ServerAccount.ts";
import { startInstance } from "../../support/Instance.ts";
import { temporaryFolder } from "../../support/Temporary.ts";
import { FOLDER, type NewMail, type Place, type Rig } from "./FilerContract.ts";

type Paths = Readonly<Record<Place, string>>;

const FROM = "ann@example.com";
const PLACES = ["home", "folder", "trash"] as const;
const GMAIL = { home: "INBOX", folder: FOLDER, trash: "[Gmail]/Trash" };

let added = 0;

/** Every message is the only one with its Message-ID and second. */
const letterFor = (subject: string) => {
  const [headerId, date] = [`${++added}@example.com`, new Date(Date.UTC(2026, 2, 1) + added * 10_000)];
  const encoded = `=?utf-8?B?${Buffer.from(subject).toString("base64")}?=`;
  const raw = `From: ${FROM}\r\nSubject: ${encoded}\r\nMessage-ID: <${headerId}>\r\n\r\nHello\r\n`;
  const ref = { subject, receivedAt: date.getTime() / 1000, headerId, sender: { name: "", address: FROM } };
  return { raw, date, ref };
};

/** Filing never sends, so the SMTP address is the test's own IMAP port and is never used. */
export const connected = (address: string, imapUrl: string) => [
  serverAccount(address, imapUrl, imapUrl.replace(/^imap/, "smtp")),
];

const simulated = (paths: Paths, settings: GivenSettings, switches: Switches = {}, address = "me@home.example") => {
  const folder = temporaryFolder();
  const isGmail = paths.trash.startsWith("[Gmail]");
  const mailboxes = [...new Set(["INBOX", ...Object.values(paths), ...(isGmail ? ["[Gmail]/All Mail"] : [])])];
  const account = { name: "Home", address, mailboxes, ...(isGmail && { kind: "gmail" as const }) };
  const library = createLibrary(folder, { accounts: [account], switches });
  onTestFinished(library.close);
  const instance = startInstance(folder, { index: false, ...settings });
  const box = async (place: Place) => {
    const { mailboxes: all } = await instance.runtime.runPromise(Effect.flatMap(MailBridge, (one) => one.directory));
    return all.find(({ path }) => path === paths[place])!;
  };
  const letters = new Map<string, ReturnType<typeof letterFor>>();
  const copiesOf = (subject: string) =>
    PLACES.flatMap((place) =>
      library
        .messages({ mailbox: paths[place] })
        .filter(({ messageId }) => messageId === letters.get(subject)!.ref.headerId)
        .map((copy) => ({ ...copy, place })),
    );
  return {
    instance,
    box,
    letters,
    library,
    add: async ({ subject, place = "home", read = false }: NewMail): Promise<MessageRef> => {
      const letter = letters.set(subject, letterFor(subject)).get(subject)!;
      const { id } = library.addMessage({ raw: letter.raw, receivedAt: letter.date, mailbox: paths[place], read });
      return { ...letter.ref, number: id, mailbox: await box(place) };
    },
    placesOf: async (subject: string) => (settleMail(folder), copiesOf(subject).map(({ place }) => place)),
    stateOf: async (subject: string): Promise<MessageState> => {
      const { read, flagged, colour } = copiesOf(subject)[0]!;
      return { isRead: read, isFlagged: flagged, flagColor: flagged ? FLAG_COLORS[colour] : undefined };
    },
    ignoreChanges: () =>
      setSwitches(folder, { ...switches, movesIgnored: true, faults: [{ on: "set", kind: "ignore" }] }),
  };
};

export const throughMail = async (switches: Switches, store: boolean): Promise<Rig> =>
  simulated({ home: "INBOX", folder: FOLDER, trash: "Trash" }, { store }, switches);

const ignoring = (imap: FakeImap) => imap.cut((command) => (/STORE|MOVE|COPY/.test(command) ? "ignore" : undefined));

/** Labels are the server's to change. Marks and deletes go through Mail, which the server never hears from. */
export const connectedGmail = async (store = true) => {
  const imap = await fakeImap({ provider: "gmail" });
  imap.createMailbox(FOLDER);
  const mail = simulated(GMAIL, { store, servers: connected("me@home.example", imap.url) });
  const onServer = (subject: string) =>
    PLACES.filter((place) =>
      imap.messages(GMAIL[place]).some(({ headerId }) => headerId === mail.letters.get(subject)!.ref.headerId),
    );
  return {
    ...mail,
    imap,
    add: async (spec: NewMail) => {
      const message = await mail.add(spec);
      const { raw, date } = mail.letters.get(spec.subject)!;
      mail.library.setRemoteId(message.number, imap.add(message.mailbox.path, raw, { date }));
      return message;
    },
    placesOf: async (subject: string) =>
      (await mail.placesOf(subject)).includes("trash") ? (["trash"] as const) : onServer(subject),
    ignoreChanges: () => (mail.ignoreChanges(), ignoring(imap)),
  };
};

interface Server {
  readonly url: string;
  readonly address?: string;
  readonly put: (path: string, raw: string, flags: Array<string>, date: Date) => unknown;
  readonly list: (
    path: string,
  ) => Promise<ReadonlyArray<{ headerId: string | undefined; flags: ReadonlyArray<string> }>>;
}

/** Drafts that only the server has. */
const onlyOn = ({ url, address = "me@home.example", put, list }: Server, paths: Paths): Rig => {
  const { instance, box, letters } = simulated(paths, { servers: connected(address, url) }, {}, address);
  const copiesOf = async (subject: string) => {
    const all = await Promise.all(
      PLACES.map(async (place) => (await list(paths[place])).map((one) => ({ ...one, place }))),
    );
    return all.flat().filter(({ headerId }) => headerId === letters.get(subject)!.ref.headerId);
  };
  return {
    instance,
    box,
    add: async ({ subject, place = "home", read }) => {
      const { raw, date, ref } = letters.set(subject, letterFor(subject)).get(subject)!;
      await put(paths[place], raw, read ? ["\\Draft", "\\Seen"] : ["\\Draft"], date);
      return { ...ref, number: 0, mailbox: await box(place) };
    },
    placesOf: async (subject) => (await copiesOf(subject)).map(({ place }) => place),
    stateOf: async (subject) => {
      const { flags } = (await copiesOf(subject))[0]!;
      const index = [0, 1, 2].reduce((sum, bit) => sum + Number(flags.includes(`$MailFlagBit${bit}`)) * 2 ** bit, 0);
      const isFlagged = flags.includes("\\Flagged");
      return { isRead: flags.includes("\\Seen"), isFlagged, flagColor: isFlagged ? FLAG_COLORS[index] : undefined };
    },
  };
};

const pathsOf = (provider: ProviderName): Paths =>
  provider === "gmail"
    ? { ...GMAIL, home: "[Gmail]/Drafts" }
    : { home: "Drafts", folder: FOLDER, trash: provider === "icloud" ? "Deleted Messages" : "Trash" };

export const onlyOnFake = async (provider: ProviderName) => {
  const imap = await fakeImap({ provider });
  imap.createMailbox(FOLDER);
  const server: Server = {
    url: imap.url,
    put: (path, raw, flags, date) => imap.add(path, raw, { flags, date }),
    list: async (path) => imap.messages(path),
  };
  return { ...onlyOn(server, pathsOf(provider)), imap, ignoreChanges: () => ignoring(imap) };
};

export const onlyOnDovecot = async (dovecot: Dovecot, provider: ProviderName): Promise<Rig> => {
  const address = `me${++added}@home.example`;
  await dovecot.withClient(address, (client) => client.mailboxCreate(FOLDER));
  const server: Server = {
    url: dovecot.imapUrl,
    address,
    put: (...args) => dovecot.withClient(address, (client) => client.append(...args)),
    list: (path) =>
      dovecot.withClient(address, async (client) => {
        const { exists } = await client.mailboxOpen(path);
        const fetched = exists === 0 ? [] : await client.fetchAll("1:*", { envelope: true, flags: true });
        return fetched.map(({ envelope, flags }) => ({
          headerId: envelope!.messageId!.slice(1, -1),
          flags: [...flags!],
        }));
      }),
  };
  return onlyOn(server, pathsOf(provider));
};
