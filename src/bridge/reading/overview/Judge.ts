/** Runs the triage rules, reading only the headers and bodies that they ask for, and each of those only once. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { callStartedAt } from "../../../domain/Call.ts";
import { Limits } from "../../../domain/Limits.ts";
import { combineCoverage, COMPLETE, type Coverage, incomplete, type Message } from "../../../domain/Mail.ts";
import { normalizeSubject } from "../../../domain/Subject.ts";
import { type Author, authorByEnvelope, authorByHeaders, unsubscribeAddress } from "../../../domain/triage/Authors.ts";
import type { Entry, Gist } from "../../../domain/triage/Overview.ts";
import { orDropped } from "../../../platform/Dropped.ts";
import { gistOf } from "../../../mime/Gist.ts";
import { questionIn } from "../../../mime/Questions.ts";
import type { TriageSource } from "./TriageSource.ts";

export interface Facts {
  readonly author: (entry: Entry) => Author;
  readonly question: (message: Message) => string | undefined;
  readonly gist: (message: Message) => Gist | undefined;
  readonly unsubscribe: (message: Message) => string | undefined;
}

/** The rule must be pure: it runs again whenever what it asked for has been read. */
export type Judge<E> = <A>(
  rule: (facts: Facts) => A,
) => Effect.Effect<{ readonly result: A; readonly coverage: Coverage }, E>;

const HEADERS_AT_ONCE = 100;
const QUESTION_WITHIN_CHARS = 6_000;
const REMEMBERED = 50_000;

const keyOf = ({ mailbox, number, receivedAt }: Message) => `${number} ${receivedAt} ${mailbox.account.id}`;

/** Facts of one kind, looked up for one call. It notes what it lacks, and has at most `most` read. */
const lookup = <A>(known: Map<string, A>, most = Infinity) => {
  const tried = new Set<string>();
  const lacking = new Map<string, Message>();
  if (known.size > REMEMBERED) known.clear();
  return {
    lacking,
    get: (message: Message): A | undefined => {
      const key = keyOf(message);
      const fact = known.get(key);
      if (fact === undefined) lacking.set(key, message);
      return fact;
    },
    isAwaited: (message: Message) => lacking.has(keyOf(message)) && !tried.has(keyOf(message)),
    /** What is lacking and has not been tried yet. Each message is handed out once. */
    takeUntried: (): ReadonlyArray<Message> => {
      const untried = [...lacking].filter(([key]) => !tried.has(key)).slice(0, most - tried.size);
      for (const [key] of untried) tried.add(key);
      return untried.map(([, message]) => message);
    },
  };
};

/** The subject of a reply or forward holds somebody else's words. */
const questionInSubject = ({ subject }: Message) =>
  normalizeSubject(subject) === subject.normalize().replace(/\s+/g, " ").trim() ? questionIn(subject) : undefined;

const coverageOf = (withoutHeaders: number, withoutText: number, withoutGist: number) =>
  combineCoverage(
    withoutHeaders === 0
      ? COMPLETE
      : {
          complete: true,
          note: `Headers were out of reach for ${withoutHeaders} of the messages, which were judged by sender and subject.`,
        },
    withoutText === 0
      ? COMPLETE
      : incomplete(
          `The text was out of reach for ${withoutText} of the sent messages, so a question in them may be missed.`,
        ),
    withoutGist === 0
      ? COMPLETE
      : {
          complete: true,
          note: `The text of ${withoutGist} of the received messages was not read, so thanks or an automatic reply may count, and a question in a copy be missed.`,
        },
  );

export const makeJudge = <E>({ reader, mostTexts }: TriageSource<E>): Judge<E> => {
  const headerFacts = new Map<string, { readonly author: Author; readonly unsubscribe: string | undefined }>();
  const textFacts = new Map<string, Gist>();

  const learnHeaders = Effect.fnUntraced(function* (messages: ReadonlyArray<Message>) {
    for (let start = 0; start < messages.length; start += HEADERS_AT_ONCE) {
      const batch = messages.slice(start, start + HEADERS_AT_ONCE);
      const read = yield* reader.headers(batch);
      for (const [at, message] of batch.entries()) {
        const headers = read[at];
        if (headers === undefined) continue;
        headerFacts.set(keyOf(message), { author: authorByHeaders(headers), unsubscribe: unsubscribeAddress(headers) });
      }
    }
  });

  /** A message that cannot be read stays unknown, which the coverage reports. */
  const learnText = Effect.fnUntraced(function* (message: Message) {
    const source = yield* reader.source(message);
    const { readTextStart } = yield* Effect.promise(() => import("../../../mime/Message.ts"));
    const body =
      source &&
      (yield* orDropped(
        "A message's text was left out of the overview",
        Effect.tryPromise(() => readTextStart(source, QUESTION_WITHIN_CHARS)),
      ));
    if (body === undefined || body.textNotOnDisk) return;
    // A copy, since a sentence that is cut from the text keeps all of that text in memory.
    textFacts.set(keyOf(message), structuredClone(gistOf(body.text, questionInSubject(message))));
  });

  return Effect.fnUntraced(function* (rule) {
    const deadline = (yield* callStartedAt) + Limits.answerWithinMillis;
    const [headers, texts, gists] = [lookup(headerFacts), lookup(textFacts), lookup(textFacts, mostTexts)];
    const facts: Facts = {
      author: ({ message, list }) => {
        const guess = authorByEnvelope(message);
        if (guess !== "person") return guess;
        return list !== undefined ? "list" : (headers.get(message)?.author ?? guess);
      },
      question: (message) => (texts.get(message) ?? { question: questionInSubject(message) }).question,
      // The headers may yet show a newsletter, whose text is not needed.
      gist: (message) => (headers.isAwaited(message) ? undefined : gists.get(message)),
      unsubscribe: (message) => headers.get(message)?.unsubscribe,
    };
    while (true) {
      for (const { lacking } of [headers, texts, gists]) lacking.clear();
      const result = rule(facts);
      const [forHeaders, forText] = [headers.takeUntried(), [...texts.takeUntried(), ...gists.takeUntried()]];
      const timeLeft = deadline - (yield* Clock.currentTimeMillis);
      if (forHeaders.length + forText.length === 0 || timeLeft <= 0) {
        return { result, coverage: coverageOf(headers.lacking.size, texts.lacking.size, gists.lacking.size) };
      }
      const learning = Effect.andThen(learnHeaders(forHeaders), Effect.forEach(forText, learnText, { discard: true }));
      yield* Effect.timeoutOption(learning, timeLeft);
    }
  });
};
