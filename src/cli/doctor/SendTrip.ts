/** Sends one message to the user's own address and a reply to it, moves and restores it, and clears all of it away. */
import * as Effect from "effect/Effect";
import { mailDeleteMessage } from "../../tools/catalog/MailDeleteMessage.ts";
import { mailGetMessage } from "../../tools/catalog/MailGetMessage.ts";
import { mailMoveMessage } from "../../tools/catalog/MailMoveMessage.ts";
import { mailReplyMessage } from "../../tools/catalog/MailReplyMessage.ts";
import { mailSendMessage } from "../../tools/catalog/MailSendMessage.ts";
import { mailUndo } from "../../tools/catalog/MailUndo.ts";
import { type Check, failed, failedWith, note, ok } from "./Check.ts";
import { expect, FILE, idIn, listedIn, step, TEXT, type Trip, watchDrafts, watching } from "./Trip.ts";

const ARRIVES_WITHIN_MILLIS = 60_000;
/** A sent message has been seen to save itself after 7 s. */
const STRAYS_WITHIN_MILLIS = 15_000;

const sent = (name: string, { status }: { readonly status: string }) =>
  status === "sent"
    ? ok(name, "it left the Outbox")
    : status === "queued"
      ? failed(name, "it waits in the Outbox", "Bring the account online. The message then goes out.")
      : failed(name, "the settings kept it as a draft", "Run this with settings that allow sending.");

const moveAndUndo = Effect.fnUntraced(function* (trip: Trip, mailbox: string) {
  const name = "Move and undo";
  const target_mailbox = trip.target === mailbox ? "junk" : trip.target;
  const isGmailArchive = trip.account.usesLabels && mailbox === "inbox" && target_mailbox === "archive";
  return yield* Effect.gen(function* () {
    const { operation_id } = yield* mailMoveMessage.run({ message_id: yield* idIn(trip, mailbox), target_mailbox });
    if (isGmailArchive) trip.shown.gmailMove = "move";
    const { restored } = yield* mailUndo.run({ operation_id });
    yield* idIn(trip, mailbox);
    return expect(name, restored === 1, "it left its mailbox and came back");
  }).pipe(
    Effect.catchTag("ChangeNotConfirmed", (error) => {
      if (!trip.account.usesLabels) return Effect.fail(error);
      if (isGmailArchive) trip.shown.gmailMove = error.message.includes("came back") ? "bounce" : "label";
      return Effect.succeed(note(name, "on Gmail, Mail does not take the old label off"));
    }),
  );
});

const lookForStrays = Effect.fnUntraced(function* (trip: Trip, replySubject: string, wasLeft: boolean) {
  const { namesakes } = yield* watchDrafts(replySubject, [], STRAYS_WITHIN_MILLIS);
  // Closing a message straight after the send hides whether it would have saved itself.
  if (namesakes.length > 0 && !wasLeft) trip.shown.autosaveAfterSend = "despite-close";
  const count = Math.max(namesakes.length, (yield* listedIn(trip, "drafts")).length);
  return count === 0 ? ok("Stray drafts", "none") : note("Stray drafts", `${count}, of which the result had warned`);
});

const clearAway = Effect.fnUntraced(function* (trip: Trip) {
  for (const mailbox of new Set(["drafts", "inbox", "sent", trip.target])) {
    for (const { message_id } of yield* listedIn(trip, mailbox)) yield* mailDeleteMessage.run({ message_id });
  }
  return ok("Clear away", "the test messages went to Trash");
});

const afterSending = Effect.fnUntraced(function* (trip: Trip, checks: Array<Check>) {
  const mailbox = yield* idIn(trip, "inbox", ARRIVES_WITHIN_MILLIS).pipe(
    Effect.as("inbox"),
    Effect.catchTag("MessageNotFound", () => Effect.succeed("sent")),
  );
  const message_id = yield* idIn(trip, mailbox);
  const { body_text, attachments } = yield* mailGetMessage.run({ message_id });
  if (mailbox === "sent") checks.push(note("Receive it", "not within a minute, so the copy in Sent is used"));
  checks.push(
    expect(
      "Read what was sent",
      body_text.includes(TEXT) && attachments.some(({ name }) => name === FILE),
      "its text and file are whole",
    ),
  );

  const { result, seen } = yield* watching(mailReplyMessage.run({ message_id, body: "Received.", signature: false }));
  checks.push(sent("Send a reply", result));
  const strays = lookForStrays(trip, result.subject, seen.has("draft left after sending"));
  if (result.sent) checks.push(yield* step("Stray drafts", strays));
  checks.push(yield* step("Move and undo", moveAndUndo(trip, mailbox)));
});

export const sendTrip = Effect.fnUntraced(
  function* (trip: Trip) {
    const { account, address, subject } = trip;
    const { result, seen } = yield* watching(
      mailSendMessage.run({
        to: [address],
        subject,
        body: TEXT,
        attachments: [FILE],
        from_account: account.id,
        signature: false,
      }),
    );
    const checks = [sent("Send", result)];
    if (result.sent) trip.shown.draftStaysAfterSend = seen.has("draft left after sending");
    if (result.status === "sent") {
      yield* Effect.catch(afterSending(trip, checks), (error) =>
        Effect.sync(() => checks.push(failedWith("After sending", error))),
      );
    }
    return [...checks, yield* step("Clear away", clearAway(trip))];
  },
  Effect.catch((error) => Effect.succeed([failedWith("Send", error)])),
);
