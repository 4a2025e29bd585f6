/** Moving, deleting and making mailboxes: accepted at once, shown later, and sometimes never. */
import type { MessageRow } from "../disk/Disk.ts";
import { hasFlag } from "../disk/Flags.ts";
import { type Mailbox, samePath, splitPath } from "../disk/Mailboxes.ts";
import { COST, DELAY } from "./Costs.ts";
import { fail, HANDLER_FAILED, NO_SUCH_OBJECT } from "./Errors.ts";
import { costsAtLeast, draftAge, type Mail, roleMailbox, schedule, schemeOf } from "./Mail.ts";
import { followDraft } from "./Sending.ts";
import type { FilingChange } from "./State.ts";

/** A message, and the mailbox through which the script reached it. */
export interface Reached {
  readonly row: MessageRow;
  readonly via: Mailbox;
}

const file = (mail: Mail, { row, via }: Reached, change: FilingChange) => {
  costsAtLeast(mail, COST.move);
  if (!mail.disk.holds(via, row)) fail(NO_SUCH_OBJECT);
  if (mail.switches.movesIgnored || draftAge(mail, row.id) < DELAY.draftDeletable) return;
  schedule(mail, mail.switches.slowMoves ? DELAY.slowMove : DELAY.move, change);
};

const fileInto = (mail: Mail, message: Reached, target: Mailbox) =>
  file(mail, message, { kind: "move", id: message.row.id, from: message.via.id, to: target.id });

const isDraft = ({ row }: Reached) => hasFlag(row.flags, "draft");

const obeysOnlyMailbox = (mail: Mail, message: Reached) =>
  isDraft(message) && mail.switches.draftRemovedBy === "mailbox";

export const moveMessage = (mail: Mail, message: Reached, target: Mailbox): void =>
  obeysOnlyMailbox(mail, message) ? fail(HANDLER_FAILED) : fileInto(mail, message, target);

/** A property is written through any mailbox. On Gmail this does nothing, except to a draft. */
export const setMailbox = (mail: Mail, message: Reached, target: Mailbox): void => {
  const { row, via } = message;
  if (mail.disk.mailboxes.allMail(row.mailbox.accountId) !== undefined && !isDraft(message)) return;
  fileInto(mail, { row, via: mail.disk.holds(via, row) ? via : row.mailbox }, target);
};

/** Erases for good what is in Trash already or has no Trash to go to. */
export const deleteMessage = (mail: Mail, message: Reached): void => {
  const { id, mailbox } = message.row;
  if (obeysOnlyMailbox(mail, message)) return;
  const trash = roleMailbox(mail, mailbox.accountId, "trash");
  if (trash === undefined || trash.id === mailbox.id || mail.switches.deleteErases)
    file(mail, message, { kind: "erase", id });
  else fileInto(mail, message, trash);
};

export const createMailbox = (mail: Mail, accountId: string, path: string): void => {
  if (splitPath(path).some((name) => name.trim() === "")) fail(HANDLER_FAILED);
  schedule(mail, DELAY.mailbox, { kind: "mailbox", scheme: schemeOf(mail, accountId), accountId, path });
  if (mail.switches.createThrows) fail(HANDLER_FAILED);
};

const applyMailbox = ({ disk, state, switches }: Mail, change: Extract<FilingChange, { kind: "mailbox" }>) => {
  const find = () => disk.mailboxes.of(change.accountId).find(({ path }) => samePath(path, splitPath(change.path)));
  if (find() !== undefined) return;
  disk.mailboxes.add(change.scheme, change.accountId, [{ path: change.path }]);
  const made = find();
  if (made?.scheme === "ews" && switches.phantomFolders) state.phantoms.push(made.id);
};

/** `dueAt` is when the change shows, from which its consequences are timed. */
export const applyFiling = (mail: Mail, change: FilingChange, dueAt: number): void => {
  const { disk, state, switches } = mail;
  if (change.kind === "mailbox") return applyMailbox(mail, change);
  const row = disk.row(change.id);
  if (row === undefined) return;
  const later = (delay: number, next: FilingChange) => void state.pending.push({ at: dueAt + delay, change: next });
  const lingers = switches.sourceLingers && row.mailbox.scheme === "imap";
  const leaveSource = () => (lingers ? later(DELAY.sourceGone, { kind: "expunge", id: row.id }) : disk.remove(row));

  const move = (from: Mailbox, to: Mailbox) => {
    const id = disk.copy(row, to);
    if (id !== row.id) leaveSource();
    const comesBack = switches.gmailMove === "bounce" && from.source === to.id;
    if (id === row.id && (comesBack || switches.gmailMove === "move")) disk.removeLabel(id, from);
    if (comesBack) later(DELAY.bounce, { kind: "relabel", id, from: to.id, to: from.id });
    else if (switches.movesBounce) later(DELAY.bounce, { kind: "bounce", id, from: to.id, to: from.id });
  };

  disk.transaction(() => {
    switch (change.kind) {
      case "erase":
        return leaveSource();
      case "expunge":
        return disk.remove(row);
      case "renumber":
        return followDraft(mail, row.id, disk.renumber(row));
      case "relabel":
        return disk.addLabel(disk.renumber(row), disk.mailboxes.byId(change.to));
      case "bounce":
        disk.move(row, disk.mailboxes.byId(change.to));
        if (switches.gmailMove === "move") disk.removeLabel(row.id, disk.mailboxes.byId(change.from));
        return;
      case "move":
        if (state.phantoms.includes(change.to) || change.to === change.from) return;
        return move(disk.mailboxes.byId(change.from), disk.mailboxes.byId(change.to));
    }
  });
};
