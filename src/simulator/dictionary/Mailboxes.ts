/** Mailboxes, as scripts see them. */
import { COST, COST_PER_MESSAGE } from "../app/Costs.ts";
import { fail, NO_SUCH_OBJECT, refuse } from "../app/Errors.ts";
import { createMailbox, type Reached } from "../app/Filing.ts";
import { costsAtLeast, costsExtra, idsIn, type Mail, roleMailbox, rowsIn } from "../app/Mail.ts";
import { type Mailbox, samePath, splitPath } from "../disk/Mailboxes.ts";
import { isGmailFolder, type Role } from "../disk/Roles.ts";
import { type Classes, type Data, type Elements, entity, madeAs, textArgument } from "./Model.ts";

const STALE_BY = 2;

/** Nested mailboxes are listed too. Sorted, so a new mailbox shifts the positions of others. */
export const flatList = (mail: Mail, accountId: string): ReadonlyArray<Mailbox> => {
  const key = ({ role, path }: Mailbox) => (role === "inbox" ? "" : path.join("\0"));
  return mail.disk.mailboxes.of(accountId).toSorted((a, b) => (key(a) < key(b) ? -1 : 1));
};

const childrenOf = (mail: Mail, role: Role) =>
  (role === "outbox" ? [mail.disk.localId] : mail.disk.accounts.map(({ id }) => id)).flatMap(
    (accountId) => roleMailbox(mail, accountId, role) ?? [],
  );

const accountOf = ({ accountId }: Data["container"], mail: Mail) => {
  const account = mail.disk.accounts.find(({ id }) => id === accountId);
  return account === undefined ? null : entity("account", account);
};

const nameOf = ({ path }: Data["container"], mail: Mail) =>
  mail.switches.mailboxNames === "path" ? path.join("/") : (path.at(-1) ?? "");

const containerOf = (child: Data["container"], mail: Mail, inBulk: boolean) => {
  const { mailboxNames, topContainer = "account" } = mail.switches;
  if (!inBulk) costsAtLeast(mail, COST.container);
  const path = mailboxNames === "path" ? [] : child.path.slice(0, -1);
  const isAccount = child.path.length === 0;
  if (path.length > 0 || (!isAccount && topContainer === "account" && accountOf(child, mail) !== null))
    return entity("container", { accountId: child.accountId, path });
  return !inBulk && (isAccount || topContainer === "throws") ? fail(NO_SUCH_OBJECT) : null;
};

const readable = (mailbox: Mailbox) =>
  mailbox.scheme === "ews" && samePath(mailbox.path, ["Notes"]) ? fail(NO_SUCH_OBJECT) : mailbox;

const staleness = (mail: Mail) => (mail.switches.staleCounts ? STALE_BY : 0);

const unreadCount = (mail: Mail, mailboxes: ReadonlyArray<Mailbox>) =>
  mailboxes.reduce((sum, mailbox) => sum + mail.disk.idsIn(mailbox, "unread").length, staleness(mail));

/** A hit is no proof of membership, and a fraction reaches the neighbouring message. */
export const messageById = (mail: Mail, mailboxes: ReadonlyArray<Mailbox>, id: number): Reached | undefined => {
  costsAtLeast(mail, COST.byId);
  const row = mail.disk.row(Math.round(id));
  if (row === undefined) return undefined;
  const via =
    mail.switches.byId === "mailbox"
      ? mailboxes.find((mailbox) => mailbox.id === row.mailbox.id)
      : (mailboxes.find((mailbox) => mail.disk.holds(mailbox, row)) ?? mailboxes[0]);
  return via && { row, via };
};

const messagesIn = <D>(mailboxesOf: (data: D, mail: Mail) => ReadonlyArray<Mailbox>): Elements<D> => ({
  kind: "message",
  all: (data, mail) =>
    mailboxesOf(data, mail).flatMap((via) => rowsIn(mail, readable(via)).map((row) => entity("message", { row, via }))),
  ids: (data, mail) => mailboxesOf(data, mail).flatMap((mailbox) => idsIn(mail, readable(mailbox))),
  count: (data, mail) => {
    const count = mailboxesOf(data, mail).reduce((sum, mailbox) => sum + mail.disk.idsIn(readable(mailbox)).length, 0);
    costsExtra(mail, count * COST_PER_MESSAGE.count);
    return count + staleness(mail);
  },
  byId: (data, mail, id) => {
    const found = messageById(
      mail,
      mailboxesOf(data, mail),
      typeof id === "number" ? id : refuse("A message id must be a number."),
    );
    return found && entity("message", found);
  },
});

export const mailboxesOf = <D>(accountIdOf: (data: D, mail: Mail) => string): Elements<D> => ({
  kind: "mailbox",
  all: (data, mail) => flatList(mail, accountIdOf(data, mail)).map((mailbox) => entity("mailbox", mailbox)),
  byName: (data, mail, name) => {
    const wanted = splitPath(name);
    const found = flatList(mail, accountIdOf(data, mail)).find(({ path }) =>
      wanted.length > 1
        ? mail.switches.pathByName && samePath(path, wanted)
        : !isGmailFolder(path[0]) && samePath(path.slice(-1), wanted),
    );
    return found && entity("mailbox", found);
  },
  push: (data, mail, made) => {
    const name = textArgument(madeAs(made, "Mailbox", ["name"])["name"], "A mailbox's name");
    createMailbox(mail, accountIdOf(data, mail), name);
    return undefined;
  },
});

export const MAILBOX_CLASSES: Classes<"mailbox" | "unifiedMailbox" | "container"> = {
  mailbox: {
    properties: {
      name: nameOf,
      unreadCount: (mailbox, mail) => unreadCount(mail, [mailbox]),
      account: accountOf,
      container: containerOf,
    },
    leadsTo: { account: "account", container: "container" },
    elements: {
      messages: messagesIn((mailbox) => [mailbox]),
      mailboxes: {
        kind: "mailbox",
        all: (parent, mail) =>
          flatList(mail, parent.accountId)
            .filter(({ path }) => samePath(path.slice(0, -1), parent.path))
            .map((child) => entity("mailbox", child)),
      },
    },
  },
  unifiedMailbox: {
    properties: {
      name: (role) => role.charAt(0).toUpperCase() + role.slice(1),
      unreadCount: (role, mail) => unreadCount(mail, childrenOf(mail, role)),
      account: () => null,
    },
    elements: {
      messages: messagesIn((role, mail) => childrenOf(mail, role)),
      mailboxes: {
        kind: "mailbox",
        all: (role, mail) => (role === "outbox" ? [] : childrenOf(mail, role).map((child) => entity("mailbox", child))),
      },
    },
  },
  container: {
    properties: {
      name: (container, mail) =>
        container.path.length > 0 ? nameOf(container, mail) : accountOf(container, mail)?.data.name,
      id: ({ accountId, path }, _, inBulk) => (path.length === 0 ? accountId : inBulk ? null : fail(NO_SUCH_OBJECT)),
      container: containerOf,
    },
    leadsTo: { container: "container" },
  },
};
