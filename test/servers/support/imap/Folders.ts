/** The mail that a fake IMAP server holds. On Gmail one message is in several folders, which are its labels. */
import type { Provider } from "./Providers.ts";

export interface Mail {
  /** Gmail's X-GM-MSGID. */
  readonly id: number;
  readonly raw: Buffer;
  readonly date: Date;
  readonly flags: Set<string>;
}

export class Folder {
  readonly path: string;
  readonly use: string;
  readonly byUid = new Map<number, Mail>();
  readonly uidOf = new Map<Mail, number>();
  /** Marked as deleted, which even on Gmail holds for one folder only. */
  readonly doomed = new Set<Mail>();
  uidNext: number;

  constructor(path: string, use: string, firstUid: number) {
    this.path = path;
    this.use = use;
    this.uidNext = firstUid;
  }

  put(mail: Mail, uid = this.uidNext): number {
    if (!this.uidOf.has(mail)) {
      this.byUid.set(uid, mail);
      this.uidOf.set(mail, uid);
      this.uidNext = Math.max(this.uidNext, uid + 1);
    }
    return this.uidOf.get(mail)!;
  }

  drop(mail: Mail): void {
    this.byUid.delete(this.uidOf.get(mail)!);
    this.uidOf.delete(mail);
    this.doomed.delete(mail);
  }
}

const SYSTEM_LABELS: Readonly<Record<string, string>> = {
  "\\Sent": "\\Sent",
  "\\Drafts": "\\Draft",
  "\\Junk": "\\Spam",
  "\\Trash": "\\Trash",
  "\\Flagged": "\\Starred",
  "\\Important": "\\Important",
};

export const labelOf = ({ path, use }: Folder) => (path === "INBOX" ? "\\Inbox" : (SYSTEM_LABELS[use] ?? path));

const isBin = ({ use }: Folder) => use === "\\Trash" || use === "\\Junk";

export class Folders {
  readonly byPath = new Map<string, Folder>();
  readonly allMail: Folder | undefined;
  #nextId = 1;

  constructor({ mailboxes }: Provider) {
    for (const [path, use] of Object.entries({ INBOX: "", ...mailboxes })) this.create(path, use);
    this.allMail = [...this.byPath.values()].find(({ use }) => use === "\\All");
  }

  /** Each folder counts from another number, so that a UID used in the wrong one does not work by luck. */
  create(path: string, use = ""): Folder {
    if (!this.byPath.has(path)) this.byPath.set(path, new Folder(path, use, 1 + 100 * this.byPath.size));
    return this.byPath.get(path)!;
  }

  find(path: string): Folder | undefined {
    const folder = this.byPath.get(path.toUpperCase() === "INBOX" ? "INBOX" : path);
    return folder?.use === "\\Noselect" ? undefined : folder;
  }

  holders(mail: Mail): Array<Folder> {
    return [...this.byPath.values()].filter(({ uidOf }) => uidOf.has(mail));
  }

  labels(mail: Mail): Array<Folder> {
    return this.holders(mail).filter((folder) => folder !== this.allMail);
  }

  /** A label that Gmail does not know is made. */
  forLabel(label: string): Folder {
    const known = [...this.byPath.values()].find((folder) => labelOf(folder).toLowerCase() === label.toLowerCase());
    return known ?? this.find(label) ?? this.create(label);
  }

  newMail(raw: Buffer, flags: Iterable<string>, date: Date): Mail {
    return { id: this.#nextId++, raw, date, flags: new Set(flags) };
  }

  /** On Gmail, Trash and Spam take a message out of everything else, and any other folder takes it out of them. */
  file(mail: Mail, folder: Folder): number {
    if (this.allMail === undefined) return folder.put(mail);
    for (const other of this.holders(mail)) if (other !== folder && (isBin(folder) || isBin(other))) other.drop(mail);
    if (!isBin(folder)) this.allMail.put(mail);
    return folder.put(mail);
  }

  copy(mail: Mail, folder: Folder): number {
    return this.file(this.allMail ? mail : this.newMail(mail.raw, mail.flags, mail.date), folder);
  }

  /** On Gmail this only takes a label off, and nothing leaves All Mail by it but a draft. */
  expunge(mail: Mail, folder: Folder): void {
    folder.doomed.delete(mail);
    if (folder === this.allMail) return;
    for (const holder of folder.use === "\\Drafts" ? this.holders(mail) : [folder]) holder.drop(mail);
  }
}
