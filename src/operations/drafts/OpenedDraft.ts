/** A saved draft as it stands now, described as the outgoing message that it would be. */
import * as Effect from "effect/Effect";
import * as Equal from "effect/Equal";
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { filesFrom } from "../../bridge/routes/Revising.ts";
import { type Composition, type Envelope, recipientsOf } from "../../domain/Changes.ts";
import { ownFiles } from "../../domain/Content.ts";
import { describeCause, MailUnavailable } from "../../domain/Errors.ts";
import type { Gate } from "../Gate.ts";
import { departureOfDraft } from "../sending/FromAddress.ts";
import type { Outgoing } from "../sending/Outgoing.ts";
import { membersOf } from "../sending/Reply.ts";
import { wholeTextOf } from "./DraftAsShown.ts";
import { findDraft } from "./DraftIds.ts";
import { contentDigest, copyOf, envelopeOf } from "./DraftMarks.ts";
import { findOrigin, recordedOrigin } from "./DraftOrigin.ts";

export const openSaved = Effect.fnUntraced(function* (gate: Gate, id: string) {
  const draft = yield* findDraft(id);
  const origin = yield* findOrigin(draft);
  const { account } = draft.message.mailbox;
  const sender = yield* gate.senderFor(account);
  const open = yield* sender.openDraft(draft.message, origin);
  const envelope = envelopeOf({ message: draft.message, headers: open.content.headers });
  return { draft, origin, open, envelope, departure: yield* departureOfDraft(sender, account, envelope.from) };
});

export type Opened = Effect.Success<ReturnType<typeof openSaved>>;

/** A reply or forward whose original is gone counts as new mail, which no policy treats more leniently. */
export const asOutgoing = (opened: Opened, envelope: Envelope, tool: string) => {
  const { draft, origin, open, departure } = opened;
  const written = { ...recipientsOf(envelope), sender: departure.identity, body: open.text, files: [] };
  const original = origin?.original;
  const composition: Composition =
    original === undefined
      ? { ...written, _tag: "New", subject: envelope.subject }
      : origin?._tag === "Reply"
        ? { ...written, _tag: "Reply", original, replyAll: false }
        : { ...written, _tag: "Forward", original };
  return {
    ...departure,
    tool,
    composition,
    text: open.text,
    files: [],
    allowDuplicate: false,
    draft: {
      id: draft.id,
      subject: envelope.subject,
      origin: recordedOrigin(draft),
      saved: { copy: open.content.headers.messageId ?? copyOf(draft), digest: contentDigest(open.content) },
      files: open.files,
    },
  } satisfies Outgoing;
};

const hashOf = (path: string) =>
  Effect.tryPromise({
    try: async () =>
      createHash("sha256")
        .update(await readFile(path))
        .digest("hex"),
    catch: (cause) =>
      new MailUnavailable({ message: `A file of the draft could not be read: ${describeCause(cause)}`, cause }),
  });

/** The files that the writer attached, as against those of a forwarded message. */
const attachedFiles = Effect.fnUntraced(function* ({ draft, origin, open }: Opened) {
  const bridge = yield* MailBridge;
  const original = origin?._tag === "Forward" ? origin.original : undefined;
  const forwarded = original ? filesFrom(ownFiles(yield* bridge.read(original)), open.files) : [];
  return yield* Effect.forEach(
    open.files.filter((file) => !forwarded.includes(file)),
    (file) =>
      (open.stageFile?.(file) ?? bridge.stageAttachment(draft.message, file)).pipe(
        Effect.flatMap(hashOf),
        Effect.map((sha256) => ({ name: file.name, sizeBytes: file.sizeBytes, sha256 })),
        Effect.scoped,
      ),
  );
});

/** Adds what the policy and the duplicate guard need, and an update does not. */
export const readyToJudge = Effect.fnUntraced(function* (opened: Opened, outgoing: ReturnType<typeof asOutgoing>) {
  const bridge = yield* MailBridge;
  const { composition, draft, own } = outgoing;
  const selected = bridge.signature && (yield* bridge.signature(opened.draft.message.mailbox.account));
  const thread =
    composition._tag === "Reply" ? yield* bridge.thread(composition.original, { forActing: true }) : undefined;
  return {
    ...outgoing,
    draft: { ...draft, signature: selected?.signature?.text, wholeText: yield* wholeTextOf(opened) },
    files: yield* attachedFiles(opened),
    thread: thread && { named: undefined, members: membersOf(thread, own) },
  } satisfies Outgoing;
});

const wording = ({ open, envelope }: Opened) => [envelope, open.text, contentDigest(open.content)];

/** Whether a draft, opened again, is still the one that was judged. A file can change and keep its name. */
export const isStillAsJudged = Effect.fnUntraced(function* (now: Opened, before: Opened, { files }: Outgoing) {
  const hashes = (list: Outgoing["files"]) => list.map(({ sha256 }) => sha256);
  return Equal.equals([wording(now), hashes(yield* attachedFiles(now))], [wording(before), hashes(files)]);
});
