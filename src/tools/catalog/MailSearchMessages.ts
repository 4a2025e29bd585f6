/** `mail_search_messages` */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { compileQuery } from "../../bridge/BridgeQuery.ts";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { combineCoverage, COMPLETE, type Coverage, type Mailbox } from "../../domain/Mail.ts";
import { describeMailbox } from "../../domain/Names.ts";
import type { SearchRequest } from "../../domain/Search.ts";
import { Settings } from "../../domain/Settings.ts";
import { hintFor } from "../../search/Hint.ts";
import { rankingOf, soughtBy, withOptionalWords } from "../../search/relevance/RankingTerms.ts";
import * as Arguments from "../support/Arguments.ts";
import { cursorAt, positionOf, rankedCursorAt, shownBefore } from "../support/Cursor.ts";
import { hitBodies } from "../support/HitBodies.ts";
import { bytesOf, USUAL_ROOM } from "../support/Room.ts";
import { CoverageResult, NullableString, Strings, summarize, Summary } from "../support/Summary.ts";
import { defineTool } from "../support/Tool.ts";

const [MOST_RESULTS, MOST_WITH_BODIES] = [100, 20];

const Hit = Schema.Struct({
  ...Summary.fields,
  matched_file: Schema.optionalKey(Schema.String),
  body_text: Schema.optionalKey(Schema.String),
  warnings: Schema.optionalKey(Strings),
});

const pointToLeftOut = Effect.fnUntraced(function* (
  { filter, ranking }: SearchRequest,
  leftOut: ReadonlyArray<Mailbox>,
) {
  if (leftOut.length === 0) return COMPLETE;
  const [match] = (yield* (yield* MailBridge).search({ filter, ranking, scope: leftOut, limit: 1 })).messages;
  if (match === undefined) return COMPLETE;
  const note = `Trash and Junk were left out, and ${describeMailbox(match.mailbox)} holds a match. Add in:anywhere to see it.`;
  return { complete: true, note } satisfies Coverage;
});

export const mailSearchMessages = defineTool({
  name: "mail_search_messages",
  title: "Search mail",
  description:
    "Use to find or list mail across accounts. Searches subjects, people, bodies and attachments, in Chinese too. " +
    "For mail that is only half remembered, describe it in a few words with sort=relevance. " +
    "Trash and Junk are left out unless named. Check coverage and hint before concluding that nothing matches.",
  keywords: ["find", "look", "list", "recent", "latest", "query", "搜索", "查找", "查询", "找邮件", "最近", "列出"],
  impact: "reads",
  failureCode: "MESSAGE_SEARCH_FAILED",
  input: Schema.Struct({
    query: Arguments.text(
      '* for all. Terms are ANDed: "whole words", prefix*, -not, a OR b, ( ), from:me to: cc: subject: body: filename: attachment: ' +
        "account: in: in:anywhere is:unread|read|flagged|bulk flag:red has:attachment after:2026-03-01 before: newer_than:7d " +
        "older_than:2y larger:5M smaller:",
    ),
    mailbox: Arguments.optionalText("Full path, role (inbox, sent, drafts, trash, junk, archive) or unique name"),
    account: Arguments.account,
    unread_only: Arguments.flag(false),
    limit: Schema.optionalKey(Arguments.atLeast(0).annotate({ description: "10 by default, 100 at most" })),
    cursor: Arguments.cursor,
    include_total: Arguments.flag(false),
    sort: Arguments.withDefault(
      Schema.Literals(["newest", "relevance"]),
      "newest",
      "By relevance, bare words are optional",
    ),
    include_bodies: Arguments.flag(false, "For up to 20 hits, cut to fit"),
  }),
  output: Schema.Struct({
    results: Schema.Array(Hit),
    count: Schema.Int,
    next_cursor: NullableString,
    total: Schema.NullOr(Schema.Int),
    coverage: CoverageResult,
    hint: NullableString,
  }),
  examples: [
    { query: "*", mailbox: "inbox", unread_only: true },
    { query: "发票 has:attachment after:2026-03-01 before:2026-04-01" },
    { query: "landlord lease renewal rent increase", sort: "relevance" },
  ],
  itemsOf: ({ results }) => results,
  run: Effect.fnUntraced(function* ({ query, mailbox, account, cursor, sort, ...given }) {
    const bridge = yield* MailBridge;
    const { filter, scope, leftOut, doubts } = yield* compileQuery(
      { query, mailbox, account, unreadOnly: given.unread_only },
      yield* bridge.directory,
    );
    const shown = shownBefore(cursor);
    const loosened = withOptionalWords(filter);
    const wanted = sort === "relevance" ? rankingOf({ filter: loosened, ranking: { skip: 0 } }) : undefined;
    // Pages that began by date, from a bridge that does not rank, go on by date.
    const ranking = wanted && shown !== undefined ? { skip: shown } : undefined;
    // The predecessor's clients send 0 for the default.
    const limit = given.limit || (yield* Settings).defaultSearchLimit;
    const request: SearchRequest = {
      filter: ranking === undefined ? filter : loosened,
      scope,
      ranking,
      after: ranking === undefined ? yield* positionOf(cursor) : undefined,
      limit: Math.min(limit, given.include_bodies ? MOST_WITH_BODIES : MOST_RESULTS),
      countAll: given.include_total,
    };
    const { messages, hasMore, total, coverage, matchedFiles, extended } = yield* bridge.search(request);
    const previews = yield* bridge.previews(messages, soughtBy(request));

    const isRanked = ranking !== undefined && extended === true;
    const last = messages.at(-1);
    const foundNothing = last === undefined && cursor === undefined;
    const nextCursor = isRanked ? rankedCursorAt(ranking.skip + messages.length) : last && cursorAt(last);
    const order = isRanked ? "relevance" : wanted ? "unranked" : "newest";
    const result = {
      results: messages.map((message, at): typeof Hit.Type => {
        const file = matchedFiles?.get(message.number);
        return { ...summarize(message, previews[at]), ...(file !== undefined && { matched_file: file }) };
      }),
      count: messages.length,
      next_cursor: (hasMore && nextCursor) || null,
      total: total ?? null,
      coverage: combineCoverage(coverage, foundNothing ? yield* pointToLeftOut(request, leftOut) : COMPLETE),
      hint: hintFor({ filter, doubts, order, foundNothing, isCut: isRanked && wanted?.isCut === true }),
    };
    if (!given.include_bodies) return result;
    const bodies = yield* hitBodies(messages, USUAL_ROOM - bytesOf(result));
    return { ...result, results: result.results.map((hit, at) => ({ ...hit, ...bodies[at] })) };
  }),
});
