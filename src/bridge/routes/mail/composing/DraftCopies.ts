/** Tells the saved copies of one message from other drafts with its subject, by what they hold, and removes them. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { createHash } from "node:crypto";
import { ScriptRunner } from "../../../../automation/ScriptRunner.ts";
import {
  type Draft,
  isAmong,
  type KnownDraft,
  type Look,
  type Save,
  type SavedCopy,
} from "../../../../automation/scripts/composing/Drafts.ts";
import { recipientsKey } from "../../../../automation/scripts/composing/OutgoingMessage.ts";
import type { DiscardInput } from "../../../../automation/scripts/discard.ts";
import { callStartedAt } from "../../../../domain/Call.ts";
import type { MessageContent } from "../../../../domain/Content.ts";
import { describeCause, NativeError } from "../../../../domain/Errors.ts";
import { Limits } from "../../../../domain/Limits.ts";
import type { MessageRef } from "../../../../domain/Mail.ts";
import { Settings } from "../../../../domain/Settings.ts";
import { sighted } from "../../../../domain/Sightings.ts";
import { departureOf, makeCorrections } from "../../../../store/Corrections.ts";
import type { MailReading } from "../../../MailBridge.ts";
import { sourceOf } from "../../../reading/scripts/MessageSources.ts";
import { answerLimitMillis } from "../ChangingScripts.ts";
import { mailboxInUse, refIn } from "../RoleMailbox.ts";
import { discardScript } from "./ComposingScripts.ts";
import { squashed } from "./SavedCheck.ts";

export interface ReadCopy {
  readonly draft: Draft;
  readonly content: MessageContent;
}

/** One message in Drafts. */
export interface Tracked {
  readonly subject: string;
  /** Undefined when it is not certain which draft is its copy. */
  readonly own: Save | undefined;
  readonly content: MessageContent | undefined;
  /** The drafts with its subject that are not it. */
  readonly others: ReadonlyArray<KnownDraft>;
}

export const saveOf = ({ number, headerId = "", receivedAt }: MessageRef): Save => ({ number, headerId, receivedAt });

/** Newest first, without those that Mail would not show. */
export const readCopies = (copies: ReadonlyArray<SavedCopy>): Effect.Effect<ReadonlyArray<ReadCopy>, NativeError> =>
  Effect.forEach(
    copies
      .toSorted((a, b) => b.number - a.number)
      .flatMap(({ source, ...draft }) => (source === null ? [] : [{ source, draft }])),
    ({ source, draft }) =>
      Effect.tryPromise({
        try: async () => {
          const { readMessage } = await import("../../../../mime/Message.ts");
          return { draft, content: await readMessage(sourceOf(source)) };
        },
        catch: (cause) => new NativeError({ message: `The saved draft could not be read: ${describeCause(cause)}` }),
      }),
  );

export const tracking = ({ draft, content }: ReadCopy, namesakes: ReadonlyArray<Draft>): Tracked => ({
  subject: draft.subject,
  own: draft,
  content,
  others: namesakes.filter(({ number }) => number !== draft.number),
});

const envelopeOf = ({ headers }: MessageContent) =>
  JSON.stringify([headers.from[0]?.address, recipientsKey(headers), headers.inReplyTo]);

/** Equal for every save of one unchanged message. Files count by name, since the scripts give only their start. */
export const printOf = (content: MessageContent): string =>
  createHash("sha256")
    .update(JSON.stringify([envelopeOf(content), squashed(content.text), content.attachments.map(({ name }) => name)]))
    .digest("base64");

/** Showing a reply can replace its text with Mail's quotation. Such a copy holds nothing that anybody wrote. */
const isEmptied = (copy: MessageContent, own: MessageContent) =>
  envelopeOf(copy) === envelopeOf(own) && copy.text !== "" && !/^(?!>)[^\S\n]*\S/m.test(copy.text);

/**
 * Sorts the newcomers into those that are `alike` and the rest. Each other draft that has vanished may be back as
 * one of them, so `spare` of the alike could be somebody else's.
 */
const sortOut = Effect.fnUntraced(function* ({ content, others }: Tracked, look: Look, orEmptied: boolean) {
  const newcomers = yield* readCopies(look.newcomers);
  const isAlike = (copy: ReadCopy) =>
    content !== undefined &&
    (printOf(copy.content) === printOf(content) || (orEmptied && isEmptied(copy.content, content)));
  const [alike, unlike] = [newcomers.filter(isAlike), newcomers.filter((copy) => !isAlike(copy))];
  const vanished = others.filter((other) => !isAmong(look.namesakes, other)).length;
  // Copies that are alike can stand in for each other, unless their files differ under one name.
  const hasFiles = (content?.attachments.length ?? 0) > 0;
  const spare = vanished <= unlike.length ? 0 : hasFiles ? alike.length : vanished - unlike.length;
  return { alike, spare, changed: vanished === 0 && alike.length === 0 ? unlike : [] };
});

