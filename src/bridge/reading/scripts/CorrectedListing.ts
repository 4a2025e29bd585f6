/** What scripts list, without the messages that are known to have left. */
import * as Effect from "effect/Effect";
import type { Listed } from "../../../automation/scripts/listMessages.ts";
import type { Mailbox } from "../../../domain/Mail.ts";
import { concerns, type Corrections, verdictsOf } from "../../../store/Corrections.ts";

interface Asked {
  readonly mailbox: Mailbox;
  readonly numbers?: ReadonlyArray<number>;
}

/** A row stays when its number goes, since another Gmail label may rely on it. */
export const corrected = Effect.fnUntraced(function* (
  corrections: Corrections,
  asks: ReadonlyArray<Asked>,
  answers: ReadonlyArray<Listed>,
) {
  const current = yield* corrections.current;
  const results = asks.flatMap((ask, at) => answers.slice(at, at + 1).map((listed) => ({ ...ask, listed })));
  if (current.length === 0) return results;

  const caughtUp = results.flatMap(({ mailbox, numbers, listed }) => {
    if ("leftOut" in listed || numbers !== undefined) return [];
    const held = new Set(listed.numbers);
    return current.filter((one) => one.path !== null && concerns(one, mailbox) && one.holds === held.has(one.number));
  });
  yield* corrections.forget(caughtUp);

  const verdictOn = verdictsOf(current);
  const rows = new Map(
    answers.flatMap((listed) => ("rows" in listed ? listed.rows : [])).map((row) => [row.number, row]),
  );
  return results.map(({ mailbox, listed }) => {
    if ("leftOut" in listed) return { mailbox, listed };
    const numbers = listed.numbers.filter((number) => verdictOn(mailbox, rows.get(number) ?? { number }) !== false);
    return { mailbox, listed: { ...listed, numbers } };
  });
});
