/** What was changed and sent, newest first, with open sends brought up to date. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { InvalidInput } from "../domain/Errors.ts";
import { countStuckMoves, tallyOf } from "../journal/Items.ts";
import { transact } from "../journal/Journal.ts";
import { findOperation, listOperations, type Operation } from "../journal/Operations.ts";
import { isAnyonePreparing } from "../journal/PreparingLock.ts";
import { findSend, moveSend, type Send } from "../journal/Sends.ts";
import type { Database } from "../platform/Sqlite.ts";
import { settleSends } from "./sending/ReconcileSends.ts";
import { visibleAccounts, visibleOperation } from "./VisibleOperations.ts";

export const STATUSES = [
  "sent",
  "queued",
  "unknown",
  "not_sent",
  "draft",
  "done",
  "partial",
  "failed",
  "undone",
] as const;

interface Standing {
  readonly status: (typeof STATUSES)[number];
  readonly note: string | null;
}

const standingOfSend = ({ state }: Send, whenUnknown: string | undefined): Standing =>
  state === "preparing"
    ? { status: "unknown", note: "A server may still be working on it, or be waiting for the user's answer." }
    : { status: state, note: (state === "unknown" && whenUnknown) || null };

const standingOfChange = (database: Database, { id, undoes }: Operation): Standing => {
  const tally = tallyOf(database, id);
  const undo = findOperation(database, "undoes", id);
  const counts = [
    [tally("done"), "done"],
    [tally("started", "unconfirmed"), "not confirmed"],
    [tally("halfway"), "done only in part"],
    [tally("untouched"), "skipped"],
    [tally("pending"), "not attempted"],
  ] as const;
  const total = counts.reduce((sum, [count]) => sum + count, 0);
  const undone = undo && tallyOf(database, undo.id);
  const note = [...counts, [undone?.("done") ?? 0, "taken back"] as const]
    .flatMap(([count, what]) => (count > 0 ? [`${count} ${what}`] : []))
    .join(", ");
  const isUndone =
    undone !== undefined &&
    undone("done") > 0 &&
    undone("pending", "started", "unconfirmed", "halfway", "untouched") === 0 &&
    countStuckMoves(database, id) === 0;
  if (isUndone) return { status: "undone", note };
  // An undo has no item for a label, which it cannot even try to take off.
  const labels = undoes === null ? 0 : countStuckMoves(database, undoes);
  if (labels > 0) {
    const left = [note, `${labels} left with a Gmail label`].filter(Boolean).join(", ");
    return { status: tally("done") > 0 ? "partial" : "failed", note: left };
  }
  if (total === 0) return { status: "done", note: "Nothing was changed." };
  if (tally("done") === total) return { status: "done", note };
  if (tally("done", "halfway") > 0) return { status: "partial", note };
  return { status: tally("started", "unconfirmed") > 0 ? "unknown" : "failed", note };
};

/** A message that is still being prepared when no server is preparing any was abandoned. */
const closeAbandoned = Effect.fnUntraced(function* (sends: ReadonlyArray<Send>) {
  const preparing = sends.filter(({ state }) => state === "preparing");
  if (preparing.length === 0 || (yield* isAnyonePreparing)) return;
  const now = yield* Clock.currentTimeMillis;
  yield* transact((database) => {
    for (const { operation } of preparing) moveSend(database, operation, ["preparing"], "not_sent", now);
  });
});

const page = Effect.fnUntraced(function* (cursor: string | undefined, limit: number) {
  const after =
    cursor === undefined
      ? undefined
      : yield* Effect.catchTag(visibleOperation("id", cursor), "OperationNotFound", () =>
          Effect.fail(new InvalidInput({ message: "The cursor is not a next_cursor of this tool." })),
        );
  const visible = yield* visibleAccounts;
  return yield* transact((database) => listOperations(database, visible, limit, after));
});

export const history = Effect.fn("History.history")(function* (request: {
  readonly operationId: string | undefined;
  readonly cursor: string | undefined;
  readonly limit: number;
}) {
  const { operationId, cursor, limit } = request;
  const found =
    operationId === undefined ? yield* page(cursor, limit + 1) : [yield* visibleOperation("id", operationId)];
  const operations = found.slice(0, limit);
  const sends = yield* transact((database) => operations.flatMap(({ id }) => findSend(database, id) ?? []));
  yield* closeAbandoned(sends);
  const whenUnknown = yield* settleSends(sends);
  const entries = yield* transact((database) =>
    operations.map((operation) => {
      const send = findSend(database, operation.id);
      return {
        operation,
        ...(send ? standingOfSend(send, whenUnknown.get(operation.id)) : standingOfChange(database, operation)),
      };
    }),
  );
  return { entries, nextCursor: found.length > limit ? operations.at(-1)?.id : undefined };
});
