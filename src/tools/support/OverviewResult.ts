/** The result of `mail_overview`: its schema, and one page of a view in that shape. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type { MailBridgeShape } from "../../bridge/MailBridge.ts";
import { formatLocal } from "../../domain/Dates.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { combineCoverage, COMPLETE, type Coverage } from "../../domain/Mail.ts";
import { resolveAccount } from "../../domain/Names.ts";
import {
  inOrder,
  type Overview,
  type OverviewRequest,
  pageOf,
  type Paging,
  type PersonItem,
  type SenderItem,
  type View,
} from "../../domain/triage/Overview.ts";
import { formatSince, type SinceScope } from "../../domain/triage/SinceToken.ts";
import { shortened } from "../../mime/Paging.ts";
import { cursorAt } from "./Cursor.ts";
import { CoverageResult, NullableString, summarize, Summary } from "./Summary.ts";

const MailResult = Schema.Struct({
  ...Summary.fields,
  reason: Schema.String,
  section: Schema.optionalKey(Schema.String),
  has_draft: Schema.optionalKey(Schema.Boolean),
});

const counted = { address: Schema.String, name: Schema.String, count: Schema.Int };

const SenderResult = Schema.Struct({
  ...counted,
  unread_share: Schema.Finite,
  unsubscribe: NullableString,
  query: NullableString,
  query_all_dates: NullableString,
});

const PersonResult = Schema.Struct({ ...counted, last_written: NullableString });

export const OverviewResult = Schema.Struct({
  view: Schema.String,
  items: Schema.Array(Schema.Union([MailResult, SenderResult, PersonResult])),
  count: Schema.Int,
  total: Schema.Int,
  next_cursor: NullableString,
  next_since: NullableString,
  counts: Schema.optionalKey(Schema.Struct({ new: Schema.Int, needs_reply: Schema.Int, waiting_on: Schema.Int })),
  unread: Schema.optionalKey(
    Schema.Array(Schema.Struct({ account: Schema.String, unread: Schema.NullOr(Schema.Int) })),
  ),
  coverage: CoverageResult,
});

const describeSender = (
  { address, name, count, unread, unsubscribe, terms }: SenderItem,
  among: string,
  from: number,
) => ({
  address,
  name,
  count,
  unread_share: Math.round((100 * unread) / count) / 100,
  unsubscribe: unsubscribe ?? null,
  query: terms === undefined ? null : `${terms} ${among} after:${formatLocal(from).slice(0, 10)}`,
  query_all_dates: terms === undefined ? null : `${terms} ${among}`,
});

const describePerson = ({ address, name, count, lastWrittenAt }: PersonItem) => ({
  address,
  name,
  count,
  last_written: lastWrittenAt === undefined ? null : formatLocal(lastWrittenAt),
});

/** The summary has to fit in 2,000 tokens whatever the mail holds. */
const brief = ({ to, to_omitted = 0, ...summary }: typeof Summary.Type) => ({
  ...summary,
  subject: shortened(summary.subject, 60),
  preview: shortened(summary.preview, 40),
  to: to.slice(0, 2),
  ...(to.length > 2 && { to_omitted: to_omitted + to.length - 2 }),
});

const nextCursor = (view: View, { items, hasMore }: Overview, nextSince: string | null) => {
  const last = items.at(-1);
  if (!hasMore || last === undefined) return null;
  return view === "new" ? nextSince : cursorAt(last.position);
};

export const listedView = Effect.fnUntraced(function* (
  bridge: MailBridgeShape,
  request: OverviewRequest,
  { scope, among, waited }: { readonly scope: SinceScope; readonly among: string; readonly waited: Coverage },
) {
  const { view, narrowing, from } = request;
  const overview = yield* bridge.overview(request);
  const { items, total, counts, unread, coverage } = overview;
  const nextSince = overview.nextSince === undefined ? null : formatSince(overview.nextSince, scope);
  const previews = yield* bridge.previews(
    items.flatMap((item) => (item._tag === "Mail" ? item.message : [])),
    narrowing?.filter,
  );
  return {
    view,
    items: items.map((item, at) => {
      if (item._tag === "Sender") return describeSender(item, among, from);
      if (item._tag === "Person") return describePerson(item);
      const { message, section, reason, hasDraft } = item;
      const verdict = { reason, ...(hasDraft !== undefined && { has_draft: hasDraft }) };
      const summary = summarize(message, previews[at]);
      return view === "summary" ? { section, ...brief(summary), ...verdict } : { ...summary, ...verdict };
    }),
    count: items.length,
    total,
    next_cursor: nextCursor(view, overview, nextSince),
    next_since: nextSince,
    ...(counts && { counts }),
    ...(unread && { unread: unread.map((one) => ({ account: one.account.name, unread: one.unread ?? null })) }),
    coverage: combineCoverage(coverage, waited),
  };
});

const NOTHING_SELECTED = {
  complete: true,
  note: "No message is selected. Ask the user to click one in Mail, or search for it.",
};

export const selectedView = Effect.fnUntraced(function* (
  bridge: MailBridgeShape,
  accountName: string | undefined,
  paging: Paging,
) {
  if (bridge.selection === undefined) {
    return yield* new InvalidInput({
      message: "This host's bridge cannot tell what is selected in Mail. Find the message with mail_search_messages.",
    });
  }
  const { messages, coverage } = yield* bridge.selection;
  // Without the store, listing the accounts would launch Mail, so it waits for a selection.
  const account =
    accountName === undefined || messages.length === 0
      ? undefined
      : yield* resolveAccount((yield* bridge.directory).accounts, accountName);
  const wanted = messages.filter(({ mailbox }) => account === undefined || mailbox.account.id === account.id);
  const { items, total, hasMore } = pageOf(inOrder(wanted.map((message) => ({ message, position: message }))), paging);
  const previews = yield* bridge.previews(items.map(({ message }) => message));
  const last = items.at(-1);
  return {
    view: "selected",
    items: items.map(({ message }, at) => ({ ...summarize(message, previews[at]), reason: "Selected in Mail." })),
    count: items.length,
    total,
    next_cursor: hasMore && last !== undefined ? cursorAt(last.position) : null,
    next_since: null,
    coverage: combineCoverage(coverage, total === 0 && coverage.complete ? NOTHING_SELECTED : COMPLETE),
  };
});
