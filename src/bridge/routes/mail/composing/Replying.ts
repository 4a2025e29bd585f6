/**
 * A reply or forward can be made in two ways. The whole text is written, which removes Mail's quotation and files.
 * Or those are left as they are, and the user's words go in above them as a paragraph.
 */
import * as Effect from "effect/Effect";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ScriptRunnerShape } from "../../../../automation/ScriptRunner.ts";
import { targetOf } from "../../../../automation/scripts/lib/Resolve.ts";
import type { MessageContent } from "../../../../domain/Content.ts";
import { describeCause, MailUnavailable, MessageNotFound, NativeError } from "../../../../domain/Errors.ts";
import { Limits } from "../../../../domain/Limits.ts";
import { describeMailbox } from "../../../../domain/Names.ts";
import { quotable } from "../../../../mime/compose/Original.ts";
import { replyText, signed, withLineFeeds } from "../../../../mime/compose/Quoting.ts";
import { page } from "../../../../mime/Paging.ts";
import { scratchFolder } from "../../../../platform/PrivateFiles.ts";
import { type Asked, NO_MESSAGE_ID } from "../../Compositions.ts";
import { locateScript, RESPOND_SCRIPT, WRONG_ORIGINAL } from "./ComposingScripts.ts";
import { type OriginalReading, readOriginal } from "./Originals.ts";
import { describeFiles, fillingIn, type Recipe, withRoomFor } from "./Recipe.ts";
import { holdsMostOf, linesLeftOut, squashed } from "./SavedCheck.ts";

type Answer = Asked<"Reply" | "Forward">;
type Expectation = Pick<Recipe, "wanted" | "notes">;

export const NO_FORMATTING = "The original is quoted as plain text, without its formatting.";

const writeBody = Effect.fnUntraced(function* (text: string) {
  const path = join(yield* scratchFolder, "body.txt");
  yield* Effect.tryPromise({
    try: () => writeFile(path, text, { mode: 0o600 }),
    catch: (cause) => new MailUnavailable({ message: `The text could not be handed to Mail: ${describeCause(cause)}` }),
  });
  return path;
});

/**
 * The paragraph above Mail's own quotation. Words that end like an introduced quotation get a rule below them, or they
 * would pass for the start of Mail's, which the user is not shown before a send.
 */
export const wordsAbove = (body: string): string => {
  const words = withLineFeeds(body).trimEnd();
  const endsLikeQuotation = /[:：][^\S\n]*$/m.test(words) && words.startsWith(">", words.lastIndexOf("\n") + 1);
  return words === "" ? "" : `${words}\n\n${endsLikeQuotation ? "---\n\n" : ""}`;
};

/** Starts a reply or forward. Without a text, it keeps what Mail puts there. */
export const respond = Effect.fnUntraced(function* (runner: ScriptRunnerShape, answer: Answer, text?: string) {
  const { original } = answer;
  const kind = answer._tag === "Forward" ? "forward" : answer.replyAll ? "reply-all" : "reply";
  const gone = new MessageNotFound({ message: `The message is no longer in ${describeMailbox(original.mailbox)}.` });
  const bodyPath = text === undefined ? "" : yield* writeBody(text);
  const located = yield* runner.run(locateScript, targetOf(original));
  if (located === null) return yield* gone;
  const { accountId, position, headerId, known, open } = located;
  const printed = yield* runner
    .runAppleScript(RESPOND_SCRIPT, [accountId, String(position), String(original.number), headerId, kind, bodyPath])
    .pipe(
      Effect.mapError((error) => (error._tag === "NativeError" && error.errorNumber === WRONG_ORIGINAL ? gone : error)),
    );
  if (/^\d+$/.test(printed) && !open.includes(Number(printed))) return { handle: Number(printed), known };
  return yield* new NativeError({ message: "Mail did not say which message it started. Nothing was sent." });
}, Effect.scoped);

/** `underMailsQuote` is what the message is if Mail ignores the text and keeps its quotation, where that will do. */
export const wholeTextRecipe = (
  runner: ScriptRunnerShape,
  answer: Answer,
  { paths, wanted, notes }: Expectation & { readonly paths: ReadonlyArray<string> },
  original: MessageContent,
  underMailsQuote: (saved: MessageContent) => Expectation | undefined,
): Recipe => ({
  begin: Effect.map(respond(runner, answer, withRoomFor(paths, wanted.text)), (start) => ({
    start,
    ...fillingIn(answer, paths, true),
  })),
  wanted,
  notes,
  isHidden: true,
  mend: (saved) => {
    const [found, words] = [squashed(saved.text), squashed(answer.body)];
    const introducesSender = original.headers.from.some(({ address }) => found.includes(address));
    if (found === "" || !(introducesSender || holdsMostOf(saved, original.text))) {
      return holdsMostOf(saved, wanted.text)
        ? undefined
        : Effect.succeed({ step: { paragraph: wanted.text }, wanted, notes });
    }
    const outcome = words !== "" && found.startsWith(words) ? undefined : underMailsQuote(saved);
    return (
      outcome &&
      Effect.succeed({ step: { paragraph: wordsAbove(answer.body) }, wanted: outcome.wanted, notes: outcome.notes })
    );
  },
});

export const replyRecipe = Effect.fnUntraced(function* (
  runner: ScriptRunnerShape,
  reading: OriginalReading,
  answer: Asked<"Reply">,
) {
  const { original, body, restated } = answer;
  const files = yield* describeFiles(answer.files);
  const { shown, actual, isShownWhole } = yield* readOriginal(reading, original);
  const whole = yield* quotable(shown);
  // A character takes up to three bytes.
  const quote = page(whole.text, 0, Math.floor(Limits.bodyBytes / 3)).text;
  const quotation = replyText("", original, quote);
  const text = signed(body, restated?.quotation ?? quotation);
  const isUntrimmed = isShownWhole && (restated === undefined || squashed(restated.quotation) === squashed(quotation));
  const inReplyTo = actual.headers.messageId;
  const unthreaded = inReplyTo === undefined ? [NO_MESSAGE_ID] : [];
  const lost = [
    ...whole.notes,
    ...(shown.html === undefined ? [] : [NO_FORMATTING]),
    ...(quote.length < whole.text.length ? ["The original is very long, so only its start is quoted."] : []),
  ];
  const wanted = { text, files, inReplyTo, withheld: isUntrimmed ? [] : linesLeftOut(actual.text, text) };
  const notes = [...(restated === undefined ? lost : []), ...unthreaded];
  return wholeTextRecipe(runner, answer, { paths: answer.files, wanted, notes }, actual, (saved) =>
    isUntrimmed || (isShownWhole && squashed(saved.text) === squashed(restated?.quotation ?? ""))
      ? { wanted: { text: body, quotedByMail: saved.text, files, inReplyTo }, notes: unthreaded }
      : undefined,
  );
});
