/** The recipe for a forward. Mail's own keeps the formatting, so it is used wherever it says the same. */
import * as Effect from "effect/Effect";
import type { ScriptRunnerShape } from "../../../../automation/ScriptRunner.ts";
import { type MessageContent, ownFiles } from "../../../../domain/Content.ts";
import { InvalidInput } from "../../../../domain/Errors.ts";
import { Limits } from "../../../../domain/Limits.ts";
import { quotable } from "../../../../mime/compose/Original.ts";
import { forwardText } from "../../../../mime/compose/Quoting.ts";
import { type Asked, checkSize } from "../../Compositions.ts";
import { type OriginalReading, readOriginal } from "./Originals.ts";
import { describeFiles, fillingIn, type Recipe } from "./Recipe.ts";
import { NO_FORMATTING, respond, wholeTextRecipe, wordsAbove } from "./Replying.ts";
import { compareFiles, linesLeftOut, squashed } from "./SavedCheck.ts";

const TOO_LONG = `The original's text is past the limit of ${Limits.bodyBytes / 2 ** 20} MB for quoting. Forward it in Mail.`;
const WITHHELD = "Mail would forward the original as it has it, which is not as it may be read here. Nothing was sent.";

const isEmpty = ({ text, attachments }: MessageContent) => squashed(text) === "" && attachments.length === 0;

export const forwardRecipe = Effect.fnUntraced(function* (
  runner: ScriptRunnerShape,
  reading: OriginalReading,
  answer: Asked<"Forward">,
) {
  const { original, body, restated } = answer;
  const added = yield* describeFiles(answer.files);
  const { shown, actual, isShownWhole, filesAreWhole, stage } = yield* readOriginal(reading, original);
  const carried = ownFiles(shown);
  yield* checkSize([...carried, ...added]);
  const originalFiles = ownFiles(actual).map(({ name }) => name);

  const mailsOwn: Recipe = {
    begin: Effect.map(respond(runner, answer), (start) => ({
      start,
      ...fillingIn(answer, answer.files, false),
      paragraph: wordsAbove(body),
    })),
    wanted:
      restated === undefined
        ? { text: body, quotedByMail: actual.text, files: [...carried, ...added], originalFiles }
        : { text: restated.quotation, files: carried, originalFiles },
    notes: [],
    isHidden: true,
  };
  const mailsMayGo = isShownWhole ? filesAreWhole : Effect.succeed(false);
  const onlyMailsOwn = Effect.flatMap(mailsMayGo, (mayGo) =>
    mayGo ? Effect.succeed(mailsOwn) : new InvalidInput({ message: WITHHELD }),
  );
  // A draft is forwarded again only for the sake of its formatting.
  if (restated !== undefined) return yield* onlyMailsOwn;

  const asText = yield* Effect.cached(
    Effect.gen(function* () {
      const quoted = yield* quotable(shown);
      if (Buffer.byteLength(quoted.text) > Limits.bodyBytes) return yield* new InvalidInput({ message: TOO_LONG });
      const text = forwardText(body, original, { ...shown, text: quoted.text });
      const paths = [...(yield* Effect.forEach(carried, stage)), ...answer.files];
      const withheld = isShownWhole ? [] : linesLeftOut(actual.text, text);
      const wanted = { text, withheld, files: yield* describeFiles(paths), originalFiles };
      return { paths, wanted, notes: [...quoted.notes, ...(shown.html === undefined ? [] : [NO_FORMATTING])] };
    }),
  );
  const rewritten = Effect.map(asText, (whole) =>
    wholeTextRecipe(runner, answer, whole, actual, () => (isShownWhole && carried.length === 0 ? mailsOwn : undefined)),
  );

  // On some Macs Mail's own forward comes out empty. With neither text nor files, that could not be told.
  if (body.trim() === "" && added.length === 0 && !isEmpty(actual) && (yield* mailsMayGo)) {
    const filledIn = Effect.map(asText, ({ paths, wanted, notes }) => ({
      step: { files: { paths, hasText: false }, paragraph: wanted.text },
      wanted,
      notes,
    }));
    return {
      ...mailsOwn,
      mend: (saved) => (isEmpty(saved) ? filledIn : undefined),
      otherwise: () => rewritten,
    } satisfies Recipe;
  }
  const recipe = yield* rewritten;
  // Where Mail ignores the text it also keeps the files, which are then there twice.
  return {
    ...recipe,
    otherwise: (saved) => (compareFiles(saved, recipe.wanted).hasSurplus ? onlyMailsOwn : undefined),
  } satisfies Recipe;
});
