/** Three accounts to test with: Work (IMAP, the default), Home (IMAP) and Gmail. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { messageIdOf } from "../../src/domain/MessageId.ts";
import { createLibrary, openLibrary, type NewMessage } from "../../src/simulator/Library.ts";
import { deliveries, runs } from "../../src/simulator/Records.ts";
import { setSwitches, type Switches } from "../../src/simulator/Switches.ts";
import { temporaryFolder } from "../support/Temporary.ts";
import { type ServerOptions, startServer } from "./World.ts";

export const ME = "me@work.example";
export const MINUTE = 60_000;

const GMAIL = [
  "INBOX",
  "Receipts",
  ...["All Mail", "Drafts", "Sent Mail", "Spam", "Trash"].map((name) => `[Gmail]/${name}`),
];

export const office = (switches: Switches = {}) => {
  const folder = temporaryFolder();
  const library = createLibrary(folder, {
    switches,
    accounts: [
      {
        name: "Work",
        address: ME,
        aliases: ["sales@work.example"],
        mailboxes: ["INBOX", "Drafts", "Sent", "Junk", "Trash", "Archive", "Projects"],
      },
      { name: "Home", address: "me@home.example" },
      { name: "Gmail", address: "me@gmail.example", kind: "gmail", mailboxes: GMAIL },
    ],
  });
  onTestFinished(() => library.close());
  const root = join(folder, "files");
  mkdirSync(root);
  const time = { now: Date.now() };
  let received = Math.floor(Date.now() / 1000) - 86_400;

  return {
    folder,
    library,
    root,
    time,
    server: (options: ServerOptions = {}) => {
      const server = startServer(folder, time, { attachmentRoot: root, ...options });
      onTestFinished(server.stop);
      return server;
    },
    /** Adds a message, by default newer than the last. `mailbox` is a full path. */
    add: (fields: NewMessage & { readonly mailbox?: string } = {}) => {
      const { account = "Work", mailbox = "INBOX", subject = "Budget" } = fields;
      const { id: accountId, addresses } = library.accounts.find(({ name }) => name === account)!;
      const receivedAt = fields.receivedAt === undefined ? ++received : new Date(fields.receivedAt).getTime() / 1000;
      const { id: number, messageId } = library.addMessage({
        from: "Ana <ana@client.example>",
        to: addresses[0]!,
        text: "Please have a look.",
        receivedAt: new Date(receivedAt * 1000),
        ...fields,
        subject,
      });
      const sender = { address: fields.from ?? "ana@client.example" };
      const place = { account: { id: accountId }, path: mailbox };
      return { id: messageIdOf({ mailbox: place, number, receivedAt, subject, sender } as never), number, messageId };
    },
    subjectsIn: (mailbox: string, account = "Work") => {
      // Opened afresh, to see mailboxes that were made since.
      const now = openLibrary(folder);
      const subjects = now.messages({ account, mailbox }).map(({ subject }) => subject);
      now.close();
      return subjects.toSorted();
    },
    set: (next: Switches) => setSwitches(folder, { ...switches, ...next }),
    delivered: () => deliveries(folder),
    scripts: () => runs(folder),
    /** How many times Mail was told to send. */
    sendAttempts: () => runs(folder).flatMap(({ events }) => events.filter((event) => event.startsWith("send"))).length,
  };
};

export type Office = ReturnType<typeof office>;
