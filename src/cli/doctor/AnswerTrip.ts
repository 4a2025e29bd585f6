/** Saves a reply to and a forward of the trip's own message in Trash, checks them and removes them. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { MessageContent } from "../../domain/Content.ts";
import type { Sighting } from "../../domain/Sightings.ts";
import { openSaved } from "../../operations/drafts/OpenedDraft.ts";
import { openGate } from "../../operations/Gate.ts";
import { mailForwardMessage } from "../../tools/catalog/MailForwardMessage.ts";
import { mailReplyMessage } from "../../tools/catalog/MailReplyMessage.ts";
import { mailUpdateDraft } from "../../tools/catalog/MailUpdateDraft.ts";
import { type Check, failedWith } from "./Check.ts";
import { expect, FILE, idIn, listedIn, step, TEXT, type Trip, watching } from "./Trip.ts";

const ANSWER = "This answer stands above the original.";

/** Gives what the draft held. */
const readAndRemove = Effect.fnUntraced(function* (id: string) {
  const gate = yield* openGate("draft");
  const work = Effect.flatMap(openSaved(gate, id), ({ open }) => Effect.as(open.remove, open.content));
  return yield* (yield* MailBridge).exclusively(work);
});

const quotesWithFile = ({ text, attachments }: MessageContent) =>
  text.includes(TEXT) && attachments.filter(({ name }) => name === FILE).length === 1;

const reply = Effect.fnUntraced(function* ({ shown }: Trip, message_id: string) {
  const seen = new Set<Sighting>();
  const { result } = yield* watching(
    mailReplyMessage.run({ message_id, body: ANSWER, draft: true, signature: false }),
    seen,
  ).pipe(
    Effect.tapErrorTag("ComposeMismatch", ({ field }) =>
      Effect.sync(() => field === "body" && seen.has("text dropped") && (shown.replyBodyIgnored = true)),
    ),
  );
  const ignoresText = seen.has("text dropped");
  shown.replyBodyIgnored = ignoresText ? "paragraph-works" : seen.has("text dropped on showing") && "replaced-later";

  // The file comes in a second step, since attaching can be what drops the text.
  const draft_id = result.draft_id ?? "";
  const updated = yield* watching(mailUpdateDraft.run({ draft_id, attachments: [FILE] })).pipe(
    Effect.tapError(() => Effect.ignore(readAndRemove(draft_id), { log: true })),
  );
  if (!ignoresText) shown.attachmentWipesReply = updated.seen.has("text dropped");
  if (updated.seen.has("draft removed by delete") || updated.seen.has("draft removed by mailbox"))
    shown.sourceLingers = updated.seen.has("removed draft lingered");
  const hasReturned = updated.seen.has("removed draft returned");
  // A Mac that saves every fresh draft again brings it back for that reason too.
  if (!hasReturned || shown.draftRenumbering === false || shown.draftRenumbering === "sync") {
    shown.discardedDraftReturns = hasReturned;
  }

  const content = yield* readAndRemove(draft_id);
  const bridge = yield* MailBridge;
  const { headers } = yield* bridge.read(yield* bridge.find(message_id));
  const isThreaded = headers.messageId !== undefined && content.headers.inReplyTo === headers.messageId;
  const isRight = content.text.includes(ANSWER) && quotesWithFile(content) && isThreaded;
  return expect("Reply", isRight, "after an update it has its text, quotation, file and threading");
});

const forward = Effect.fnUntraced(function* ({ address, shown }: Trip, message_id: string) {
  const { result, seen } = yield* watching(mailForwardMessage.run({ message_id, to: [address], draft: true }));
  shown.untouchedForward = seen.has("text dropped") ? "empty" : "full";
  return expect(
    "Forward",
    quotesWithFile(yield* readAndRemove(result.draft_id ?? "")),
    "it has the original and its file",
  );
});

export const answerTrip = Effect.fnUntraced(
  function* (trip: Trip) {
    const original = yield* idIn(trip, "trash");
    const checks: Array<Check> = [
      yield* step("Reply", reply(trip, original)),
      yield* step("Forward", forward(trip, original)),
    ];
    const left = yield* listedIn(trip, "drafts");
    return [...checks, expect("Remove them", left.length === 0, "no test draft is left in Drafts")];
  },
  Effect.catch((error) => Effect.succeed([failedWith("Reply and forward", error)])),
);
