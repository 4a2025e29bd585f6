/** `mail_search_messages` */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { combineCoverage, COMPLETE, type Coverage, type Mailbox } from "../../domain/Mail.ts";
import { describeMailbox } from "../../domain/Names.ts";
import type { Filter } from "../../domain/Search.ts";
import { Settings } from "../../domain/Settings.ts";
import { compileSearch } from "../../search/Query.ts";
import * as Arguments from "../support/Arguments.ts";
import { cursorAt, positionOf } from "../support/Cursor.ts";
import { CoverageResult, NullableString, summarize, Summary } from "../support/Summary.ts";
import { defineTool } from "../support/Tool.ts";

const MOST_RESULTS = 100;

const pointToLeftOut = Effect.fnUntraced(function* (filter: Filter, leftOut: ReadonlyArray<Mailbox>) {
  if (leftOut.length === 0) return COMPLETE;
  const [match] = (yield* (yield* MailBridge).search({ filter, scope: leftOut, limit: 1 })).messages;
  if (match === undefined) return COMPLETE;
  const note = `Trash and Junk were left out, and ${describeMailbox(match.mailbox)} holds a match. Add in:anywhere to see it.`;
  return { complete: true, note } satisfies Coverage;
});

export const mailSearchMessages = defineTool({
  name: "mail_search_messages",
  title: "Search mail",
  description:
    "Use to find or list mail, newest first across accounts. Searches subjects, people, bodies and file names, in Chinese too. " +
    "Trash and Junk are left out unless named. Check coverage before concluding that nothing matches.",
  keywords: ["find", "look", "list", "recent", "latest", "query", "搜索", "查找", "查询", "找邮件", "最近", "列出"],
  impact: "reads",
  failureCode: "MESSAGE_SEARCH_FAILED",
  input: Schema.Struct({
    query: Arguments.text(
      '* for all. Terms are ANDed: "a phrase", prefix*, -not, a OR b, ( ), from: to: cc: subject: body: filename: account: ' +
        "in: in:anywhere is:unread|read|flagged has:attachment after:2026-03-01 before: newer_than:7d older_than:2y larger:5M",
    ),
    mailbox: Arguments.optionalText("Full path, role (inbox, sent, drafts, trash, junk, archive) or unique name"),
    account: Arguments.account,
    unread_only: Arguments.flag(false),
    limit: Schema.optionalKey(Arguments.atLeast(0).annotate({ description: "10 by default, 100 at most" })),
    cursor: Arguments.cursor,
    include_total: Arguments.flag(false),
  }),
  output: Schema.Struct({
    results: Schema.Array(Summary),
    count: Schema.Int,
    next_cursor: NullableString,
    total: Schema.NullOr(Schema.Int),
    coverage: CoverageResult,
  }),
  examples: [
    { query: "*", mailbox: "inbox", unread_only: true },
    { query: "发票 has:attachment after:2026-03-01 before:2026-04-01" },
  ],
  run: Effect.fnUntraced(function* ({ query, mailbox, account, unread_only, limit, cursor, include_total }) {
    const bridge = yield* MailBridge;
    const after = yield* positionOf(cursor);
    const { filter, scope, leftOut } = yield* compileSearch(
      { query, mailbox, account, unreadOnly: unread_only },
      yield* bridge.directory,
    );
    const { messages, hasMore, total, coverage } = yield* bridge.search({
      filter,
      scope,
      after,
      // The predecessor's clients send 0 for the default.
      limit: Math.min(limit || (yield* Settings).defaultSearchLimit, MOST_RESULTS),
      countAll: include_total,
    });
    const previews = yield* bridge.previews(messages, filter);
    const last = messages.at(-1);
    const hint = last === undefined && after === undefined ? yield* pointToLeftOut(filter, leftOut) : COMPLETE;
    return {
      results: messages.map((message, at) => summarize(message, previews[at])),
      count: messages.length,
      next_cursor: hasMore && last !== undefined ? cursorAt(last) : null,
      total: total ?? null,
      coverage: combineCoverage(coverage, hint),
    };
  }),
});
