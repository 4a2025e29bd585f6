/** Compares the message that a route has staged with the one that was asked for. */
import { addressKey, keysOf } from "../../domain/Address.ts";
import { type Envelope, everyone, RECIPIENT_FIELDS, recipientsOf } from "../../domain/Changes.ts";
import { ComposeMismatch } from "../../domain/Errors.ts";
import { subjectKey } from "../../domain/Subject.ts";
import type { Outgoing } from "./Outgoing.ts";

/** The route chooses a reply's recipients from those whom the original names, and one of them may also be added. */
const replyRecipientsMatch = ({ composition, thread, own }: Outgoing, staged: Envelope): boolean => {
  const added = recipientsOf(composition);
  const [addedKeys, shown, all] = [
    keysOf(everyone(added)),
    keysOf([...staged.to, ...staged.cc]),
    keysOf(everyone(staged)),
  ];
  const isNamed = (key: string) => thread?.named?.has(key) ?? true;
  return (
    shown.length > 0 &&
    keysOf([...added.to, ...added.cc]).every((key) => shown.includes(key)) &&
    keysOf(added.bcc).every((key) => all.includes(key) && (isNamed(key) || own.has(key) || !shown.includes(key))) &&
    all.every((key) => own.has(key) || addedKeys.includes(key) || isNamed(key))
  );
};

/** A web form's mail comes from the user's own address, and must not be answered as a note to oneself. */
const reachesOnlyUser = ({ composition, draft, thread, own }: Outgoing, staged: Envelope): boolean =>
  composition._tag === "Reply" &&
  draft === undefined &&
  keysOf(everyone(staged)).every((key) => own.has(key)) &&
  thread?.replyTo?.some((key) => !own.has(key)) === true;

const recipientsMatch = (outgoing: Outgoing, staged: Envelope): boolean => {
  const { composition, draft, own } = outgoing;
  // A saved draft names all its recipients, whatever it is.
  if (composition._tag === "Reply" && draft === undefined) return replyRecipientsMatch(outgoing, staged);
  return RECIPIENT_FIELDS.every((field) => {
    const [wanted, found] = [keysOf(composition[field] ?? []), keysOf(staged[field])];
    // Mail can be set to copy the user on everything, in Cc or Bcc.
    const isExpected = (key: string) => wanted.includes(key) || (field !== "to" && own.has(key));
    return wanted.every((key) => found.includes(key)) && found.every(isExpected);
  });
};

const subjectMatches = ({ composition, draft }: Outgoing, staged: string): boolean => {
  const fixed = draft ?? composition;
  if ("subject" in fixed) return subjectKey(staged) === subjectKey(fixed.subject);
  // Mail adds a prefix in its own language and may drop older ones, so only what follows them must remain.
  return subjectKey(staged).includes(subjectKey(fixed.original.subject.replace(/^.*[:：]/s, "")));
};

/** The message names no address that Mail came up with, since it could belong to a hidden account. */
export const mismatchOf = (outgoing: Outgoing, staged: Envelope): ComposeMismatch | undefined => {
  const differs = (field: ComposeMismatch["field"], what: string) =>
    new ComposeMismatch({ field, message: `The message came out with ${what}. Nothing was sent.` });
  const from = addressKey(staged.from.address);
  const { identity, own } = outgoing;
  if (identity === undefined ? !own.has(from) : from !== addressKey(identity.address)) {
    return differs("sender", `another sender than ${identity?.address ?? "one of the user's addresses"}`);
  }
  if (!recipientsMatch(outgoing, staged)) return differs("recipients", "other recipients than were asked for");
  if (reachesOnlyUser(outgoing, staged)) {
    const message =
      "The reply came out addressed to the user alone, though the original has a Reply-To. Nothing was sent. Pass that address as to, or write new mail.";
    return new ComposeMismatch({ field: "recipients", message });
  }
  return subjectMatches(outgoing, staged.subject)
    ? undefined
    : differs("subject", "another subject than was asked for");
};
