/** Makes a saved draft again with a revision, through a bridge that writes only plain text. It refuses to lose a part. */
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { type Address, addressKey, keysOf } from "../../../domain/Address.ts";
import { type Composition, RECIPIENT_FIELDS, type Recipients, type Revision } from "../../../domain/Changes.ts";
import { type AttachmentInfo, type MessageContent, ownFiles } from "../../../domain/Content.ts";
import { type Account, accountWithId, type Message } from "../../../domain/Mail.ts";
import { subjectKey } from "../../../domain/Subject.ts";
import { quotable } from "../../../mime/compose/Original.ts";
import { signed } from "../../../mime/compose/Quoting.ts";
import type { MailBridgeShape } from "../../MailBridge.ts";
import type { Permit } from "../../Permit.ts";
import type { Asked } from "../Compositions.ts";
import { refusal, takenFromOriginal } from "../Revising.ts";
import type { DraftOrigin, OpenDraft, StageError } from "../Routes.ts";
import { stagedIn } from "./BridgeStaging.ts";
import { NO_FORMATTING } from "./composing/Replying.ts";
import { squashed } from "./composing/SavedCheck.ts";
import type { Part, PlainDraft } from "../../../mime/compose/PlainDraft.ts";
import { NOTHING, plainBody, type PlainText } from "./PlainBody.ts";

export interface SavedDraft {
  readonly account: Account;
  readonly origin: DraftOrigin | undefined;
  readonly content: MessageContent;
  readonly parts: PlainDraft;
  /** The account's, and the writer's words without it if they end in it. */
  readonly signature: PlainText;
  readonly unsigned: string | undefined;
  readonly stageFile: NonNullable<OpenDraft["stageFile"]>;
}

const cannot = (why: string) => refusal("Mail cannot make this draft again", why);

/** Headers that a user can set in Mail's window and no script can. */
const SET_BY_HAND = /^(?:reply-to|x-priority|disposition-notification-to)$/;

const lossIn = ({ content, origin, parts }: SavedDraft, { body, files, signature }: Revision) => {
  const { words, answers, damage } = parts;
  const header = content.headers.all.find(({ name }) => SET_BY_HAND.test(name));
  if (damage !== undefined) return `it was not read whole (${damage})`;
  if (header !== undefined) return `a script cannot set its ${header.name} header`;
  if (words.hasFormatting && body === undefined) return "its formatting would be lost";
  if (words.hasPictures && (body === undefined || files === undefined)) return "the pictures in its text would be lost";
  if (answers !== "" && (body ?? signature) !== undefined)
    return "it has text between or below the lines of the quoted original";
  if (
    origin?._tag === "Reply"
      ? origin.original === undefined
      : origin === undefined && content.headers.inReplyTo !== undefined
  ) {
    return "the message that it answers cannot be found, so it would leave its thread";
  }
  return undefined;
};

const revisedWords = ({ signature, unsigned }: SavedDraft, words: string, revision: Revision) => {
  const { body, format } = revision;
  if (body === undefined && format !== "markdown" && revision.signature === undefined) {
    return Effect.succeed<PlainText>({ text: words, notes: [] });
  }
  const signs = revision.signature ?? unsigned !== undefined;
  return plainBody(body ?? unsigned ?? words, format, signs ? signature : NOTHING);
};

/** Mail adds its automatic copy to the user anew each time. */
const once = (people: ReadonlyArray<Address>) => [
  ...new Map(people.map((one) => [addressKey(one.address), one])).values(),
];

const sameNames = (...lists: ReadonlyArray<ReadonlyArray<AttachmentInfo>>) =>
  new Set(
    lists.map((files) =>
      files
        .map(({ name }) => name)
        .toSorted()
        .join("/"),
    ),
  ).size === 1;

