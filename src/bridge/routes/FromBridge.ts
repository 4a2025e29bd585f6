/** Any MailBridge as a route: the live one, which scripts Mail, or a host's own. */
import * as Effect from "effect/Effect";
import { MailUnavailable } from "../../domain/Errors.ts";
import { Limits } from "../../domain/Limits.ts";
import { type Account, sameAccount } from "../../domain/Mail.ts";
import type { MailBridgeShape } from "../MailBridge.ts";
import type { Permit } from "../Permit.ts";
import { recallThrough } from "./mail/filing/RecallMoves.ts";
import type { Evidence, Route } from "./Routes.ts";

// Loaded at first use, as they bring in the MIME libraries.
const staging = Effect.promise(() => import("./mail/BridgeStaging.ts"));
const drafting = Effect.promise(() => import("./mail/BridgeDrafts.ts"));

const evidenceIn = (bridge: MailBridgeShape): Evidence => ({
  sentSince: Effect.fnUntraced(function* (millis) {
    const { mailboxes } = yield* bridge.directory;
    const { messages, coverage, hasMore } = yield* bridge.search({
      filter: { _tag: "After", seconds: Math.floor(millis / 1000) },
      scope: mailboxes.filter(({ role }) => role === "sent"),
      limit: Limits.selection,
    });
    const traces = messages.flatMap(({ sender, to, cc, subject, receivedAt }) =>
      receivedAt > 0 ? [{ from: sender, to, cc, subject, sentAt: receivedAt }] : [],
    );
    return { traces, complete: coverage.complete && !hasMore };
  }),
  waiting: bridge.outbox,
});

const draftsIn = Effect.fnUntraced(function* (bridge: MailBridgeShape, owner: Account) {
  const { mailboxes } = yield* bridge.directory;
  const { messages, coverage } = yield* bridge
    .search({
      filter: { _tag: "And", filters: [] },
      scope: mailboxes.filter(({ role, account }) => role === "drafts" && sameAccount(account, owner)),
      limit: Limits.selection,
      selecting: true,
    })
    .pipe(Effect.catchTag("InvalidInput", Effect.die));
  if (!coverage.complete) {
    return yield* new MailUnavailable({ message: `Drafts could not be listed in full. ${coverage.note ?? ""}`.trim() });
  }
  const headers = yield* bridge.headers(messages);
  return messages.map((message, index) => ({ message, headers: headers[index] }));
});

export const fromBridge = (bridge: MailBridgeShape, permit: Permit): Route => ({
  filer: {
    change: (change, messages, budgetMillis) => bridge.change(permit, change, messages, budgetMillis),
    recall: recallThrough(bridge),
    createMailbox: (account, path) => bridge.createMailbox(permit, account, path),
  },
  sender: {
    route: "mail",
    identities: bridge.directoryFromMail,
    stage: (composition) => Effect.flatMap(staging, ({ stage }) => stage(bridge, permit, composition)),
    drafts: (account) => draftsIn(bridge, account),
    openDraft: (draft, origin) => Effect.flatMap(drafting, ({ openDraft }) => openDraft(bridge, permit, draft, origin)),
    evidence: evidenceIn(bridge),
  },
});
