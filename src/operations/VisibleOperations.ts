/** Keeps the journal's entries about hidden accounts out of sight, as the bridge does with their mail. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../bridge/MailBridge.ts";
import { OperationNotFound } from "../domain/Errors.ts";
import { Settings } from "../domain/Settings.ts";
import { transact } from "../journal/Journal.ts";
import { findOperation, isVisible } from "../journal/Operations.ts";

/** It does not ask Mail unless accounts are restricted. */
export const visibleAccounts = Effect.gen(function* () {
  if ((yield* Settings).accounts === undefined) return undefined;
  const { accounts } = yield* MailBridge.use((bridge) => bridge.directory);
  return accounts.map(({ id }) => id.toLowerCase());
});

export const visibleOperation = Effect.fnUntraced(function* (by: "id" | "plan_id", id: string) {
  const found = yield* transact((database) => findOperation(database, by, id.trim()));
  const visible = yield* visibleAccounts;
  if (found !== undefined && isVisible(found, visible)) return found;
  const message = `There is no ${by === "id" ? "operation" : "plan"} "${id.slice(0, 80)}" in the journal.`;
  return yield* new OperationNotFound({ message });
});
