/** One page of a view that the bridge lists, as `mail_overview` gives it. */
import * as Effect from "effect/Effect";
import type { MailBridgeShape } from "../../bridge/MailBridge.ts";
import { formatLocal } from "../../domain/Dates.ts";
import { combineCoverage, type Coverage } from "../../domain/Mail.ts";
import type { Overview, OverviewRequest, PersonItem, SenderItem, View } from "../../domain/triage/Overview.ts";
import { formatSince, type SinceScope } from "../../domain/triage/SinceToken.ts";
import { shortened } from "../../mime/Paging.ts";
import { cursorAt } from "./Cursor.ts";
import { summarize, type Summary } from "./Summary.ts";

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
  { scope, among, notes }: { readonly scope: SinceScope; readonly among: string; readonly notes: Coverage },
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
    coverage: combineCoverage(coverage, notes),
  };
});
