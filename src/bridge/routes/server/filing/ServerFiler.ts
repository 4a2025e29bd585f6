/** A connected account's filing: over IMAP what Mail cannot do, and through Mail everything else. */
import * as Effect from "effect/Effect";
import type { Change, Outcome } from "../../../../domain/Changes.ts";
import { inAllMail, onlyRelabels } from "../../../../domain/Labels.ts";
import { isOnlyOnServer, type MessageRef, sameMailbox } from "../../../../domain/Mail.ts";
import { makeCorrections, verdictsOf } from "../../../../store/Corrections.ts";
import type { MailStoreShape } from "../../../../store/MailStore.ts";
import type { Filer } from "../../Routes.ts";
import { type MessageFiler, sharedOut } from "../../SharedOut.ts";
import type { ServerContext } from "../ServerContext.ts";
import { makeRelabel } from "./Relabel.ts";
import { serverOnlyFiler } from "./ServerOnly.ts";

/** Gmail does not let a client take its Drafts label off or put it on, while Mail can move a draft. */
const isRelabelling = (change: Change, { mailbox }: MessageRef) =>
  change._tag === "Move" &&
  onlyRelabels(mailbox, change.target) &&
  ![mailbox, change.target].some(({ role }) => role === "drafts");

export const makeServerFiler = Effect.fnUntraced(function* (context: ServerContext, store: MailStoreShape) {
  const corrections = yield* makeCorrections;
  const relabel = yield* makeRelabel(context, store);
  const serverOnly = serverOnlyFiler(context);

  /** Until Mail learns of a label that the server has given, it reaches the message only in All Mail. */
  const asMailHasThem = (mail: Filer): MessageFiler => ({
    recall: mail.recall,
    change: Effect.fnUntraced(function* (change, messages, budgetMillis) {
      const verdictOn = verdictsOf(yield* corrections.current);
      const directory = yield* context.reading.directory;
      const isAhead = (message: MessageRef) =>
        verdictOn(message.mailbox, message) === true &&
        !(change._tag === "Move" && sameMailbox(change.target, message.mailbox));
      const known = messages.map((message) => (isAhead(message) ? inAllMail(directory, message) : message));
      const outcomes = yield* mail.change(change, known, budgetMillis);
      return messages.map((message, at): Outcome => {
        const outcome = outcomes[at] ?? { _tag: "NotAttempted" };
        const isInPlace = outcome._tag === "Done" && outcome.now === known[at];
        return isInPlace ? { ...outcome, message, now: message } : { ...outcome, message };
      });
    }),
  });

  return (mail: Filer): Filer => ({
    ...sharedOut((change) => {
      const throughMail = asMailHasThem(mail);
      const onLabels = change._tag === "Move" ? relabel(change) : throughMail;
      return Effect.succeed((message) => {
        if (isOnlyOnServer(message)) return serverOnly;
        return isRelabelling(change, message) ? onLabels : throughMail;
      });
    }),
    createMailbox: mail.createMailbox,
  });
});
