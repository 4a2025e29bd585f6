/** What waits in the Outbox. Null when Mail is not running, since asking would launch it. */
import { recipientsOf } from "./composing/OutgoingMessage.ts";
import { unixSeconds } from "./lib/Columns.ts";
import { attempt, entry, ifExists } from "./lib/Session.ts";
import { list, reach } from "./lib/Table.ts";

export const run = entry((_: null, session) => {
  if (!session.mail.running()) return null;
  const { messages } = session.mail.outbox;
  return [...list(session, messages).ids].flatMap((id) => {
    session.checkDeadline();
    // One that goes out meanwhile no longer waits.
    const queued = ifExists(() => {
      const message = reach(messages, id);
      return {
        sender: message.sender() ?? "",
        subject: (message.subject() ?? "").normalize("NFC"),
        sentAt: unixSeconds(attempt(() => message.dateSent())),
        ...recipientsOf(message),
      };
    });
    return queued ?? [];
  });
});
