/** Ranks what scripts have listed, by all that they can tell cheaply: the subject and the sender. */
import { topicOf } from "../../../domain/Subject.ts";
import { authorByEnvelope } from "../../../domain/triage/Authors.ts";
import type { Ranking } from "../../../search/relevance/RankingTerms.ts";
import { inOrderOfScore, rarityOf, scorerFor } from "../../../search/relevance/Score.ts";
import { addressText, matchesText, termOf } from "../../../search/Term.ts";
import { searchable } from "../../../search/Words.ts";
import { fieldsOf, type Stored } from "./Stored.ts";

/** Equally good ones keep their order. */
export const bestFirst = (messages: ReadonlyArray<Stored>, ranking: Ranking): ReadonlyArray<Stored> => {
  const terms = ranking.terms.map(termOf);
  const listed = messages.map((message) => {
    const { subject = "", sender = { name: "", address: "" } } = fieldsOf(message.row);
    return { message, subject, sender, text: searchable(`${subject} ${addressText(sender)}`) };
  });
  const holdersOf = terms.map((term) => listed.filter(({ text }) => matchesText(term, "words", text)));
  const scoreOf = scorerFor(
    terms,
    holdersOf.map(({ length }) => rarityOf(length, listed.length)),
  );
  const holding = new Set(holdersOf.flat());
  const scored = listed
    .filter((one) => holding.has(one) || !ranking.needsTerm)
    .map(({ message, subject, sender }) => ({
      message,
      thread: topicOf(subject),
      score: scoreOf({
        subject,
        sender: addressText(sender),
        others: "",
        text: "",
        length: 0,
        isInText: () => false,
        isInFile: () => false,
        isBulk: authorByEnvelope({ subject, sender }) !== "person",
      }),
    }));
  return inOrderOfScore(scored).map(({ message }) => message);
};
