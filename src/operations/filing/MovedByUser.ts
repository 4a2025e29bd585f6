/** Mail does not record who filed a message, but the journal knows what was filed through this server. */
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { COMPLETE } from "../../domain/Mail.ts";
import { Settings } from "../../domain/Settings.ts";
import { movedSince } from "../../journal/Items.ts";
import { hasJournal, Journal } from "../../journal/Journal.ts";

const NONE = { moved: new Set<string>(), coverage: COMPLETE };

/** What was moved since this time in Unix seconds. A host may read mail with no journal. */
export const movedByUser = Effect.fnUntraced(function* (seconds: number) {
  const services = Option.all([yield* Effect.serviceOption(Settings), yield* Effect.serviceOption(Journal)]);
  const [settings, journal] = Option.getOrElse(services, () => []);
  if (settings === undefined || journal === undefined || !hasJournal(settings)) return NONE;
  return yield* Effect.match(
    journal.transact((database) => movedSince(database, 1000 * seconds)),
    {
      onSuccess: (ids) => ({ ...NONE, moved: new Set(ids) }),
      onFailure: ({ message }) => ({
        ...NONE,
        coverage: { complete: true, note: `Mail that this server filed may be listed. ${message}` },
      }),
    },
  );
});
