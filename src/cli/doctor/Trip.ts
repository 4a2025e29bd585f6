/** What the parts of the round trip share: one account, one subject, and what was learned of this Mac. */
import * as Effect from "effect/Effect";
import { ScriptRunner } from "../../automation/ScriptRunner.ts";
import type { Save } from "../../automation/scripts/composing/Drafts.ts";
import { answerLimitMillis } from "../../bridge/routes/mail/ChangingScripts.ts";
import { findDraftScript } from "../../bridge/routes/mail/composing/ComposingScripts.ts";
import { type MailError, MessageNotFound } from "../../domain/Errors.ts";
import type { Account } from "../../domain/Mail.ts";
import { Settings } from "../../domain/Settings.ts";
import { type Sighting, Sightings } from "../../domain/Sightings.ts";
import { type Switches, VARIANTS } from "../../simulator/Switches.ts";
import { mailSearchMessages } from "../../tools/catalog/MailSearchMessages.ts";
import { type Check, failed, failedWith, note, ok, REPORT_IT } from "./Check.ts";

export const TEXT = `Quotes " and \\, 中文 and 🙂 arrive unchanged.`;
export const FILE = "检查.txt";

/** The names are the simulator's, so that a report can be played back. */
const SWITCHES = Object.keys(VARIANTS);

export interface Trip {
  readonly account: Account;
  readonly address: string;
  readonly subject: string;
  /** Where its mail is moved to. */
  readonly target: "archive" | "inbox";
  /** The value of each switch that this Mac has shown. */
  readonly shown: Partial<Record<keyof Switches, string | boolean>>;
}

export const switchesShown = ({ shown }: Trip): ReadonlyArray<Check> => {
  const values = new Map(Object.entries(shown));
  return SWITCHES.map((name) =>
    values.has(name) ? ok(name, String(values.get(name))) : note(name, "not observed"),
  ).toSorted((a, b) => Number(a.status === "note") - Number(b.status === "note"));
};

export const expect = (name: string, holds: boolean, what: string): Check =>
  holds ? ok(name, what) : failed(name, `expected: ${what}`, REPORT_IT);

export const step = <R>(name: string, work: Effect.Effect<Check, MailError, R>) =>
  Effect.catch(work, (error) => Effect.succeed(failedWith(name, error)));

/** Gives the work's result together with what composing saw Mail do meanwhile. */
export const watching = <A, E, R>(work: Effect.Effect<A, E, R>, seen = new Set<Sighting>()) =>
  Effect.map(Effect.provideService(work, Sightings, seen), (result) => ({ result, seen }));

/** Waits in a script, on Mail's own clock, and stops early when a draft with the subject shows that is not `seen`. */
export const watchDrafts = Effect.fnUntraced(function* (subject: string, seen: ReadonlyArray<Save>, millis: number) {
  const watchMillis = Math.min(millis, answerLimitMillis(yield* Settings) / 2);
  return yield* (yield* ScriptRunner).run(findDraftScript, { subject, seen, watchMillis });
});

/** The trip's own mail in one mailbox, replies and forwards included. */
export const listedIn = ({ account, subject }: Trip, mailbox: string) =>
  Effect.map(mailSearchMessages.run({ query: `subject:"${subject}"`, account: account.id, mailbox }), ({ results }) =>
    results.filter((result) => result.subject.endsWith(subject)),
  );

const PAUSE_MILLIS = 2000;

/** Looked up before each step: Mail can save a draft again under a new id, and its files lag behind it. */
export const idIn = Effect.fnUntraced(function* (trip: Trip, mailbox: string, withinMillis = 10_000) {
  for (let waited = 0; waited <= withinMillis; waited += PAUSE_MILLIS) {
    const found = (yield* listedIn(trip, mailbox)).find(({ subject }) => subject === trip.subject);
    if (found !== undefined) return found.message_id;
    // No draft has this subject, so the whole pause passes.
    yield* watchDrafts(`${trip.subject} pause`, [], PAUSE_MILLIS);
  }
  return yield* new MessageNotFound({ message: "The message is not listed." });
});
