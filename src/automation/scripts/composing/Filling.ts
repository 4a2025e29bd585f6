/** Puts recipients and files into an outgoing message. */
import type { Address } from "../../../domain/Address.ts";
import type { Recipients } from "../../../domain/Changes.ts";
import { filePath, type JxaOutgoing } from "../lib/Jxa.ts";
import { poll } from "../lib/Polling.ts";
import { attempt, type Session } from "../lib/Session.ts";
import { bareAddress, recipientsOf } from "./OutgoingMessage.ts";

const BETWEEN_FILES_MILLIS = 300;
const FILES_WITHIN_MILLIS = 15_000;

const FIELDS = [
  ["to", "toRecipients", "ToRecipient"],
  ["cc", "ccRecipients", "CcRecipient"],
  ["bcc", "bccRecipients", "BccRecipient"],
] as const;

const includes = (people: ReadonlyArray<Address>, { address }: Address) =>
  people.some((person) => bareAddress(person.address) === bareAddress(address));

/** Nobody whom Mail has chosen for a reply is added again. With `only`, those who are not wanted go first. */
export const address = (session: Session, outgoing: JxaOutgoing, wanted: Recipients, only: boolean): void => {
  const chosen = () => {
    const { to, cc } = recipientsOf(outgoing);
    // Mail's automatic copy to the user changes with the sender, which is set later.
    const user = bareAddress(outgoing.sender());
    return { to, cc: cc.filter((person) => bareAddress(person.address) !== user) };
  };
  let present = chosen();
  if (only) {
    if (!present.to.every((person) => includes(wanted.to, person))) session.mail.delete(outgoing.toRecipients);
    if (!present.cc.every((person) => includes(wanted.cc, person))) session.mail.delete(outgoing.ccRecipients);
    present = chosen();
  }
  for (const [field, elements, constructor] of FIELDS) {
    for (const person of wanted[field]) {
      if (includes(present.to, person) || includes(present.cc, person)) continue;
      outgoing[elements].push(session.mail[constructor](person.name === "" ? { address: person.address } : person));
    }
  }
};

/** Mail attaches in the background, and a save that comes too early drops files without an error. */
export const attach = (session: Session, outgoing: JxaOutgoing, files: ReadonlyArray<string>, hasText: boolean) => {
  const { attachments, paragraphs } = outgoing.content;
  for (const file of files) {
    const withProperties = { fileName: filePath(file) };
    const putBelowText = () => {
      session.mail.make({ new: "attachment", withProperties, at: paragraphs.at(-1).after });
      return true;
    };
    // A push puts the file above the text, but needs no paragraph, and Mail may have dropped the text.
    if (!(hasText && attempt(putBelowText))) attachments.push(session.mail.Attachment(withProperties));
    session.wait(BETWEEN_FILES_MILLIS);
  }
  const count = poll(
    session,
    FILES_WITHIN_MILLIS,
    () => attempt(() => attachments.length),
    (attached) => attached === undefined || attached >= files.length,
  );
  session.wait(1000 + (count === undefined ? 500 * files.length : 0));
};
