/** Reads mail by asking Mail: for a Mac without Full Disk Access, a store that is not understood, or a missing body. */
import * as Effect from "effect/Effect";
import { existsSync } from "node:fs";
import * as ReadingScripts from "../../../automation/ReadingScripts.ts";
import { ScriptRunner } from "../../../automation/ScriptRunner.ts";
import { targetOf } from "../../../automation/scripts/lib/Resolve.ts";
import { type AccessError, MailUnavailable, MessageNotFound, NativeError } from "../../../domain/Errors.ts";
import { Limits } from "../../../domain/Limits.ts";
import type { Account, Mailbox, Message, MessageRef } from "../../../domain/Mail.ts";
import { mailboxWithRole } from "../../../domain/Names.ts";
import type { Filter, SearchRequest } from "../../../domain/Search.ts";
import { Settings } from "../../../domain/Settings.ts";
import { makeCorrections, verdictsOf } from "../../../store/Corrections.ts";
import type { Reader } from "../Reader.ts";
import { type Scripts, startBudget } from "./TimeBudget.ts";
import { coverageOf, list, reasonOf } from "./Listing.ts";
import { makeDirectory } from "./ScriptDirectory.ts";
import * as ScriptSearch from "./ScriptSearch.ts";
import { thread } from "./ScriptThread.ts";
import { ALL_FIELDS, isWhole, messageOf } from "./Stored.ts";
import * as MessageSources from "./MessageSources.ts";

export interface ScriptReader extends Reader<AccessError> {
  /** The directory's accounts, with names and aliases as Mail has them. */
  readonly accounts: Effect.Effect<ReadonlyArray<Account>, AccessError>;
  /** Makes the next `directory` or `accounts` ask Mail again: after a change, or a name that was not found. */
  readonly invalidate: Effect.Effect<void>;
  /** Has Mail write the one attachment of that name to a path at which nothing exists yet. */
  readonly saveAttachment: (
    message: MessageRef,
    name: string,
    path: string,
  ) => Effect.Effect<void, AccessError | MessageNotFound>;
}

/** Mail is frozen while it answers. A search may take this for each mailbox, and its previews get what is left. */
const MILLIS_PER_MAILBOX = 3_000;
const PREVIEW_MILLIS = 4_000;

const NOT_SAVED = {
  notListed: "Mail does not list it",
  ambiguous: "the message has several files of that name",
  refused: "Mail has not downloaded it",
  notAllowed: "on this Mac, Mail lets no script save a file (error -10004). Open the attachment in Mail instead",
  saved: "Mail accepted the request and wrote no file",
} as const;

export const make: Effect.Effect<ScriptReader, never, ScriptRunner | Settings> = Effect.gen(function* () {
  const runner = yield* ScriptRunner;
  const corrections = yield* makeCorrections;
  const scripts: Scripts = { runner, timeoutSeconds: (yield* Settings).scriptTimeoutSeconds, corrections };
  const { directory, invalidate, takeCost } = makeDirectory(runner);
  const newBudget = startBudget(scripts);
  const leftForPreviews = new WeakMap<Message, number>();

  const search = Effect.fnUntraced(function* (request: SearchRequest) {
    const budget = yield* newBudget;
    budget.charge(takeCost());
    const page = yield* ScriptSearch.search(scripts, budget, request);
    const left = Math.min(
      request.scope.length * MILLIS_PER_MAILBOX - budget.chargedMillis(),
      Limits.answerWithinMillis - budget.chargedMillis(),
    );
    for (const message of page.messages) leftForPreviews.set(message, left);
    return page;
  });

  const previews = Effect.fnUntraced(function* (messages: ReadonlyArray<Message>, filter?: Filter) {
    const left = (messages[0] && leftForPreviews.get(messages[0])) ?? Infinity;
    const allowance = yield* (yield* newBudget).allowance();
    return yield* MessageSources.previews(scripts, messages, filter, Math.min(left, allowance, PREVIEW_MILLIS));
  });

  const find = Effect.fn("ScriptReader.find")(function* (mailbox: Mailbox, number: number) {
    // Until Mail learns of a label that the server has given, it has the message only in All Mail.
    const isAhead = verdictsOf(yield* corrections.current)(mailbox, { number }) === true;
    const listedIn = (isAhead && mailboxWithRole(yield* directory, mailbox.account, "archive")) || mailbox;
    const ask = { mailbox: listedIn, fields: ALL_FIELDS, numbers: [number] };
    const [answer] = yield* list(scripts, yield* newBudget, [ask], 0);
    if (answer === undefined) return undefined;
    const reason = reasonOf(answer.listed);
    if (reason !== undefined && reason !== "missing") {
      return yield* new MailUnavailable({ message: coverageOf([{ mailbox, reason }]).note ?? reason });
    }
    const [row] = "rows" in answer.listed && answer.listed.numbers.includes(number) ? answer.listed.rows : [];
    if (row !== undefined && !isWhole(row)) {
      return yield* new NativeError({ message: "Mail lists the message but cannot read it." });
    }
    return row && messageOf(row, mailbox);
  });

  const saveAttachment = Effect.fn("ScriptReader.saveAttachment")(function* (
    message: MessageRef,
    name: string,
    path: string,
  ) {
    const outcome = yield* runner.run(ReadingScripts.saveAttachment, { message: targetOf(message), name, path });
    if (outcome === "noMessage") return yield* new MessageNotFound({ message: "The message is no longer there." });
    if (outcome === "saved" && existsSync(path)) return;
    return yield* new MailUnavailable({ message: `The attachment could not be fetched: ${NOT_SAVED[outcome]}.` });
  });

  return {
    directory,
    invalidate,
    accounts: Effect.map(directory, ({ accounts }) => accounts),
    search,
    previews,
    find,
    thread: (anchor, scope, { forActing }) =>
      Effect.flatMap(newBudget, (budget) => thread(scripts, budget, anchor, scope, forActing)),
    headers: (messages) => Effect.flatMap(newBudget, (budget) => MessageSources.headers(scripts, budget, messages)),
    source: (message) => MessageSources.source(scripts, message),
    saveAttachment,
  };
});
