/** New mail and forwards. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { isOnlyOnServer } from "../../domain/Mail.ts";
import { type Gate, openGate } from "../Gate.ts";
import { untilAnswered } from "./Answered.ts";
import { dispatch, saveDraft } from "./Dispatch.ts";
import { chooseDeparture } from "./FromAddress.ts";
import { checkSubject, checkWriting, invalid, type Writing } from "./WritingChecks.ts";

export interface NewMail extends Writing {
  readonly subject: string;
}

const newMail = Effect.fnUntraced(function* (gate: Gate, request: NewMail) {
  const isSend = gate.action === "send";
  const subject = yield* checkSubject(request.subject);
  if (subject === "" && isSend) return yield* invalid("The subject is empty, and a message needs one to be sent.");
  const { written, facts } = yield* checkWriting(request, { needsTo: isSend });
  const departure = yield* chooseDeparture(gate, request.fromAccount);
  return {
    ...facts,
    ...departure,
    composition: { ...written, _tag: "New", sender: departure.identity, subject },
  } as const;
});

export const composeDraft = Effect.fn("Compose.composeDraft")(function* (request: NewMail) {
  const gate = yield* openGate("draft");
  return yield* saveDraft(gate, yield* newMail(gate, request));
}, Effect.scoped);

export const sendMessage = Effect.fn("Compose.sendMessage")(function* (request: NewMail) {
  const gate = yield* openGate("send");
  return yield* dispatch(gate, yield* newMail(gate, request));
}, untilAnswered);

export const forwardMessage = Effect.fn("Compose.forwardMessage")(function* (
  request: Writing & { readonly messageId: string; readonly draft: boolean },
) {
  const gate = yield* openGate(request.draft ? "draft" : "forward");
  const { written, facts } = yield* checkWriting(request, { needsTo: true });
  const original = yield* MailBridge.use((bridge) => bridge.find(request.messageId));
  const departure = yield* chooseDeparture(gate, request.fromAccount, { message: original, headers: undefined });
  if (isOnlyOnServer(original) && departure.sender.route === "mail") {
    return yield* invalid("Only the server has this draft so far. Another account can forward it once Mail has it.");
  }
  const composition = { ...written, _tag: "Forward", sender: departure.identity, original } as const;
  return yield* dispatch(gate, { ...facts, ...departure, composition });
}, untilAnswered);
