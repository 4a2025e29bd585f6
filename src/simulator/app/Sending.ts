/** Saving, closing and sending outgoing messages, which end up in Drafts, Sent or the Outbox. */
import type { Address } from "../../domain/Address.ts";
import type { Role } from "../disk/Roles.ts";
import { addressesIn, type ParsedMessage } from "../message/Parse.ts";
import { recordDelivery } from "../Records.ts";
import { accountOwning, restoreQuote, senderOf } from "./Compose.ts";
import { COST, DELAY } from "./Costs.ts";
import { fail, HANDLER_FAILED, hang } from "./Errors.ts";
import { costsAtLeast, draftAge, type Mail, schedule, schemeOf } from "./Mail.ts";
import { render } from "./Render.ts";
import type { Outgoing, Save } from "./State.ts";

const ROLE_NAMES = { drafts: "Drafts", sent: "Sent Messages", outbox: "Outbox" } satisfies Partial<
  Record<Role, string>
>;

/** Mail makes the mailbox if the account has none for the role. */
const mailboxFor = (mail: Mail, sender: Address | undefined, role: keyof typeof ROLE_NAMES) => {
  const { mailboxes, localId } = mail.disk;
  const accountId = (role !== "outbox" && sender && accountOwning(mail, sender)?.id) || localId;
  if (mailboxes.withRole(accountId, role) === undefined)
    mailboxes.add(schemeOf(mail, accountId), accountId, [{ path: ROLE_NAMES[role], role }]);
  return mailboxes.withRole(accountId, role) ?? fail(HANDLER_FAILED);
};

const store = (mail: Mail, outgoing: Outgoing, message: ParsedMessage, role: keyof typeof ROLE_NAMES) =>
  mail.disk.add(message, mailboxFor(mail, senderOf(mail, outgoing), role), {
    receivedAt: new Date(),
    read: true,
    ...(outgoing.original?.mode === "reply" && { conversationId: outgoing.original.conversationId }),
  });

export const removeDraft = ({ disk }: Mail, { draftId }: Outgoing): void => {
  const row = draftId === undefined ? undefined : disk.row(draftId);
  if (row !== undefined) disk.remove(row);
};

const cancelSaves = ({ state }: Mail, { id }: Outgoing, kinds: ReadonlyArray<Save["kind"]>) => {
  state.pending = state.pending.filter(
    ({ change }) => !("snapshot" in change && change.snapshot.id === id && kinds.includes(change.kind)),
  );
};

const scheduleSave = (mail: Mail, outgoing: Outgoing, kind: Save["kind"], delay: number) =>
  schedule(mail, delay, { kind, snapshot: structuredClone(outgoing), takenAt: mail.state.clock });

export const saveOutgoing = (mail: Mail, outgoing: Outgoing): void => {
  cancelSaves(mail, outgoing, ["autosave", "resave"]);
  const saved = outgoing.firstSaveLacksRecipients ? { ...outgoing, to: [], cc: [], bcc: [] } : outgoing;
  scheduleSave(mail, saved, "save", DELAY.draft);
  outgoing.firstSaveLacksRecipients = false;
};

/** Mail keeps track of a message's copy in Drafts, even once the message is closed. */
export const followDraft = ({ state }: Mail, from: number | undefined, to: number): void => {
  const snapshots = state.pending.flatMap(({ change }) => ("snapshot" in change ? change.snapshot : []));
  for (const outgoing of [...state.outgoing, ...snapshots])
    if (from !== undefined && outgoing.draftId === from) outgoing.draftId = to;
};

