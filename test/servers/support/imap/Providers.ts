/** What each kind of IMAP server advertises and which mailboxes it starts with, from public reports of them. */
export interface Provider {
  readonly capabilities: string;
  /** Each path, with its SPECIAL-USE attribute if the server announces one. */
  readonly mailboxes: Readonly<Record<string, string>>;
  readonly prefix?: string;
  readonly delimiter?: string;
  /** No mailbox opens until an ID command follows the login. */
  readonly wantsId?: boolean;
}

const ANNOUNCED = { Drafts: "\\Drafts", Sent: "\\Sent", Trash: "\\Trash", Junk: "\\Junk", Archive: "\\Archive" };

export const PROVIDERS = {
  plain: { capabilities: "UIDPLUS MOVE SPECIAL-USE LITERAL+", mailboxes: ANNOUNCED },
  gmail: {
    capabilities: "UIDPLUS MOVE SPECIAL-USE X-GM-EXT-1",
    mailboxes: {
      "[Gmail]": "\\Noselect",
      "[Gmail]/All Mail": "\\All",
      "[Gmail]/Drafts": "\\Drafts",
      "[Gmail]/Sent Mail": "\\Sent",
      "[Gmail]/Spam": "\\Junk",
      "[Gmail]/Trash": "\\Trash",
      "[Gmail]/Starred": "\\Flagged",
      "[Gmail]/Important": "\\Important",
    },
  },
  icloud: {
    capabilities: "UIDPLUS",
    mailboxes: { Drafts: "", "Sent Messages": "", "Deleted Messages": "", Junk: "", Archive: "" },
  },
  old: { capabilities: "", mailboxes: { Drafts: "", Sent: "", Trash: "", Archive: "" } },
  /** Keeps every folder under the inbox, as Courier does. */
  prefixed: {
    capabilities: "UIDPLUS",
    prefix: "INBOX.",
    delimiter: ".",
    mailboxes: { "INBOX.Drafts": "", "INBOX.Sent": "", "INBOX.Trash": "" },
  },
  163: {
    capabilities: "UIDPLUS SPECIAL-USE LITERAL+",
    wantsId: true,
    mailboxes: { 草稿箱: "\\Drafts", 已发送: "\\Sent", 已删除: "\\Trash", 垃圾邮件: "\\Junk" },
  },
} satisfies Record<string, Provider>;

export type ProviderName = `${keyof typeof PROVIDERS}`;

const NAMES: Record<string, RegExp> = { drafts: /Drafts|草稿箱/, sent: /Sent|已发送/ };

/** The provider's mailbox for `drafts`, `sent` or `inbox`. */
export const pathIn = (provider: ProviderName, role: string) =>
  Object.keys(PROVIDERS[provider].mailboxes).find((path) => NAMES[role]?.test(path)) ?? "INBOX";
