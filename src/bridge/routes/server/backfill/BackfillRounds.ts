/** Keeps the downloads for the search index going, from when the index starts until the instance stops. */
import * as Effect from "effect/Effect";
import { mailboxesOf } from "../../../../domain/Names.ts";
import { Settings } from "../../../../domain/Settings.ts";
import { orDropped, orWarned } from "../../../../platform/Dropped.ts";
import { idleFor } from "../../../../search/index/IndexScheduler.ts";
import { StoreSearch } from "../../../../search/StoreSearch.ts";
import type { AccountServers } from "../../../../servers/AccountServers.ts";
import type { MailServers } from "../../../../servers/MailServers.ts";
import { MailStore } from "../../../../store/MailStore.ts";
import { visibleDirectory } from "../../../reading/VisibleDirectory.ts";
import type { Backfill } from "./Backfill.ts";

/** A single `call` has ended by then. */
const FIRST_ROUND_MILLIS = 3_000;
const ROUND_MILLIS = 60_000;

export const backfillRounds = Effect.fnUntraced(function* ({ connected, forAccount }: MailServers) {
  const settings = yield* Settings;
  const store = yield* MailStore;
  if (!settings.index || settings.dailyFetchMegabytes === 0) return;

  const backfills = new WeakMap<AccountServers["imap"], Backfill>();
  const backfillOf = Effect.fnUntraced(function* (servers: AccountServers) {
    const { makeBackfill } = yield* Effect.promise(() => import("./Backfill.ts"));
    const backfill = backfills.get(servers.imap) ?? (yield* makeBackfill(servers));
    backfills.set(servers.imap, backfill);
    return backfill;
  });

  const round = Effect.gen(function* () {
    if ((yield* connected).length === 0) return;
    // Only the store is asked, since a script could launch Mail.
    const directory = visibleDirectory(yield* store.read((view) => view.directory), [], settings.accounts);
    for (const account of directory.accounts) {
      const servers = yield* forAccount(account);
      // Trying a refused password again and again can lock the account, or show a dialog each time.
      if (servers === undefined || servers.status().state === "login_refused") continue;
      const backfill = yield* backfillOf(servers);
      yield* backfill(mailboxesOf(directory, account)).pipe(orWarned("Mail was not downloaded for search", undefined));
    }
  });

  yield* (yield* StoreSearch).started;
  yield* idleFor(FIRST_ROUND_MILLIS);
  // A broken servers file or store is reported by mail_health, and by whatever needs it.
  return yield* Effect.forever(Effect.andThen(orDropped("No download was begun", round), idleFor(ROUND_MILLIS)));
});
