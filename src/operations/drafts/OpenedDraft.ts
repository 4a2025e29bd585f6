/** A saved draft as it stands now, described as the outgoing message that it would be. */
import * as Effect from "effect/Effect";
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { type Composition, type Envelope, recipientsOf } from "../../domain/Changes.ts";
import { ownFiles } from "../../domain/Content.ts";
import { describeCause, MailUnavailable } from "../../domain/Errors.ts";
import type { Gate } from "../Gate.ts";
import { departureOfDraft } from "../sending/FromAddress.ts";
import type { Outgoing } from "../sending/Outgoing.ts";
import { membersOf } from "../sending/Reply.ts";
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

const wording = ({ open, envelope }: Opened) =>
  JSON.stringify([envelope, open.text, open.files.map(({ name }) => name), contentDigest(open.content)]);

export const isSameDraft = (a: Opened, b: Opened): boolean => wording(a) === wording(b);

/** A reply or forward whose original is gone counts as new mail, which no policy treats more leniently. */
export const asOutgoing = (opened: Opened, envelope: Envelope, tool: string): Outgoing => {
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
    },
  };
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

/** Adds what only a send needs: the files that the writer attached, and who is in a reply's thread. */
export const withFilesAndThread = Effect.fnUntraced(function* ({ draft, open }: Opened, outgoing: Outgoing) {
  const bridge = yield* MailBridge;
  const { composition, own } = outgoing;
  const forwarded = composition._tag === "Forward" ? ownFiles(yield* bridge.read(composition.original)) : [];
  const files = yield* Effect.forEach(
    open.files.filter(({ name }) => !forwarded.some((file) => file.name === name)),
    (file) =>
      (open.stageFile?.(file) ?? bridge.stageAttachment(draft.message, file)).pipe(
        Effect.flatMap(hashOf),
        Effect.map((sha256) => ({ name: file.name, sizeBytes: file.sizeBytes, sha256 })),
        Effect.scoped,
      ),
  );
  const thread =
    composition._tag === "Reply" ? yield* bridge.thread(composition.original, { forActing: true }) : undefined;
  return {
    ...outgoing,
    files,
    thread: thread && { named: undefined, members: membersOf(thread, own) },
  } satisfies Outgoing;
});