/** A bridge that does not heed `restated` quotes the original anew, which is right only if all of it was quoted. */
const quotesAllOf = Effect.fnUntraced(function* (bridge: MailBridgeShape, quotation: string, original: Message) {
  const content = yield* bridge.read(original);
  return [content.text, (yield* quotable(content)).text].some((text) => squashed(quotation).endsWith(squashed(text)));
});

const compositionOf = Effect.fnUntraced(function* (
  bridge: MailBridgeShape,
  { origin, content, stageFile }: SavedDraft,
  quotation: Part,
  written: Omit<Asked<"New">, "_tag" | "files">,
  revision: Revision,
): Effect.fn.Return<Composition, StageError, Scope.Scope> {
  const { sender, body, ...envelope } = written;
  const restated = { ...envelope, quotation: quotation.text };
  const heedsRestated = bridge.holdDraft !== undefined;
  const [original, own] = [origin?.original, ownFiles(content)];

  // The original is what a forward is for. Only Mail's own forward, with nothing written into it, keeps its looks.
  if (origin?._tag === "Forward" && (quotation.hasFormatting || quotation.hasPictures)) {
    const isBare = body === "" && revision.files === undefined && original !== undefined && heedsRestated;
    if (isBare && sameNames(own, ownFiles(yield* bridge.read(original)))) {
      return { _tag: "Forward", original, sender, body, files: [], to: envelope.to, restated };
    }
    if (revision.body === undefined) return yield* cannot("the formatting of the forwarded message would be lost");
  }
  if (quotation.hasPictures) return yield* cannot("the pictures in its quoted original would be lost");

  const kept = revision.files === undefined ? own : yield* takenFromOriginal(bridge, origin, own);
  const files = [...(yield* Effect.forEach(kept, stageFile)), ...(revision.files ?? [])];
  if (origin?._tag !== "Reply" || original === undefined) {
    return { _tag: "New", ...written, body: signed(body, quotation.text), files };
  }
  if (!heedsRestated && !(yield* quotesAllOf(bridge, quotation.text, original))) {
    return yield* cannot("the changes to its quoted original would be lost");
  }
  const { cc, bcc } = envelope;
  return { _tag: "Reply", original, replyAll: false, sender, body, files, cc, bcc, restated };
});

export const restage = Effect.fnUntraced(function* (
  bridge: MailBridgeShape,
  permit: Permit,
  saved: SavedDraft,
  revision: Revision,
) {
  const {
    parts,
    content: { headers },
  } = saved;
  const loss = lossIn(saved, revision);
  if (loss !== undefined) return yield* cannot(loss);

  // Mail is the authority on the name in From.
  const { accounts } = yield* bridge.directoryFromMail;
  const account = accountWithId(accounts, saved.account.id) ?? saved.account;
  const [from] = headers.from;
  const words = yield* revisedWords(saved, parts.words.text, revision);
  const written = {
    sender: from && { account, address: from.address },
    to: revision.to ?? once(headers.to),
    cc: revision.cc ?? once(headers.cc),
    bcc: revision.bcc ?? once(headers.bcc),
    subject: revision.subject ?? headers.subject,
    body: words.text,
  };
  const composition = yield* compositionOf(bridge, saved, parts.quotation, written, revision);
  const prepared = yield* bridge.prepare(permit, composition);

  const user = addressKey(prepared.from.address);
  const isAsWritten = (field: keyof Recipients) => {
    const [wanted, found] = [keysOf(written[field]), keysOf(prepared[field])];
    return wanted.every((key) => found.includes(key)) && found.every((key) => wanted.includes(key) || key === user);
  };
  if (!RECIPIENT_FIELDS.every(isAsWritten) || subjectKey(prepared.subject) !== subjectKey(written.subject)) {
    yield* bridge.discard(permit, prepared);
    return yield* cannot("it would get other recipients or another subject");
  }
  const flattened = parts.quotation.hasFormatting && composition._tag !== "Forward" ? [NO_FORMATTING] : [];
  return stagedIn(bridge, permit, prepared, [...words.notes, ...flattened]);
});
