/** Has Mail write one attachment of a received message to a file. */
import { elementAt, filePath } from "./lib/Jxa.ts";
import { type MessageTarget, resolve } from "./lib/Resolve.ts";
import { attempt, entry, errorNumberOf } from "./lib/Session.ts";

export interface SaveInput {
  readonly message: MessageTarget;
  readonly name: string;
  readonly path: string;
}

export type SaveOutput = "saved" | "noMessage" | "notListed" | "ambiguous" | "refused" | "notAllowed";

/** Some Macs answer this for every folder, whether or not the file is downloaded. */
const PRIVILEGE_VIOLATION = -10004;

export const run = entry(({ message, name, path }: SaveInput, session): SaveOutput => {
  const resolved = resolve(session, message);
  if (resolved === undefined) return "noMessage";
  const { mailAttachments } = resolved.message;
  const length = attempt(() => mailAttachments.length);
  if (length === undefined) return "refused";
  // Ids repeat, and the specifiers that Mail hands back go by id. So positions reach them, and a unique name picks one.
  const attachments = Array.from({ length }, (_, position) => elementAt(mailAttachments, position));
  const [attachment, rival] = attachments.filter((one) => {
    session.checkDeadline();
    return attempt(() => one.name())?.normalize("NFC") === name.normalize("NFC");
  });
  if (attachment === undefined) return "notListed";
  if (rival !== undefined) return "ambiguous";
  const save = (): SaveOutput => {
    try {
      session.mail.save(attachment, { in: filePath(path) });
      return "saved";
    } catch (error) {
      if (errorNumberOf(error) === PRIVILEGE_VIOLATION) return "notAllowed";
      throw error;
    }
  };
  return attempt(save) ?? "refused";
});
