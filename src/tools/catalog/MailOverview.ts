/** `mail_overview` */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { compileQuery } from "../../bridge/BridgeQuery.ts";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { Limits } from "../../domain/Limits.ts";
import { combineCoverage, COMPLETE } from "../../domain/Mail.ts";
import { resolveAccount } from "../../domain/Names.ts";
import { type OverviewRequest, type Paging, type View, VIEWS } from "../../domain/triage/Overview.ts";
import { parseSince } from "../../domain/triage/SinceToken.ts";
import { doneHereSince } from "../../operations/DoneHere.ts";
import { compileSearch } from "../../search/Query.ts";
import { tokenize } from "../../search/Tokens.ts";
import * as Arguments from "../support/Arguments.ts";
import { awaitArrival, refreshed } from "../support/Arrivals.ts";
import { positionOf } from "../support/Cursor.ts";
import { listedView } from "../support/ListedView.ts";
import { OverviewResult } from "../support/OverviewResult.ts";
import { selectedView } from "../support/SelectedView.ts";
import { defineTool, shrinking } from "../support/Tool.ts";

const MOST_ITEMS = 100;
const LONGEST_WAIT_SECONDS = Limits.answerWithinMillis / 1000;

/** `senders` counts from midnight, since that is where the date in its queries starts. */
const windowStart = (view: View, days: number, nowMillis: number) => {
  const start = new Date(Math.max(0, nowMillis - days * 86_400_000));
  return Math.floor((view === "senders" ? start.setHours(0, 0, 0, 0) : start.getTime()) / 1000);
};

/** The terms for the mail that `senders` counts: the inboxes, unless the query says where to look. */
const countedMail = (query: string | undefined, accountId: string | undefined) => {
  const namesMailbox = tokenize(query ?? "").tokens.some((token) => token.kind === "operator" && token.name === "in");
  return [!namesMailbox && "in:inbox", accountId && `account:${accountId}`, query && `(${query})`]
    .filter(Boolean)
    .join(" ");
};

/** Only the listing is repeated for a page that is too large, never a fetch or a wait. */
const fitting = <Request, Page extends { readonly items: ReadonlyArray<unknown> }, E>(
  list: (request: Request) => Effect.Effect<Page, E>,
) => shrinking(list, ({ items }) => items);

export const mailOverview = defineTool({
  name: "mail_overview",
  title: "Triage mail",
  description:
    "Use for triage in one call, instead of searching. Views: summary (unread counts, and the first few of the next three), " +
    "new (what arrived), needs_reply (from a person, to the user, unanswered), waiting_on (the user's unanswered " +
    "questions), senders (who fills the inboxes; give an item's query, or query_all_dates, to mail_organize), " +
    'people (the address for a name, most written to first), selected (what the user has selected in Mail: "this email").',
  keywords: [
    "needs reply",
    "what is new",
    "refresh",
    "fetch",
    "arrives",
    "selected",
    "check new mail",
    "check inbox",
    "any new mail",
    "triage",
    "summary",
    "unanswered",
    "waiting",
    "follow",
    "newsletter",
    "unsubscribe",
    "contact",
    "address",
    "概览",
    "摘要",
    "新邮件",
    "收信",
    "刷新",
    "选中",
    "待回复",
    "未回复",
    "等待",
    "跟进",
    "订阅",
    "退订",
    "联系人",
    "地址",
  ],
  impact: "reads",
  failureCode: "MESSAGE_SEARCH_FAILED",
  input: Schema.Struct({
    view: Arguments.withDefault(Schema.Literals([...VIEWS, "selected"]), "summary"),
    account: Arguments.account,
    query: Arguments.optionalText(
      "Narrows the view, as in mail_search_messages. For people: a name or part of an address",
    ),
    days: Arguments.withDefault(Arguments.atLeast(1), 14, "How far back to look; people covers all history"),
    since: Arguments.optionalText("An earlier next_since: only mail after it is new"),
    refresh: Arguments.flag(false, "Ask Mail to fetch first; takes 5 seconds"),
    wait_seconds: Arguments.withDefault(
      Arguments.atLeast(0),
      0,
      "For new: wait up to this long (45 at most) and answer as soon as mail arrives, after since or else from now",
    ),
    cursor: Arguments.cursor,
    limit: Arguments.limit(20),
  }),
  output: OverviewResult,
  examples: [{}, { view: "needs_reply", days: 30 }, { view: "people", query: "王伟" }],
  run: Effect.fnUntraced(function* ({ view, days, refresh, wait_seconds: wait, ...args }) {
    const [query, accountName, cursor] = [args.query, args.account, args.cursor].map(Arguments.unlessBlank);
    if (query !== undefined && query.length > Limits.queryCharacters) {
      return yield* new InvalidInput({
        message: `The query has ${query.length} characters; the limit is ${Limits.queryCharacters}.`,
      });
    }
    if (wait > 0 && view !== "new") return yield* new InvalidInput({ message: 'wait_seconds needs view "new".' });
    if (view === "selected" && (query !== undefined || refresh)) {
      return yield* new InvalidInput({ message: "The view selected takes neither query nor refresh." });
    }
    const limit = Math.min(args.limit, MOST_ITEMS);
    const after = view === "new" ? undefined : yield* positionOf(cursor);

    const bridge = yield* MailBridge;
    if (view === "selected") {
      return yield* fitting((paging: Paging) => selectedView(bridge, accountName, paging))({ after, limit });
    }
    const directory = yield* bridge.directory;
    const account = accountName === undefined ? undefined : yield* resolveAccount(directory.accounts, accountName);
    const scope = { accountId: account?.id, query };
    const sinceText = (view === "new" ? cursor : undefined) ?? Arguments.unlessBlank(args.since);
    const since = sinceText === undefined ? undefined : yield* parseSince(sinceText, scope);
    // What `senders` counts can go straight to mail_organize, so it is held to the same strict reading.
    const strict = view === "senders";
    const asked =
      query === undefined || view === "people"
        ? undefined
        : yield* compileQuery({ query, account: account?.id, strict }, directory);
    const among = countedMail(query, account?.id);
    const narrowing = strict && asked ? yield* compileSearch({ query: among, strict }, directory) : asked;
    const from = windowStart(view, days, yield* Clock.currentTimeMillis);
    const { doneHere, coverage: journalNote } = yield* doneHereSince(
      Math.min(from, since?.seen.time ?? from),
      directory,
    );

    const request: OverviewRequest = {
      view,
      accounts: account === undefined ? directory.accounts : [account],
      narrowing,
      name: query ?? "",
      from,
      since,
      doneHere,
      after,
      limit,
    };
    const ready =
      wait > 0
        ? yield* awaitArrival(bridge, request, { refresh, seconds: Math.min(wait, LONGEST_WAIT_SECONDS) })
        : { since, coverage: refresh ? yield* refreshed(bridge, request.accounts) : COMPLETE };
    const notes = combineCoverage(ready.coverage, journalNote);
    const list = (asking: OverviewRequest) => listedView(bridge, asking, { scope, among, notes });
    return yield* fitting(list)({ ...request, since: ready.since });
  }),
});
