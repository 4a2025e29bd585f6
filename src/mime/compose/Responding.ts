/** What a reply or forward takes from its original, as a mail client chooses it: recipients, subject and thread. */
import { type Address, addressKey } from "../../domain/Address.ts";
import { distinctRecipients, type Recipients } from "../../domain/Changes.ts";
import type { MessageHeaders } from "../../domain/Content.ts";
import type { Threading } from "./Letter.ts";

/** `own` holds the keys of the user's addresses. `added` comes on top. */
export const replyRecipients = (
  original: MessageHeaders,
  replyAll: boolean,
  own: ReadonlySet<string>,
  added: Recipients,
): Recipients => {
  const reachable = (people: ReadonlyArray<Address>) => people.filter(({ address }) => address.includes("@"));
  const isOwn = ({ address }: Address) => own.has(addressKey(address));
  const others = (people: ReadonlyArray<Address>) => reachable(people).filter((person) => !isOwn(person));
  const { from, replyTo, to, cc } = original;
  // An answer to the user's own mail goes where that went. Only a note to oneself is answered to oneself.
  const choices = from.some(isOwn)
    ? [others(to), others(replyTo), others(cc), reachable(from)]
    : [others(replyTo), reachable(from)];
  return distinctRecipients({
    to: [...(choices.find((people) => people.length > 0) ?? []), ...added.to],
    cc: [...(replyAll ? others([...to, ...cc]) : []), ...added.cc],
    bcc: added.bcc,
  });
};

export const replySubject = (subject: string): string =>
  `Re: ${subject.replace(/^(?:\s*(?:re|aw|回[复覆]|答[复覆])\s*[:：])+/i, "").trim()}`.trimEnd();

export const forwardSubject = (subject: string): string =>
  `Fwd: ${subject.replace(/^(?:\s*(?:fwd?|wg|转发|轉[發寄])\s*[:：])+/i, "").trim()}`.trimEnd();

const MOST_REFERENCES = 20;

const isWritable = (id: string | undefined): id is string => id !== undefined && /^[!-;=?-~]{1,900}$/.test(id);

/** A long thread keeps its first id and its latest. */
export const writableThreading = ({ inReplyTo, references }: Threading): Threading => {
  const [first, ...later] = new Set(references.filter(isWritable));
  return {
    inReplyTo: isWritable(inReplyTo) ? inReplyTo : undefined,
    references: first === undefined ? [] : [first, ...later.slice(1 - MOST_REFERENCES)],
  };
};

export const replyThreading = ({ messageId, inReplyTo, references }: MessageHeaders): Threading =>
  writableThreading({
    inReplyTo: messageId,
    references: [references.length > 0 ? references : (inReplyTo ?? []), messageId ?? []].flat(),
  });
