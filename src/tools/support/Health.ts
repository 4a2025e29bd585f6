/** The report that `mail_health` and `mail_recheck_permissions` share. */
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { answersTo } from "../../domain/Names.ts";
import { SERVER_NAME, VERSION } from "../../domain/Product.ts";
import { SAFETY_PROFILES, Settings, TRANSPORTS } from "../../domain/Settings.ts";
import type { BridgeStatus } from "../../domain/Status.ts";
import { hasJournal, transact } from "../../journal/Journal.ts";
import { ACTIONS, forProfile } from "../../safety/SafetyPolicy.ts";
import { NullableString, Strings } from "./Summary.ts";

const State = { state: Schema.String, detail: NullableString };

export const Health = Schema.Struct({
  ok: Schema.Boolean,
  server_name: Schema.String,
  version: Schema.String,
  safety_profile: Schema.Literals(SAFETY_PROFILES),
  safety_mode_warning: NullableString,
  blocked_actions: Strings,
  replies: Schema.String,
  confirm_sends: Schema.Boolean,
  transport: Schema.String,
  visible_drafts: Schema.Boolean,
  capabilities: Strings,
  supports: Strings,
  demo: Schema.Boolean,
  warnings: Strings,
  script_timeout_seconds: Schema.Finite,
  store: Schema.Struct(State),
  automation: Schema.Struct(State),
  index: Schema.Struct({ ...State, indexed: Schema.Int, total: Schema.Int }),
  connections: Schema.Array(
    Schema.Struct({ account: NullableString, imap: NullableString, smtp: NullableString, ...State }),
  ),
});

/** What the server can do at all; the safety profile says what it may. */
const CAPABILITIES = [
  "list_mailboxes",
  "search_messages",
  "get_message",
  "get_thread",
  "get_attachment",
  "overview",
  "compose_draft",
  "update_draft",
  "send_draft",
  "send_message",
  "reply_message",
  "reply_latest_in_thread",
  "forward_message",
  "mark_message",
  "move_message",
  "delete_message",
  "archive_thread",
  "organize",
  "history",
  "undo",
  "resources",
  "prompts",
];

/** A mistyped name hides its account without any other sign. Only the store is asked, since Mail could prompt. */
const unmatchedAccounts = Effect.fnUntraced(function* (names: ReadonlyArray<string>, { store }: BridgeStatus) {
  if (names.length === 0 || store.state !== "ready") return [];
  const directory = yield* Effect.option((yield* MailBridge).directory);
  const count = names.filter((name) =>
    Option.exists(directory, ({ accounts }) => !accounts.some((account) => answersTo(account, name))),
  ).length;
  return count === 0 ? [] : [`${count} of the names in APPLE_MAIL_MCP_ACCOUNTS match no account.`];
});

/** A journal that is not there yet is no fault, and a health check should not create one. */
const journalFault = Effect.gen(function* () {
  if (!hasJournal(yield* Settings)) return [];
  return yield* Effect.catch(
    transact((): ReadonlyArray<string> => []),
    ({ message }) => Effect.succeed([`Nothing can be changed or sent. ${message}`]),
  );
});

export const healthOf = Effect.fnUntraced(function* (status: BridgeStatus) {
  const settings = yield* Settings;
  const { admit } = forProfile(settings.safetyProfile, settings.replies);
  return {
    ok: true,
    server_name: SERVER_NAME,
    version: VERSION,
    safety_profile: settings.safetyProfile,
    safety_mode_warning: settings.safetyModeWarning ?? null,
    blocked_actions: yield* Effect.filter(ACTIONS, (action) => Effect.isFailure(admit(action))),
    replies: settings.replies,
    confirm_sends: settings.confirmSends ?? false,
    transport: settings.transport,
    visible_drafts: settings.visibleDrafts,
    capabilities: CAPABILITIES,
    supports: TRANSPORTS,
    demo: settings.demo,
    warnings: [
      ...settings.warnings,
      ...(yield* unmatchedAccounts(settings.accounts ?? [], status)),
      ...(yield* journalFault),
    ],
    script_timeout_seconds: settings.scriptTimeoutSeconds,
    ...status,
    connections: status.connections ?? [],
  };
});
