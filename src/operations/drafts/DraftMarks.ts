/** What a draft is known by. Mail gives it a new number and a new Message-ID at every save, so neither lasts. */
import { createHash } from "node:crypto";
import type { ListedDraft } from "../../bridge/routes/Routes.ts";
import { addressKey, keysOf } from "../../domain/Address.ts";
import { type Envelope, everyone } from "../../domain/Changes.ts";
import { type MessageContent, type MessageHeaders, ownFiles } from "../../domain/Content.ts";
import type { MessageRef } from "../../domain/Mail.ts";
import { subjectKey } from "../../domain/Subject.ts";
import type { Marks } from "../../journal/DraftRecords.ts";

const digest = (text: string) => createHash("sha256").update(text).digest("base64url").slice(0, 22);

/** Mail quotes and wraps a text anew when it saves it, so only these count. */
const lettersOf = (text: string) => text.normalize("NFC").replace(/[^\p{L}\p{N}]/gu, "");

export const copyOfRef = ({ headerId, number }: MessageRef): string => headerId || `#${number}`;

export const copyOf = ({ message, headers }: ListedDraft): string => headers?.messageId ?? copyOfRef(message);

export const isCopy = (draft: ListedDraft, copy: string): boolean =>
  copyOf(draft) === copy || `#${draft.message.number}` === copy;

const composerOf = (headers: MessageHeaders | undefined): string | undefined =>
  headers?.inReplyTo === undefined && headers?.references.length === 0
    ? headers.all.find(({ name }) => name === "x-universally-unique-identifier")?.value
    : undefined;

export const envelopeOf = ({ message, headers }: ListedDraft): Envelope => {
  const { to, cc, subject } = headers ?? message;
  return { from: headers?.from[0] ?? message.sender, to, cc, bcc: headers?.bcc ?? [], subject };
};

export const marksOf = (copy: string, envelope: Envelope, text: string, headers: MessageHeaders | undefined): Marks => {
  const [letters, composer, inReplyTo] = [lettersOf(text), composerOf(headers), headers?.inReplyTo];
  return {
    copy,
    ...(composer !== undefined && { composer }),
    ...(inReplyTo !== undefined && { inReplyTo }),
    from: addressKey(envelope.from.address),
    recipients: keysOf(everyone(envelope)),
    subject: subjectKey(envelope.subject),
    opening: { length: letters.length, digest: digest(letters) },
    lookAlikes: [],
  };
};

/** Covers all that a person would see in a copy. */
export const contentDigest = (content: MessageContent): string => {
  const { to, cc, bcc, subject } = content.headers;
  const files = ownFiles(content).map(({ name }) => name);
  return digest(JSON.stringify([[to, cc, bcc].map(keysOf), subjectKey(subject), lettersOf(content.text), files]));
};

/** True of the very copy, and of a later save of the same composition. */
export const isCertainly = (marks: Marks, draft: ListedDraft): boolean =>
  isCopy(draft, marks.copy) || (marks.composer !== undefined && composerOf(draft.headers) === marks.composer);

/** True if `later` could be the same draft after the user's edits. */
export const couldBecome = (earlier: Marks, later: Marks): boolean =>
  earlier.from === later.from &&
  earlier.inReplyTo === later.inReplyTo &&
  (earlier.inReplyTo !== undefined || earlier.subject === later.subject) &&
  (earlier.recipients.length === 0 || earlier.recipients.some((key) => later.recipients.includes(key)));

export const looksLike = (marks: Marks, draft: ListedDraft): boolean =>
  couldBecome(marks, marksOf("", envelopeOf(draft), "", draft.headers));

/** True if the copy has the subject, the recipients and the words that were saved. */
export const isUnedited = ({ subject, recipients, opening }: Marks, { headers, text }: MessageContent): boolean => {
  const found = keysOf(everyone(headers));
  return (
    subjectKey(headers.subject) === subject &&
    recipients.every((key) => found.includes(key)) &&
    opening.length > 0 &&
    digest(lettersOf(text).slice(0, opening.length)) === opening.digest
  );
};
