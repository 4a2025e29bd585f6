/** Fetching before an overview, and waiting for new mail. Both sleep here, above the bridge's deadlines and its lock. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { MailBridgeShape } from "../../bridge/MailBridge.ts";
import { callStartedAt } from "../../domain/Call.ts";
import { type AccessError, InvalidInput } from "../../domain/Errors.ts";
import { type Account, combineCoverage, COMPLETE, type Coverage, incomplete, ON_MY_MAC } from "../../domain/Mail.ts";
import type { OverviewRequest } from "../../domain/triage/Overview.ts";
import type { SinceToken } from "../../domain/triage/SinceToken.ts";

const FETCH_SECONDS = 5;
const LOOK_EVERY_MILLIS = 250;

const remark = (note: string): Coverage => ({ complete: true, note });

const stampOf = (bridge: MailBridgeShape) => bridge.changeStamp ?? Effect.undefined;

/** Mail that is already here is still worth listing, so a failure becomes a note. */
const askToFetch = Effect.fnUntraced(function* (bridge: MailBridgeShape, accounts: ReadonlyArray<Account>) {
  if (bridge.fetchMail === undefined) {
    return yield* new InvalidInput({ message: "This host's bridge cannot ask Mail to fetch. Leave refresh out." });
  }
  const wanted = accounts.filter(({ id }) => id !== ON_MY_MAC.id);
  return yield* Effect.match(bridge.fetchMail(wanted), {
    onFailure: ({ message }) => ({ isFetching: false, gap: incomplete(`Nothing was fetched. ${message}`) }),
    onSuccess: (accepted) => {
      const refused = wanted.filter(({ id }) => !accepted.some((one) => one.id === id)).map(({ name }) => name);
      const gap = refused.length === 0 ? COMPLETE : incomplete(`Mail would not fetch for ${refused.join(", ")}.`);
      return { isFetching: accepted.length > 0, gap };
    },
  });
});

/** Gives the note for the overview that follows. */
export const refreshed = Effect.fnUntraced(function* (bridge: MailBridgeShape, accounts: ReadonlyArray<Account>) {
  const { isFetching, gap } = yield* askToFetch(bridge, accounts);
  if (!isFetching) return gap;
  yield* Effect.sleep(FETCH_SECONDS * 1000);
  return combineCoverage(
    gap,
    remark(
      `Mail was asked to fetch and given ${FETCH_SECONDS} seconds. It gives no sign of finishing, so more may come.`,
    ),
  );
});

const NOT_WATCHED = incomplete(
  "Nothing was waited for, since that needs Mail's database. Call again later with next_since.",
);

/**
 * Ends when the request has an item, or at `end` on the Clock. It is listed again when Mail's database changes, and
 * while some mail could not be searched, since a body or the index can catch up without such a change.
 */
const watch = Effect.fnUntraced(function* (bridge: MailBridgeShape, request: OverviewRequest, end: number) {
  let listedAt: string | undefined;
  while (true) {
    // Taken before the listing, so that what comes during one is noticed.
    const stamp = yield* stampOf(bridge);
    if (stamp === undefined) return incomplete("The wait ended early, as Mail's database went out of reach.");
    if (stamp !== listedAt) {
      const { total, coverage } = yield* bridge.overview(request);
      if (total > 0) return COMPLETE;
      listedAt = coverage.complete || request.narrowing === undefined ? stamp : undefined;
    }
    const left = end - (yield* Clock.currentTimeMillis);
    if (left <= 0) return remark("The wait ran out. To wait on, call again with next_since as since.");
    yield* Effect.sleep(Math.min(left, LOOK_EVERY_MILLIS));
  }
});

/** Waits for the `new` view to have an item, and says from where to list it: without a token, from the wait's start. */
export const awaitArrival = Effect.fnUntraced(function* (
  bridge: MailBridgeShape,
  request: OverviewRequest,
  { refresh, seconds }: { readonly refresh: boolean; readonly seconds: number },
): Effect.fn.Return<
  { readonly since: SinceToken | undefined; readonly coverage: Coverage },
  AccessError | InvalidInput
> {
  const end = (yield* callStartedAt) + seconds * 1000;
  if ((yield* stampOf(bridge)) === undefined) {
    const fetched = refresh ? yield* refreshed(bridge, request.accounts) : COMPLETE;
    return { since: request.since, coverage: combineCoverage(NOT_WATCHED, fetched) };
  }

  const before = request.since === undefined ? yield* bridge.overview(request) : undefined;
  const seen = before?.nextSince?.cut?.until ?? before?.nextSince?.seen;
  const since = seen === undefined ? request.since : { seen };
  const earlier = before?.total
    ? remark(`Threads from before this call (${before.total}) are left out; they show without wait_seconds.`)
    : COMPLETE;
  const fetched = refresh ? (yield* askToFetch(bridge, request.accounts)).gap : COMPLETE;
  return { since, coverage: combineCoverage(yield* watch(bridge, { ...request, since }, end), earlier, fetched) };
});
