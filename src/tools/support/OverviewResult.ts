/** The schema of `mail_overview`'s result, which all its views share. */
import * as Schema from "effect/Schema";
import { CoverageResult, NullableString, Summary } from "./Summary.ts";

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