/** Each save is a new row with a new Message-ID, and replaces the last. */
export const applySave = (mail: Mail, { kind, snapshot, takenAt }: Save, listedAt: number): void => {
  const { disk, state, switches } = mail;
  const outgoing = state.outgoing.find(({ id }) => id === snapshot.id) ?? snapshot;
  const id = disk.transaction(() => {
    removeDraft(mail, outgoing);
    return store(mail, snapshot, render(mail, snapshot, takenAt, kind), "drafts");
  });
  followDraft(mail, outgoing.draftId, id);
  outgoing.draftId = id;
  const stillFresh = state.freshDrafts.filter((draft) => draftAge(mail, draft.id) < DELAY.draftReadable);
  state.freshDrafts = [...stillFresh, { id, listedAt }];

  const { draftRenumbering: by } = switches;
  if (kind === "save" && snapshot.sender && (by === true || by === "both"))
    scheduleSave(mail, outgoing, "resave", DELAY.resave);
  if ((by === "sync" || by === "both") && disk.row(id)?.mailbox.scheme !== "local")
    state.pending.push({ at: listedAt + DELAY.draftSynced, change: { kind: "renumber", id } });
};

const loadEditor = (mail: Mail, outgoing: Outgoing) => {
  if (!restoreQuote(outgoing) || outgoing.draftId === undefined) return;
  cancelSaves(mail, outgoing, ["resave"]);
  scheduleSave(mail, outgoing, "autosave", DELAY.draft);
};

export const setVisible = (mail: Mail, outgoing: Outgoing, visible: boolean): void => {
  outgoing.visible = visible;
  if (visible && !outgoing.sent) loadEditor(mail, outgoing);
};

/** Closing loses a save that has not shown yet. An invisible message cannot be closed, and saves itself again. */
export const closeOutgoing = (mail: Mail, outgoing: Outgoing, saving: boolean): void => {
  const { state, switches } = mail;
  if (outgoing.sent) {
    if (!saving && state.eventCount === outgoing.sent.byEvent + 1) cancelSaves(mail, outgoing, ["autosave"]);
    return;
  }
  loadEditor(mail, outgoing);
  cancelSaves(mail, outgoing, saving ? ["save"] : ["save", "autosave"]);
  if (!outgoing.visible) {
    cancelSaves(mail, outgoing, ["resave"]);
    return scheduleSave(mail, outgoing, "resave", DELAY.resave);
  }
  state.outgoing = state.outgoing.filter((other) => other !== outgoing);
  if (outgoing.startedHidden && switches.discardedDraftReturns)
    scheduleSave(mail, outgoing, "resave", DELAY.saveAfterClose);
};

/** Nothing stops a second send of the same object. */
export const sendOutgoing = (mail: Mail, outgoing: Outgoing): boolean => {
  const { disk, switches } = mail;
  costsAtLeast(mail, COST.send);
  // Mail asks whether to send without a subject, and nobody is there to answer.
  if (outgoing.subject.trim() === "") hang();
  if (outgoing.to.length + outgoing.cc.length + outgoing.bcc.length === 0) return false;

  const message = render(mail, outgoing, mail.state.clock, "send");
  if (!switches.offline) recordDelivery(mail.library, message);
  disk.transaction(() => {
    store(mail, outgoing, message, switches.offline ? "outbox" : "sent");
    if (!switches.draftStaysAfterSend) removeDraft(mail, outgoing);
    const answered = outgoing.original && disk.row(outgoing.original.id);
    if (answered)
      disk.setFlags(answered, outgoing.original?.mode === "reply" ? { answered: true } : { forwarded: true });
  });
  cancelSaves(mail, outgoing, ["save", "autosave", "resave"]);
  if (outgoing.startedHidden && switches.autosaveAfterSend)
    scheduleSave(mail, outgoing, switches.autosaveAfterSend === true ? "autosave" : "resave", DELAY.saveAfterSend);
  outgoing.sent = { byEvent: mail.state.eventCount };
  outgoing.visible = false;
  return true;
};

/** What waited in the Outbox leaves once Mail is running and online again. */
export const emptyOutbox = (mail: Mail): void => {
  const { disk, switches, state } = mail;
  const outbox = disk.mailboxes.withRole(disk.localId, "outbox");
  if (outbox === undefined || switches.offline || !state.running) return;
  for (const row of disk.rowsIn(outbox).toReversed()) {
    const message = disk.files.fetch(row);
    if (message === undefined) continue;
    recordDelivery(mail.library, message);
    disk.move(row, mailboxFor(mail, addressesIn(message, "from")[0], "sent"));
  }
};
