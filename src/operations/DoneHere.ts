/** What triage must learn from the journal: Mail does not record who filed a message, and shows a server's send late. */
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { COMPLETE, type Coverage, type Directory } from "../domain/Mail.ts";
import { ownAddresses } from "../domain/Names.ts";
import { Settings } from "../domain/Settings.ts";
import { type DoneHere, movedKey } from "../domain/triage/Overview.ts";
import { movedSince } from "../journal/Items.ts";
import { hasJournal, Journal } from "../journal/Journal.ts";
import { sentSince } from "../journal/Sends.ts";

interface Learned {
  readonly doneHere?: DoneHere;
  readonly coverage: Coverage;
}

/** Since this time in Unix seconds. A host may read mail with no journal. */
export const doneHereSince = Effect.fnUntraced(function* (
  seconds: number,
  directory: Directory,
): Effect.fn.Return<Learned> {
  const services = Option.all([yield* Effect.serviceOption(Settings), yield* Effect.serviceOption(Journal)]);
  const [settings, journal] = Option.getOrElse(services, () => []);
  if (settings === undefined || journal === undefined || !hasJournal(settings)) return { coverage: COMPLETE };
  const own = ownAddresses(directory);
  const read = journal.transact((database) => ({
    moved: new Set(
      movedSince(database, 1000 * seconds).map(({ accountId, headerId }) => movedKey(accountId, headerId)),
    ),
    answered: new Set(
      sentSince(database, 1000 * seconds).flatMap(({ from, answers }) => (own.has(from) && answers) || []),
    ),
  }));
  return yield* Effect.match(read, {
    onSuccess: (doneHere) => ({ doneHere, coverage: COMPLETE }),
    onFailure: ({ message }) => ({
      coverage: { complete: true, note: `Mail that this server filed or answered may be listed. ${message}` },
    }),
  });
});
