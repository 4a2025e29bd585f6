/** Ranks what scripts have listed, by all that they can tell cheaply: the subject and the sender. */
import { topicOf } from "../../../domain/Subject.ts";
import { authorByEnvelope } from "../../../domain/triage/Authors.ts";
import { termClues } from "../../../search/relevance/Clues.ts";
import type { Ranking } from "../../../search/relevance/RankingTerms.ts";
import { inOrderOfScore, rarityOf, scorerFor } from "../../../search/relevance/Score.ts";
import { addressText, matchesText } from "../../../search/Term.ts";
import { searchable } from "../../../search/Words.ts";
import { fieldsOf, type Stored } from "./Stored.ts";

/** Equally good ones keep their order. */
export const bestFirst = (messages: ReadonlyArray<Stored>, ranking: Ranking): ReadonlyArray<Stored> => {
  const listed = messages.map((message) => {
    const { subject = "", sender = { name: "", address: "" } } = fieldsOf(message.row);
    return { message, subject, sender, text: searchable(`${subject} ${addressText(sender)}`) };
  });
  const clues = termClues(ranking.terms).map((clue) => {
    const holders = listed.filter(({ text }) => clue.forms.some((form) => matchesText(form, "words", text)));
    return { ...clue, holders, worth: rarityOf(holders.length, listed.length) };
  });
  const scoreOf = scorerFor(clues);
  const holding = new Set(clues.flatMap(({ holders }) => holders));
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
        isInHeader: () => false,
        isInText: () => false,
        isInFile: () => false,
        isBulk: authorByEnvelope({ subject, sender }) !== "person",
      }),
    }));
  return inOrderOfScore(scored).map(({ message }) => message);
};
