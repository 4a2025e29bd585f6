/** Makes the trip's draft beside another open message, which it then discards, and sees what Mail does to both. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { saveOf } from "../../bridge/routes/mail/composing/DraftCopies.ts";
import type { MessageRef } from "../../domain/Mail.ts";
import { Settings } from "../../domain/Settings.ts";
import { openGate } from "../../operations/Gate.ts";
import { mailComposeDraft } from "../../tools/catalog/MailComposeDraft.ts";
import { FILE, TEXT, type Trip, watchDrafts, watching } from "./Trip.ts";

const RENUMBERED_WITHIN_MILLIS = 35_000;

const fateOf = Effect.fnUntraced(function* (saved: MessageRef, millis: number) {
  const [now] = (yield* watchDrafts(saved.subject, [saveOf(saved)], millis)).namesakes;
  if (now === undefined) return undefined;
  return now.headerId === (saved.headerId ?? "") ? (now.number === saved.number ? "same" : "synced") : "saved again";
});

/** Only a draft that names its sender is known to be saved again, so the other shows the sync alone. */
const renumbering = Effect.fnUntraced(function* (unnamed: MessageRef, named: MessageRef) {
  const [withSender, without] = [yield* fateOf(named, RENUMBERED_WITHIN_MILLIS), yield* fateOf(unnamed, 0)];
  if (withSender === undefined || without === undefined) return undefined;
  if (withSender !== "saved again") return withSender === "synced" && "sync";
  return without === "saved again" ? "true or both" : without === "synced" ? "both" : true;
});

export const makeDraft = Effect.fnUntraced(function* ({ account, address, subject, shown }: Trip) {
  const [bridge, settings] = [yield* MailBridge, yield* Settings];
  const firstSaves: Array<MessageRef> = [];
  const noting = Effect.provideService(MailBridge, {
    ...bridge,
    prepare: (...args) => Effect.tap(bridge.prepare(...args), ({ draft }) => Effect.sync(() => firstSaves.push(draft))),
  });

  const sender = yield* (yield* noting(openGate("draft"))).senderFor(account);
  const other = yield* sender.stage({
    _tag: "New",
    // Mail's default account may be hidden.
    sender: settings.accounts === undefined ? undefined : { account, address },
    subject: `${subject} beside`,
    body: TEXT,
    files: [],
    to: [{ name: "", address }],
    cc: [],
    bcc: [],
  });
  const beside = Effect.gen(function* () {
    const { seen } = yield* mailComposeDraft
      .run({ to: [address], subject, body: TEXT, attachments: [FILE], from_account: account.id, signature: false })
      .pipe(noting, Effect.provideService(Settings, { ...settings, visibleDrafts: false }), watching);
    shown.pushBindsOther = seen.has("push bound to another message");
    const [unnamed, named] = firstSaves;
    const value = unnamed && named && (yield* renumbering(unnamed, named));
    if (value !== undefined) shown.draftRenumbering = value;
  });
  yield* Effect.onError(beside, () => Effect.ignore(other.discard, { log: true }));

  const { seen } = yield* watching(other.discard);
  const way = (["delete", "mailbox"] as const).find((one) => seen.has(`draft removed by ${one}`));
  if (way !== undefined) shown.draftRemovedBy = way;
  else if (seen.has("draft removed by closing")) shown.draftRemovedBy = "close";
}, Effect.scoped);
