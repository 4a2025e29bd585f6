/** Makes a message or takes up one that was started, fills it in, saves it and gives the saved copy. It cannot send. */
import type { Address } from "../../domain/Address.ts";
import type { Recipients } from "../../domain/Changes.ts";
import { awaitSave, draftIds, type KnownDraft, presentDrafts } from "./composing/Drafts.ts";
import { heldIn, release } from "./composing/OutgoingMessage.ts";
import { setSender } from "./composing/Sender.ts";
import { filePath, type JxaOutgoing } from "./lib/Jxa.ts";
import { poll } from "./lib/Polling.ts";
import type { Limited } from "./lib/Protocol.ts";
import { attempt, entry, type Session } from "./lib/Session.ts";

export interface ComposeInput {
  readonly start:
    | { readonly subject: string; readonly content: string }
    | { readonly handle: number; readonly knownDrafts: ReadonlyArray<KnownDraft> };
  readonly add?: Recipients;
  readonly files?: ReadonlyArray<string>;
  /** `Full Name <address>`. */
  readonly sender?: string | undefined;
  /** For a second save: a pause for late files, and text to put in. */
  readonly again?: { readonly pauseMillis: number; readonly text: string };
}

const BETWEEN_FILES_MILLIS = 300;
const FILES_WITHIN_MILLIS = 15_000;

const addRecipients = ({ mail }: Session, outgoing: JxaOutgoing, { to, cc, bcc }: Recipients) => {
  const properties = ({ name, address }: Address) => (name === "" ? { address } : { address, name });
  for (const person of to) outgoing.toRecipients.push(mail.ToRecipient(properties(person)));
  for (const person of cc) outgoing.ccRecipients.push(mail.CcRecipient(properties(person)));
  for (const person of bcc) outgoing.bccRecipients.push(mail.BccRecipient(properties(person)));
};

/** Mail attaches in the background, and a save that comes too early drops files without an error. */
const attach = (session: Session, outgoing: JxaOutgoing, files: ReadonlyArray<string>) => {
  const { attachments } = outgoing.content;
  for (const file of files) {
    attachments.push(session.mail.Attachment({ fileName: filePath(file) }));
    session.wait(BETWEEN_FILES_MILLIS);
  }
  const count = poll(
    session,
    FILES_WITHIN_MILLIS,
    () => attempt(() => attachments.length),
    (attached) => attached === undefined || attached >= files.length,
  );
  session.wait(1000 + (count === undefined ? 500 * files.length : 0));
};

const begin = (session: Session, start: ComposeInput["start"]) => {
  if ("handle" in start) return { outgoing: session.mail.outgoingMessages.byId(start.handle), ...start };
  const knownDrafts = session.beforeActing(() => presentDrafts(session));
  // Only a visible message can be closed again.
  const outgoing = session.mail.OutgoingMessage({ ...start, visible: true });
  session.mail.outgoingMessages.push(outgoing);
  return { outgoing, knownDrafts };
};

export const run = entry(({ start, add, files = [], sender, again, limitMillis }: ComposeInput & Limited, session) => {
  const { outgoing, knownDrafts } = begin(session, start);
  try {
    if (add !== undefined) addRecipients(session, outgoing, add);
    if (files.length > 0) attach(session, outgoing, files);
    if (again?.pauseMillis) session.wait(again.pauseMillis);
    if (again?.text) session.mail.make({ new: "paragraph", withData: again.text, at: outgoing.content });
    // Last, or the first saved copy has no recipients.
    const problem = sender === undefined ? undefined : setSender(session, outgoing, sender);
    if (problem !== undefined) {
      release(outgoing, "no");
      return { _tag: "WrongSender", problem } as const;
    }
    const held = { handle: outgoing.id(), ...heldIn(outgoing) };
    const earlier = draftIds(session);
    outgoing.save();
    const awaited = { handle: held.handle, subject: held.subject, known: knownDrafts, earlier, waitedMillis: 0 };
    return { _tag: "Saved", held, knownDrafts, ...awaitSave(session, awaited, limitMillis) } as const;
  } catch (error) {
    session.checkDeadline();
    attempt(() => release(outgoing, "no"));
    throw error;
  }
});
