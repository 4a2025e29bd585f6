/** Makes a message or takes up one that was started, fills it in, saves it and gives the saved copy. It cannot send. */
import type { Recipients } from "../../domain/Changes.ts";
import { awaitSave } from "./composing/AwaitedSave.ts";
import { type KnownDraft, namesakesOf, presentDrafts, SETTLE_MILLIS } from "./composing/Drafts.ts";
import { address, attach } from "./composing/Filling.ts";
import { create, type Expected, heldIn, release, reopen, show } from "./composing/OutgoingMessage.ts";
import { setSender } from "./composing/Sender.ts";
import type { Limited } from "./lib/Protocol.ts";
import { attempt, entry, type Session } from "./lib/Session.ts";

type Start =
  | { readonly subject: string; readonly content: string }
  /** A reply or forward that the AppleScript has just started. */
  | { readonly handle: number; readonly known: ReadonlyArray<KnownDraft> }
  /** A message that has been saved before. */
  | { readonly expected: Expected; readonly known: ReadonlyArray<KnownDraft> };

/** The steps are taken in the order of these fields. */
export interface ComposeInput {
  readonly start: Start;
  readonly show?: boolean;
  readonly subject?: string | undefined;
  readonly recipients?: { readonly wanted: Recipients; readonly only: boolean };
  readonly files?: { readonly paths: ReadonlyArray<string>; readonly hasText: boolean };
  readonly pauseMillis?: number;
  /** Text to put in. It stays on some Macs where text that is assigned to a reply does not. */
  readonly paragraph?: string;
  /** `Full Name <address>`. It comes last, or the first saved copy has no recipients. */
  readonly sender?: string | undefined;
}

interface Begun {
  readonly outgoing: ReturnType<typeof reopen>;
  readonly known: ReadonlyArray<KnownDraft>;
  readonly boundOther?: boolean;
}

const begin = (session: Session, start: Start): Begun => {
  if ("handle" in start) return { outgoing: session.mail.outgoingMessages.byId(start.handle), known: start.known };
  if ("expected" in start) {
    return { outgoing: session.beforeActing(() => reopen(session, start.expected)), known: start.known };
  }
  const known = session.beforeActing(() => presentDrafts(session));
  return { ...create(session, start.subject, start.content), known };
};

export const run = entry((input: ComposeInput & Limited, session) => {
  const { subject, recipients, files, pauseMillis, paragraph, sender } = input;
  const { outgoing, known, boundOther = false } = begin(session, input.start);
  if (typeof outgoing === "string") return { _tag: "Differs", reason: outgoing } as const;
  try {
    if (input.show) {
      show(outgoing);
      session.wait(SETTLE_MILLIS);
    }
    if (subject !== undefined && outgoing.subject() !== subject) outgoing.subject = subject;
    if (recipients !== undefined) address(session, outgoing, recipients.wanted, recipients.only);
    if (files !== undefined && files.paths.length > 0) attach(session, outgoing, files.paths, files.hasText);
    if (pauseMillis) session.wait(pauseMillis);
    if (paragraph) session.mail.make({ new: "paragraph", withData: paragraph, at: outgoing.content });
    const problem = sender === undefined ? undefined : setSender(session, outgoing, sender);
    if (problem !== undefined) {
      release(outgoing, "no");
      return { _tag: "WrongSender", problem } as const;
    }
    const held = { handle: outgoing.id(), ...heldIn(outgoing) };
    const earlier = namesakesOf(session, held.subject).map(({ draft }) => draft);
    outgoing.save();
    const awaited = { handle: held.handle, subject: held.subject, known, earlier, waitedMillis: 0 };
    const shown = awaitSave(session, { ...awaited, mayBeUnchanged: input.show === true }, input.limitMillis);
    return { _tag: "Saved", held, known, boundOther, ...shown } as const;
  } catch (error) {
    session.checkDeadline();
    attempt(() => release(outgoing, "no"));
    throw error;
  }
});
