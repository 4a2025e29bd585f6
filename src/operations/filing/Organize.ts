/** Changes many messages at once. A query only freezes a selection as a plan; applying the plan changes exactly that. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { compileQuery } from "../../bridge/BridgeQuery.ts";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { Change } from "../../domain/Changes.ts";
import { InvalidInput, MailUnavailable, MessageNotFound } from "../../domain/Errors.ts";
import { groupBy } from "../../domain/Groups.ts";
import type { Intent } from "../../domain/Item.ts";
import { Limits } from "../../domain/Limits.ts";
import { type Directory, type FlagColor, type Message, sameMailbox } from "../../domain/Mail.ts";
import { messageIdOf } from "../../domain/MessageId.ts";
import { describeMailbox, resolveAccount } from "../../domain/Names.ts";
import { readItems } from "../../journal/Items.ts";
import { transact } from "../../journal/Journal.ts";
import { findOperation, type Operation, startPlan } from "../../journal/Operations.ts";
import { type Gate, openGate } from "../Gate.ts";
import { visibleOperation } from "../VisibleOperations.ts";
import { runBatches } from "./Batches.ts";
import { conclude, onceReviewed, recordWanted, simply, type Wanted } from "./Filing.ts";
import { whereArchivedFrom } from "./LabelledMail.ts";
import { moveFor, previewedMoveFor, type TargetRequest } from "./Targets.ts";

export const ORGANIZE_ACTIONS = ["mark_read", "mark_unread", "flag", "unflag", "move", "archive", "delete"] as const;

export interface OrganizeRequest {
  readonly tool: string;
  readonly action: (typeof ORGANIZE_ACTIONS)[number];
  readonly account: string | undefined;
  readonly target: TargetRequest;
  readonly color: FlagColor | undefined;
}

const POLICY_ACTIONS = {
  mark_read: "mark",
  mark_unread: "mark",
  flag: "flag",
  unflag: "flag",
  move: "move",
  archive: "archive",
  delete: "delete",
} as const;

const SAMPLE_SIZE = 10;
/** Finding an id can take Mail a while, and the call must keep time for the change itself. */
const LOOKUP_MILLIS = 30_000;

const tooMany = () =>
  new InvalidInput({ message: `The selection is past the limit of ${Limits.selection} messages. Narrow it down.` });

const intentFor = (
  { action, color, target }: OrganizeRequest,
  directory: Directory,
  { mailbox }: Message,
  move: typeof moveFor,
) => {
  const just = (change: Change) => Effect.succeed(simply(change));
  switch (action) {
    case "mark_read":
    case "mark_unread":
      return just({ _tag: "Mark", isRead: action === "mark_read" });
    case "flag":
    case "unflag":
      return just({ _tag: "Flag", isFlagged: action === "flag", color });
    case "delete":
      return just({ _tag: "Delete" });
    case "move":
    case "archive":
      return move(directory, mailbox.account, target);
  }
};

/** The change for each message, account by account so that batches are whole, apart from mail that is in its target. */
const wantedFor = Effect.fnUntraced(function* (
  request: OrganizeRequest,
  directory: Directory,
  messages: ReadonlyArray<Message>,
  move: typeof moveFor,
) {
  const wanted: Array<Wanted> = [];
  const inPlace: Array<Message> = [];
  for (const group of groupBy(messages, ({ mailbox }) => mailbox.account.id).values()) {
    const intent: Intent = yield* intentFor(request, directory, group[0], move);
    const { change } = intent;
    for (const message of group) {
      if (change._tag === "Move" && sameMailbox(change.target, message.mailbox)) inPlace.push(message);
      else wanted.push({ message, ...intent });
    }
  }
  return { wanted, inPlace };
});

const freeze = ({ tool, action }: OrganizeRequest, wanted: ReadonlyArray<Wanted>, from: ReadonlyArray<Message>) =>
  recordWanted(
    "plan",
    { tool, action: POLICY_ACTIONS[action], accounts: from.map(({ mailbox }) => mailbox.account.id) },
    wanted,
  );

