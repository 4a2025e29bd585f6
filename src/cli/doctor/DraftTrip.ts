/** Makes one draft, then finds, reads, marks, moves and deletes it. */
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { MailError } from "../../domain/Errors.ts";
import { mailDeleteMessage } from "../../tools/catalog/MailDeleteMessage.ts";
import { mailGetAttachment } from "../../tools/catalog/MailGetAttachment.ts";
import { mailGetMessage } from "../../tools/catalog/MailGetMessage.ts";
import { mailMarkMessage } from "../../tools/catalog/MailMarkMessage.ts";
import { mailMoveMessage } from "../../tools/catalog/MailMoveMessage.ts";
import { mailOrganize } from "../../tools/catalog/MailOrganize.ts";
import { mailUndo } from "../../tools/catalog/MailUndo.ts";
import { checkIdentity } from "./Assumptions.ts";
import { type Check, note, ok, REPORT_IT } from "./Check.ts";
import { makeDraft } from "./FreshDrafts.ts";
import { expect, FILE, idIn, step, TEXT, type Trip } from "./Trip.ts";

/** If its last check is ok, the message is in Trash. */
export const draftTrip = Effect.fnUntraced(function* (trip: Trip) {
  const { account, target } = trip;
  const made = yield* step(
    "Make a draft",
    Effect.as(makeDraft(trip), ok("Make a draft", "Mail kept its sender, recipient, text and file")),
  );
  if (made.status === "failed") return [made];

  const bridge = yield* MailBridge;
  const onDraft = <R>(name: string, check: (message_id: string) => Effect.Effect<Check, MailError, R>) =>
    step(name, Effect.flatMap(idIn(trip, "drafts"), check));

  const found = yield* onDraft("Find it", () => Effect.succeed(ok("Find it", "listed in Drafts")));
  if (found.status === "failed")
    return [made, { ...found, fix: `Delete the test draft in Mail by hand. ${REPORT_IT}` }];

  return [
    made,
    found,
    yield* onDraft("Message identity", (id) => Effect.flatMap(bridge.find(id), checkIdentity)),
    yield* onDraft("Read it", (message_id) =>
      Effect.map(mailGetMessage.run({ message_id, include: ["html"] }), ({ body_text, html }) => {
        const wrapped = html?.includes('type="cite"') ? "Mail wraps it as a quotation" : "Mail does not wrap it";
        return expect("Read it", body_text.includes(TEXT), `the text is whole; ${wrapped}`);
      }),
    ),
    yield* onDraft("Read its file", (message_id) =>
      Effect.map(mailGetAttachment.run({ message_id, attachment: FILE }), ({ text }) =>
        expect("Read its file", text === TEXT, "the file is whole"),
      ),
    ),
    yield* onDraft(
      "Mark it",
      Effect.fnUntraced(function* (message_id) {
        const { isRead } = yield* bridge.find(message_id);
        yield* mailMarkMessage.run({ message_id, is_read: !isRead });
        yield* mailOrganize.run({ action: "flag", flag_color: "green", message_ids: [message_id] });
        const marked = yield* Effect.repeat(bridge.find(message_id), {
          until: (now) => now.isRead !== isRead && now.flagColor === "green",
          schedule: Schedule.spaced(500),
          times: 6,
        });
        return marked.isRead !== isRead && marked.flagColor !== "green"
          ? note("Mark it", "the read state shows, but not the flag's colour")
          : expect("Mark it", marked.isRead !== isRead, "the read state and the flag's colour show");
      }),
    ),
    yield* onDraft("Move it", (message_id) =>
      mailMoveMessage.run({ message_id, target_mailbox: target }).pipe(
        Effect.flatMap(({ operation_id }) => mailUndo.run({ operation_id })),
        Effect.map(({ restored }) =>
          expect("Move it", restored === 1, `it reached the ${target}, and undo brought it back`),
        ),
        Effect.catchIf(
          (error) => error._tag === "ChangeNotConfirmed" && account.usesLabels,
          () => Effect.succeed(note("Move it", "on Gmail, Mail does not take the old label off")),
        ),
      ),
    ),
    yield* onDraft("Delete it", (message_id) =>
      Effect.as(mailDeleteMessage.run({ message_id }), ok("Delete it", "it went to Trash")),
    ),
  ];
});
