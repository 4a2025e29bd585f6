/**
 * Digests by which a repeated send is recognised without keeping its body. They are stored, so their recipe is part of
 * the journal's format.
 */
import { createHash } from "node:crypto";
import { addressKey, keysOf } from "../../domain/Address.ts";
import { type Envelope, type Recipients, recipientsOf } from "../../domain/Changes.ts";
import type { Message } from "../../domain/Mail.ts";
import { subjectKey } from "../../domain/Subject.ts";
import type { Outgoing } from "./Outgoing.ts";

export interface SendKeys {
  /** Shared by sends with the same sender, recipients, subject, body and files. */
  readonly same: ReadonlyArray<string>;
  /** Shared by sends with the same recipients and subject, however they are worded. */
  readonly alike: ReadonlyArray<string>;
  /** Shared by sends of one saved draft. */
  readonly ofDraft: ReadonlyArray<string>;
}

const digest = (...parts: ReadonlyArray<unknown>) => createHash("sha256").update(JSON.stringify(parts)).digest("hex");

/** The recipients as a sorted set, without the copy that Mail can add for the user. */
export const audienceOf = ({ to, cc, bcc }: Recipients, own: ReadonlySet<string>): ReadonlyArray<string> =>
  [...new Set([...keysOf(to), ...keysOf([...cc, ...bcc]).filter((key) => !own.has(key))])].toSorted();

/** The same in every mailbox and for both readers, which a message's id is not. */
const identityOf = ({ sender, receivedAt, subject }: Message) => [
  addressKey(sender.address),
  receivedAt,
  subjectKey(subject),
];

const envelopeTopic = (recipients: Recipients, subject: string, own: ReadonlySet<string>) => [
  "envelope",
  audienceOf(recipients, own),
  subjectKey(subject),
];

/** What the call says of recipients and subject. For a reply that is only which message or thread it answers. */
const topicsAskedFor = ({ composition, thread, draft, own }: Outgoing): ReadonlyArray<ReadonlyArray<unknown>> => {
  if (draft !== undefined) return [envelopeTopic(recipientsOf(composition), draft.subject, own)];
  switch (composition._tag) {
    case "New":
      return [envelopeTopic(composition, composition.subject, own)];
    case "Forward":
      return [["forward", audienceOf(recipientsOf(composition), own), identityOf(composition.original)]];
    case "Reply":
      return [
        ["reply", composition.replyAll, identityOf(composition.original)],
        ...(thread?.chosen?.landmarks ?? []).map((landmark) => ["thread", composition.replyAll, identityOf(landmark)]),
      ];
  }
};

export const keysOfDraft = (id: string): SendKeys => ({ same: [], alike: [], ofDraft: [digest("draft", id)] });

/** The keys that the call alone gives, and with `staged` also those of what the route made of it. */
export const sendKeysOf = (outgoing: Outgoing, staged?: Envelope): SendKeys => {
  const { composition, identity, text, files, draft, own } = outgoing;
  // Whoever wrote a draft may have typed its signature.
  const wordings = draft?.signature ? [text, `${text} ${draft.signature}`] : [text];
  const contents = wordings.map((wording) => [
    wording.normalize("NFC").replace(/\s+/g, " ").trim(),
    files.map(({ sha256 }) => sha256).toSorted(),
    composition._tag === "Forward" ? identityOf(composition.original) : null,
  ]);
  const same = (topic: unknown, from: string) =>
    contents.map((content) => digest("same", topic, addressKey(from), content));
  const asked = topicsAskedFor(outgoing);
  // A reply to more people is another message, but no safer a retry when the outcome of the first is in doubt.
  const added = composition._tag === "Reply" && draft === undefined ? audienceOf(recipientsOf(composition), own) : [];
  const real = staged && envelopeTopic(staged, staged.subject, own);
  return {
    same: [
      ...asked.flatMap((topic) => same([...topic, ...added], identity?.address ?? "")),
      ...(staged ? same(real, staged.from.address) : []),
    ],
    alike: [...asked, ...(real ? [real] : [])].map((topic) => digest("alike", topic)),
    ofDraft: draft === undefined ? [] : keysOfDraft(draft.id).ofDraft,
  };
};
