/** One page of what the user has selected in Mail, as `mail_overview` gives it. */
import * as Effect from "effect/Effect";
import type { MailBridgeShape } from "../../bridge/MailBridge.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { combineCoverage, COMPLETE } from "../../domain/Mail.ts";
import { resolveAccount } from "../../domain/Names.ts";
import { inOrder, pageOf, type Paging } from "../../domain/triage/Overview.ts";
import { cursorAt } from "./Cursor.ts";
import { summarize } from "./Summary.ts";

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