/** Changes no mail, so every profile allows it. */
export const preview = Effect.fn("Organize.preview")(function* (request: OrganizeRequest, query: string) {
  const bridge = yield* MailBridge;
  const directory = yield* bridge.directory;
  const { filter, scope } = yield* compileQuery({ query, account: request.account, strict: true }, directory);
  const page = yield* bridge.search({ filter, scope, limit: Limits.selection, selecting: true });
  if (page.hasMore) return yield* tooMany();
  // Deleting these would be refused, so the plan must not promise it.
  const deletable = page.messages.filter(({ mailbox }) => request.action !== "delete" || mailbox.role !== "trash");
  const archives = request.action === "archive" && (request.target.mailbox ?? request.target.account) === undefined;
  const hits = archives ? yield* whereArchivedFrom(deletable, { filter, scope }, directory) : deletable;
  const { wanted } = yield* wantedFor(request, directory, hits, previewedMoveFor);
  const selected = new Set(wanted.map(({ message }) => message));
  const sample = hits.filter((message) => selected.has(message)).slice(0, SAMPLE_SIZE);
  return {
    planId: wanted.length === 0 ? null : (yield* freeze(request, wanted, [])).plan_id,
    matched: wanted.length,
    inPlace: page.messages.length - wanted.length,
    sources: [...groupBy(wanted, ({ message }) => describeMailbox(message.mailbox))]
      .map(([mailbox, { length }]) => ({ mailbox, count: length }))
      .toSorted((a, b) => b.count - a.count),
    sample,
    previews: yield* bridge.previews(sample, filter),
    coverage: page.coverage,
  };
});

const start = Effect.fnUntraced(function* (gate: Gate, plan: Operation, directory: Directory, tolerant: boolean) {
  const now = yield* Clock.currentTimeMillis;
  yield* transact((database) => startPlan(database, plan.id, now));
  const run = yield* runBatches(gate, plan, directory);
  yield* conclude(plan.id, run, tolerant);
  return { plan, run };
});

const findAll = (ids: ReadonlyArray<string>) =>
  MailBridge.use((bridge) =>
    Effect.forEach(new Set(ids), (id) =>
      Effect.catchTag(bridge.find(id), "MessageNotFound", ({ message }) =>
        Effect.fail(new MessageNotFound({ message: `${id}: ${message} Nothing was changed.` })),
      ),
    ),
  ).pipe(
    Effect.timeoutOrElse({
      duration: LOOKUP_MILLIS,
      orElse: () =>
        Effect.fail(
          new MailUnavailable({
            message: `Mail did not find the messages within ${LOOKUP_MILLIS / 1000} seconds, and nothing was changed. Pass fewer ids, or a query.`,
          }),
        ),
    }),
  );

/** Every id must name a message, or nothing is changed. */
export const applyToIds = Effect.fn("Organize.applyToIds")(function* (
  request: OrganizeRequest,
  ids: ReadonlyArray<string>,
) {
  const gate = yield* openGate(POLICY_ACTIONS[request.action]);
  if (ids.length > Limits.selection) return yield* tooMany();
  const directory = yield* MailBridge.use((bridge) => bridge.directory);
  const account =
    request.account === undefined ? undefined : yield* resolveAccount(directory.accounts, request.account);
  const found = yield* findAll(ids);
  const stray = found.find(({ mailbox }) => account !== undefined && mailbox.account.id !== account.id);
  if (stray !== undefined) {
    return yield* new InvalidInput({ message: `${messageIdOf(stray)} is not in the account "${request.account}".` });
  }
  const messages = [...new Map(found.map((message) => [messageIdOf(message), message])).values()];
  const { wanted, inPlace } = yield* wantedFor(request, directory, messages, moveFor);
  const apply = Effect.flatMap(freeze(request, wanted, messages), (plan) => start(gate, plan, directory, false));
  return { ...(yield* onceReviewed(gate, wanted, apply)), inPlace };
});

export const applyPlan = Effect.fn("Organize.applyPlan")(function* (planId: string) {
  // The policy is asked about the plan's action before Mail is, even for which accounts are visible.
  const recorded = yield* transact((database) => findOperation(database, "plan_id", planId.trim()));
  const gate = yield* openGate(recorded?.action ?? "move");
  const plan = yield* visibleOperation("plan_id", planId);
  const undo = yield* transact((database) => findOperation(database, "undoes", plan.id));
  if (undo !== undefined) return yield* new InvalidInput({ message: "That plan was undone. Preview the query again." });
  const directory = yield* MailBridge.use((bridge) => bridge.directory);
  const waiting = yield* transact((database) => readItems(database, directory).in(plan.id, ["pending", "started"]));
  return yield* onceReviewed(gate, waiting, start(gate, plan, directory, true));
});
