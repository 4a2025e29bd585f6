/** Sends a prepared message, once, if it is still what was checked. The only script that can send. */
import { subjectKey } from "../../domain/Subject.ts";
import { isAmong, namesakesOf, type Save } from "./composing/Drafts.ts";
import { type Expected, reopen } from "./composing/OutgoingMessage.ts";
import type { JxaMailbox } from "./lib/Jxa.ts";
import { poll } from "./lib/Polling.ts";
import type { Limited } from "./lib/Protocol.ts";
import { attempt, entry, type Session } from "./lib/Session.ts";
import { identify, list } from "./lib/Table.ts";

export interface SendInput extends Limited {
  readonly expected: Expected;
  readonly own: Save;
  readonly others: ReadonlyArray<Save>;
}

/** Every message passes through the Outbox, which takes a second or two. */
const ENTERS_OUTBOX_MILLIS = 1000;
const LEAVES_OUTBOX_MILLIS = 5000;
const SHOWS_WITHIN_MILLIS = 10_000;

const watchSend = (session: Session, { expected: { subject }, own, others, limitMillis }: SendInput) => {
  const within = (millis: number) => Math.max(0, Math.min(millis, limitMillis - session.elapsedMillis()));
  // Ids only grow, so whatever the send has stored comes after the draft.
  const storedIn = ({ messages }: JxaMailbox) => {
    const listed = list(session, messages);
    const later = [...listed.ids].filter((id) => id > own.number);
    return identify(session, listed, later).filter((stored) => subjectKey(stored.subject) === subjectKey(subject));
  };
  let wasQueued = storedIn(session.mail.outbox).length > 0;
  const look = () => {
    const queued = storedIn(session.mail.outbox);
    wasQueued ||= queued.length > 0;
    const left = namesakesOf(session, subject)
      .map(({ draft }) => draft)
      .filter((draft) => draft.number >= own.number && !isAmong(others, draft));
    // Sent can be large and late, so it is asked only when it has to be.
    const stored = left.length === 0 || queued.length > 0 ? queued : storedIn(session.mail.sentMailbox);
    // A server can hold the draft and the sent message as one, and deleting the one would delete the other.
    const isSeparate =
      stored.length > 0 &&
      !stored.some(({ number, headerId }) => left.some((one) => one.number === number || one.headerId === headerId));
    return {
      queued: queued.length > 0,
      showed: wasQueued || left.length === 0 || stored.length > 0,
      draft: left.length === 0 ? "gone" : isSeparate ? "removable" : "left",
    } as const;
  };
  session.wait(within(ENTERS_OUTBOX_MILLIS));
  const seen = poll(session, within(SHOWS_WITHIN_MILLIS), look, ({ showed }) => showed);
  return seen.queued ? poll(session, within(LEAVES_OUTBOX_MILLIS), look, ({ queued }) => !queued) : seen;
};

export const run = entry((input: SendInput, session) => {
  const outgoing = session.beforeActing(() => reopen(session, input.expected));
  if (typeof outgoing === "string") return { _tag: "NotSent", reason: outgoing } as const;
  // Mail would ask about it in a dialog, and block until somebody answers.
  if (input.expected.subject.trim() === "") return { _tag: "NotSent", reason: "no-subject" } as const;
  const wasHidden = session.beforeActing(() => !outgoing.visible());
  session.beforeActing(session.checkDeadline);
  if (!outgoing.send()) throw new Error("Mail answered that it did not take the message.");
  try {
    // A hidden message saves itself to Drafts after it is sent, unless this is the very next event.
    if (wasHidden) attempt(() => outgoing.close({ saving: "no" }));
    return { _tag: "Taken", afterwards: watchSend(session, input) } as const;
  } catch {
    // Mail has taken the message, and no later error may hide that. The caller reports the null.
    return { _tag: "Taken", afterwards: null } as const;
  }
});
