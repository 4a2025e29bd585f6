/** Writing and sending mail through Mail's scripting. */
import * as Effect from "effect/Effect";
import { ScriptRunner } from "../../../../automation/ScriptRunner.ts";
import { bareAddress } from "../../../../automation/scripts/composing/OutgoingMessage.ts";
import { parseAddressList } from "../../../../domain/Address.ts";
import type { Queued } from "../../../../domain/Changes.ts";
import type { MailReading } from "../../../MailBridge.ts";
import { outboxScript } from "./ComposingScripts.ts";
import * as DraftCopies from "./DraftCopies.ts";
import * as HeldDrafts from "./HeldDrafts.ts";
import * as SendOrKeep from "./SendOrKeep.ts";

export const make = Effect.fnUntraced(function* (reading: Pick<MailReading, "directory" | "read" | "stageAttachment">) {
  const runner = yield* ScriptRunner;
  const copies = yield* DraftCopies.make(reading);
  const windows: HeldDrafts.OpenWindows = new Map();

  const outbox = Effect.gen(function* () {
    const waiting = yield* runner.run(outboxScript, null);
    if (waiting === null) return undefined;
    return waiting.map(({ sender, ...rest }): Queued => ({
      ...rest,
      from: parseAddressList(sender)?.[0] ?? { name: "", address: bareAddress(sender) },
    }));
  }).pipe(Effect.withSpan("Composing.outbox"));

  return {
    ...(yield* SendOrKeep.make(reading, copies, windows)),
    holdDraft: yield* HeldDrafts.make(copies, windows),
    outbox,
  };
});
