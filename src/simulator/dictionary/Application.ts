/** The application with its accounts, signatures and selection, as scripts see them. */
import { fail, HANDLER_FAILED, NO_SUCH_OBJECT } from "../app/Errors.ts";
import { type Mail, roleMailbox } from "../app/Mail.ts";
import { loadSelection } from "../app/State.ts";
import type { Account } from "../disk/Accounts.ts";
import { readSignatures } from "../disk/Signatures.ts";
import { mailboxesOf } from "./Mailboxes.ts";
import { type Classes, type Elements, entity, FilePath } from "./Model.ts";
import { outgoingMessages, windows } from "./Outgoing.ts";

const UNIFIED = {
  inbox: "inbox",
  draftsMailbox: "drafts",
  sentMailbox: "sent",
  junkMailbox: "junk",
  trashMailbox: "trash",
  outbox: "outbox",
} as const;

const ACCOUNT_TYPES = { imap: "imap", gmail: "imap", icloud: "iCloud", exchange: "unknown" } as const;

const accounts = (wanted: (account: Account) => boolean): Elements<undefined> => ({
  kind: "account",
  all: (_, mail) => mail.disk.accounts.filter(wanted).map((account) => entity("account", account)),
});

const imapOf = ({ imap }: Account) => imap ?? fail(NO_SUCH_OBJECT);

const selected = (mail: Mail) =>
  (mail.switches.noViewer ? [] : loadSelection(mail.library))
    .flatMap((id) => mail.disk.row(id) ?? [])
    .map((row) => entity("message", { row, via: row.mailbox }));

export const APPLICATION_CLASSES: Classes<"application" | "account" | "smtpServer" | "signature" | "messageViewer"> = {
  application: {
    properties: {
      name: () => "Mail",
      version: () => "16.0",
      applicationVersion: () => "16.0",
      primaryEmail: (_, mail) => mail.disk.accounts[0]?.addresses[0] ?? "",
      selection: (_, mail) => selected(mail),
      frontmost: (_, mail) => mail.screen.frontmost,
      backgroundActivityCount: (_, mail) => mail.state.pending.length,
      alwaysBccMyself: (_, mail) => mail.switches.alwaysBccMyself ?? false,
      alwaysCcMyself: (_, mail) => mail.switches.alwaysCcMyself ?? false,
      ...Object.fromEntries(
        Object.entries(UNIFIED).map(([name, role]) => [name, () => entity("unifiedMailbox", role)]),
      ),
    },
    leadsTo: Object.fromEntries(Object.keys(UNIFIED).map((name) => [name, "unifiedMailbox"])),
    elements: {
      accounts: accounts(() => true),
      imapAccounts: accounts(({ kind }) => kind !== "exchange"),
      mailboxes: mailboxesOf((_, mail) => mail.disk.localId),
      outgoingMessages,
      windows,
      messageViewers: {
        kind: "messageViewer",
        all: (_, mail) => (mail.switches.noViewer ? [] : [entity("messageViewer", undefined)]),
      },
      signatures: {
        kind: "signature",
        all: (_, mail) =>
          mail.switches.signaturesThrow
            ? fail(NO_SUCH_OBJECT)
            : readSignatures(mail.disk.versionFolder).map((signature) => entity("signature", signature)),
      },
    },
  },
  account: {
    properties: {
      id: ({ id }) => id,
      name: ({ name }) => name,
      fullName: ({ fullName }, mail, inBulk) =>
        inBulk && mail.switches.unreadableColumns ? fail(HANDLER_FAILED) : fullName || null,
      userName: ({ login }) => login,
      serverName: (account) => imapOf(account).host,
      port: (account) => imapOf(account).port,
      usesSsl: (account) => imapOf(account).tls !== "none",
      deliveryAccount: ({ smtp }) => (smtp ? entity("smtpServer", smtp) : null),
      emailAddresses: ({ addresses }) => addresses,
      accountType: ({ kind }) => ACCOUNT_TYPES[kind],
      enabled: () => true,
      moveDeletedMessagesToTrash: ({ id }, mail) =>
        !mail.switches.deleteErases && roleMailbox(mail, id, "trash") !== undefined,
      accountDirectory: ({ id }, mail) => new FilePath(`${mail.disk.versionFolder}/${id}`),
    },
    leadsTo: { deliveryAccount: "smtpServer" },
    elements: { mailboxes: mailboxesOf(({ id }) => id) },
  },
  smtpServer: {
    properties: {
      name: ({ host, login }) => `${host}:${login}`,
      serverName: ({ host }) => host,
      port: ({ port }) => port,
      userName: ({ login }) => login,
      usesSsl: ({ tls }) => tls !== "none",
    },
  },
  signature: { properties: { name: ({ name }) => name, content: ({ text }) => text } },
  messageViewer: {
    properties: {
      selectedMessages: (_, mail) => {
        const messages = selected(mail);
        return messages.length > 0 ? messages : null;
      },
    },
  },
};
