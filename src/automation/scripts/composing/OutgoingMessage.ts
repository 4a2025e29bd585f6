/** An outgoing message: what Mail holds in it, whether it is still the expected one, and how to let go of it. */
import type { Recipients } from "../../../domain/Changes.ts";
import { subjectKey } from "../../../domain/Subject.ts";
import { wholeColumn } from "../lib/Columns.ts";
import type { JxaAddressed, JxaOutgoing, JxaRecipients } from "../lib/Jxa.ts";
import { ErrorNumber } from "../lib/Protocol.ts";
import { attempt, failure, ifExists, type Session } from "../lib/Session.ts";

export interface Held extends Recipients {
  /** The bare address, or empty when Mail does not say. */
  readonly sender: string;
  readonly subject: string;
}

/** Mail's ids start again when it restarts, and sent messages linger, so an id alone names nothing. */
export interface Expected extends Held {
  readonly handle: number;
}

export type Difference = "sender" | "recipients" | "subject";

/** The address in `Name <address>`, in lower case. Mail does not always quote the name, so this is no parser. */
export const bareAddress = (text: string | null): string =>
  (/<([^<>]*)>\s*$/.exec(text ?? "")?.[1] ?? text ?? "").trim().toLowerCase();

const people = (recipients: JxaRecipients) => {
  const addresses = wholeColumn(recipients, () => recipients.address());
  const names = addresses.length > 0 ? attempt(() => recipients.name()) : undefined;
  return addresses.map((address, index) => ({ name: names?.[index] ?? "", address: address ?? "" }));
};

export const recipientsOf = (message: JxaAddressed): Recipients => ({
  to: people(message.toRecipients),
  cc: people(message.ccRecipients),
  bcc: people(message.bccRecipients),
});

export const heldIn = (outgoing: JxaOutgoing): Held => ({
  sender: bareAddress(outgoing.sender()),
  subject: outgoing.subject() ?? "",
  ...recipientsOf(outgoing),
});

export const recipientsKey = ({ to, cc, bcc }: Recipients): string =>
  JSON.stringify([to, cc, bcc].map((list) => list.map(({ address }) => bareAddress(address)).sort()));

/** Mail lists only the messages that scripts have made, and may go on listing those that are sent or closed. */
export const openHandles = ({ mail: { outgoingMessages } }: Session): ReadonlyArray<number> =>
  wholeColumn(outgoingMessages, () => outgoingMessages.id());

/** What is pushed can come to stand for another open message, so the new one is found by its id. */
export const create = (session: Session, subject: string, content: string) => {
  const { outgoingMessages } = session.mail;
  const before = session.beforeActing(() => openHandles(session));
  // Only a visible message can be closed again.
  const pushed = session.mail.OutgoingMessage({ subject, content, visible: true });
  outgoingMessages.push(pushed);
  const [made, rival] = openHandles(session)
    .filter((handle) => !before.includes(handle))
    .map((handle) => outgoingMessages.byId(handle))
    .filter((outgoing) => subjectKey(outgoing.subject() ?? "") === subjectKey(subject));
  if (made !== undefined && rival === undefined) {
    return {
      outgoing: made,
      boundOther: before.length > 0 && before.includes(attempt(() => pushed.id()) ?? Number.NaN),
    };
  }
  throw failure(ErrorNumber.scriptError, "Mail did not show which open message is the new one, so none was touched.");
};

/** The outgoing message, or why there is none. It does not launch Mail: a new Mail has none. */
export const reopen = (session: Session, expected: Expected): JxaOutgoing | Difference | "gone" => {
  if (!session.mail.running()) return "gone";
  const outgoing = session.mail.outgoingMessages.byId(expected.handle);
  const held = ifExists(() => heldIn(outgoing));
  if (held === undefined) return "gone";
  if (subjectKey(held.subject) !== subjectKey(expected.subject)) return "subject";
  if (recipientsKey(held) !== recipientsKey(expected)) return "recipients";
  return held.sender === "" || held.sender === bareAddress(expected.sender) ? outgoing : "sender";
};

export const show = (outgoing: JxaOutgoing): void => {
  if (!outgoing.visible()) outgoing.visible = true;
};

/** A message without a window survives being closed, and goes on saving itself until Mail quits. */
export const release = (outgoing: JxaOutgoing, saving: "yes" | "no"): void => {
  show(outgoing);
  outgoing.close({ saving });
};