/** What a look shows of the message: its copy as it was, or else the copies that can only be later states of it. */
export const follow = Effect.fnUntraced(function* (tracked: Tracked, look: Look) {
  const { own } = tracked;
  const { alike, spare, changed } = yield* sortOut(tracked, look, false);
  const same = own && look.namesakes.find((draft) => isAmong([own], draft));
  return { same: same ?? (alike.length > spare ? alike[0]?.draft : undefined), changed, isContested: alike.length > 0 };
});

/** A reply or forward that was closed has been seen to save itself again after 3 to 15 s. */
const RETURNS_WITHIN_MILLIS = 16_500;
/** Any fresh draft has been seen to be saved again up to 31 s later, even once it was deleted. */
const SAVED_AGAIN_WITHIN_MILLIS = 33_000;
const SAVED_ON_CLOSING_MILLIS = 3000;
const MOST_ROUNDS = 6;

export interface Removal {
  readonly window?: DiscardInput["window"];
  /** Why a copy may come back: Mail saves a fresh draft again, and a message that had no window at first also later. */
  readonly watch: "nothing" | "fresh" | "hidden";
}

const millisToWatch = ({ window, watch }: Removal, ageMillis: number) =>
  watch === "nothing"
    ? 0
    : Math.max(
        SAVED_AGAIN_WITHIN_MILLIS - Math.max(0, ageMillis),
        watch === "hidden" ? RETURNS_WITHIN_MILLIS : window?.saving === "yes" ? SAVED_ON_CLOSING_MILLIS : 0,
      );

export const make = Effect.fnUntraced(function* (reading: Pick<MailReading, "directory">) {
  const runner = yield* ScriptRunner;
  const corrections = yield* makeCorrections;
  const limitMillis = answerLimitMillis(yield* Settings);

  /** Keeps a copy that is in Trash already out of every listing of Drafts. */
  const hide = Effect.fnUntraced(function* (draft: Draft) {
    const mailbox = mailboxInUse(yield* reading.directory, draft.accountId, "drafts", draft.mailboxName);
    if (mailbox !== undefined) yield* corrections.record([departureOf(refIn(mailbox, draft))]);
    yield* sighted("removed draft lingered");
  });

  /** Closes the window and deletes the message's copies, also those that come back. True if none can be left. */
  const remove = Effect.fn("DraftCopies.remove")(function* (tracked: Tracked, removal: Removal) {
    const { subject, own } = tracked;
    const answerBy = (yield* callStartedAt) + Limits.answerWithinMillis;
    let { others } = tracked;
    let doomed = own === undefined ? [] : [own];
    const removed: Array<Draft> = [];
    let hasSpared = false;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const now = yield* Clock.currentTimeMillis;
      const needed = millisToWatch(removal, now - (own?.receivedAt ?? 0) * 1000);
      const watchMillis = Math.min(needed, Math.max(0, answerBy - now));
      // By id alone, since what was removed may linger.
      const dealtWith = removed.map((draft) => ({ ...draft, headerId: "" }));
      const window = round === 0 ? removal.window : undefined;
      const input = { subject, seen: [...others, ...dealtWith], window, doomed, watchMillis, limitMillis };
      const { removals, ...look } = yield* runner.run(discardScript, input);
      for (const { draft, by, outcome } of removals) {
        if (outcome === "stays") return false;
        if (outcome === "lingers") yield* hide(draft);
        if (removed.length > 0 && !isAmong(removed, draft)) yield* sighted("removed draft returned");
        yield* sighted(`draft removed by ${by}`);
        removed.push(draft);
      }
      if (look.newcomers.length === 0) {
        const wasNotFound = removed.length === 0;
        if (wasNotFound && removal.window?.saving === "no") yield* sighted("draft removed by closing");
        return own !== undefined && !(wasNotFound && hasSpared) && watchMillis === needed;
      }
      const { alike, spare } = yield* sortOut({ ...tracked, others }, look, true);
      doomed = alike.slice(spare).map(({ draft }) => draft);
      hasSpared ||= doomed.length < alike.length;
      others = look.namesakes.filter((draft) => ![...doomed, ...removed].some(({ number }) => number === draft.number));
    }
    return false;
  });

  return { remove };
});

export type DraftCopies = Effect.Success<ReturnType<typeof make>>;
