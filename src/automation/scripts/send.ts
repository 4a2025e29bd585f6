/** Sends a prepared message, once, if it is still what was checked. The only script that can send. */
import { subjectKey } from "../../domain/Subject.ts";
import { type Checked, draftOrSuccessors } from "./composing/Drafts.ts";
import { type Expected, reopen } from "./composing/OutgoingMessage.ts";
import type { JxaMailbox } from "./lib/Jxa.ts";
import { poll } from "./lib/Polling.ts";
import type { Limited } from "./lib/Protocol.ts";
import { entry, type Session } from "./lib/Session.ts";
import { identify, list } from "./lib/Table.ts";

export interface SendInput extends Limited {
  readonly expected: Expected;
  readonly draft: Checked;
}

/** Every message passes through the Outbox, which takes a second or two. */
const ENTERS_OUTBOX_MILLIS = 1000;
const LEAVES_OUTBOX_MILLIS = 5000;
const SHOWS_WITHIN_MILLIS = 10_000;

const watchSend = (session: Session, { expected, draft, limitMillis }: SendInput) => {
  const within = (millis: number) => Math.max(0, Math.min(millis, limitMillis - session.elapsedMillis()));
  // Ids only grow, so whatever the send has stored comes after the draft.
  const isIn = ({ messages }: JxaMailbox) => {
    const listed = list(session, messages);
    const later = [...listed.ids].filter((id) => id > draft.number);
    return identify(session, listed, later).some(({ subject }) => subjectKey(subject) === subjectKey(expected.subject));
  };
  let wasQueued = false;
  const look = () => {
    const queued = isIn(session.mail.outbox);
    wasQueued ||= queued;
    const draftLeft = draftOrSuccessors(session, draft).length > 0;
    // Sent can be large and late, so it is asked last.
    return { queued, draftLeft, showed: wasQueued || !draftLeft || isIn(session.mail.sentMailbox) };
  };
  wasQueued = isIn(session.mail.outbox);
  session.wait(within(ENTERS_OUTBOX_MILLIS));
  const seen = poll(session, within(SHOWS_WITHIN_MILLIS), look, ({ showed }) => showed);
  return seen.queued ? poll(session, within(LEAVES_OUTBOX_MILLIS), look, ({ queued }) => !queued) : seen;
};

export const run = entry((input: SendInput, session) => {
  const outgoing = session.beforeActing(() => reopen(session, input.expected));
  if (typeof outgoing === "string") return { _tag: "NotSent", reason: outgoing } as const;
  // Mail would ask about it in a dialog, and block until somebody answers.
  if (input.expected.subject.trim() === "") return { _tag: "NotSent", reason: "no-subject" } as const;
  session.beforeActing(session.checkDeadline);
  if (!outgoing.send()) throw new Error("Mail answered that it did not take the message.");
  try {
    return { _tag: "Taken", afterwards: watchSend(session, input) } as const;
  } catch {
    // Mail has taken the message, and no later error may hide that. The caller reports the null.
    return { _tag: "Taken", afterwards: null } as const;
  }
});
