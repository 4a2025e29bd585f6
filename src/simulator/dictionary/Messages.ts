/** Received messages and their parts, as scripts see them. */
import { type Address, formatAddress } from "../../domain/Address.ts";
import { COST, DELAY } from "../app/Costs.ts";
import { fail, HANDLER_FAILED, refuse } from "../app/Errors.ts";
import { type Reached, setMailbox } from "../app/Filing.ts";
import { costsExtra, draftAge, type Mail } from "../app/Mail.ts";
import { fetchMessage } from "../app/Reading.ts";
import { isDetached } from "../disk/Emlx.ts";
import { colourOf, type FLAG_BITS, hasFlag } from "../disk/Flags.ts";
import { addressesIn, decodedBody, header, plainText } from "../message/Parse.ts";
import { decodeWords } from "../message/Words.ts";
import { booleanArgument, type Classes, type Data, type Elements, entity, isEntity } from "./Model.ts";

/** An hour that the clocks repeat, and a second of rounding. */
const DRIFT_SECONDS = 3601;

const asDate = (seconds: number | undefined) => (seconds === undefined ? null : new Date(seconds * 1000));

const asText = (bytes: string) => Buffer.from(bytes, "latin1").toString();

const flag =
  (name: keyof typeof FLAG_BITS) =>
  ({ row }: Reached) =>
    hasFlag(row.flags, name);

const setFlag =
  (name: keyof typeof FLAG_BITS) =>
  ({ row }: Reached, mail: Mail, value: unknown) =>
    mail.disk.setFlags(row, { [name]: booleanArgument(value, "A status") });

/** Mail knows a message's headers without downloading its body. */
const headersOf = ({ row }: Reached, mail: Mail) => mail.disk.files.fetch(row);

const allHeaders = (message: Reached, mail: Mail) => {
  const { root } = headersOf(message, mail) ?? fail(HANDLER_FAILED);
  const text = `${asText(root.head)}\n`;
  // Mail drops a date that it cannot parse, and the line end with it.
  const shown = Number.isNaN(Date.parse(header(root, "date"))) ? text.replace(/^Date:.*\n/im, "Date: ") : text;
  return mail.switches.bareCrHeaders ? shown.replaceAll("\n", "\r") : shown;
};

const peopleIn = (message: Reached, mail: Mail, kind: "to" | "cc" | "bcc"): ReadonlyArray<Address> => {
  if (kind !== "bcc") return mail.disk.recipients(message.row, kind);
  const parsed = headersOf(message, mail);
  return parsed ? addressesIn(parsed, kind) : [];
};

const recipients = (...kinds: ReadonlyArray<"to" | "cc" | "bcc">): Elements<Reached> => ({
  kind: "recipient",
  all: (message, mail) =>
    kinds.flatMap((kind) => peopleIn(message, mail, kind)).map((person) => entity("recipient", person)),
});

/** The part's bytes, if they are on this Mac. */
export const localBytes = ({ row, part }: Data["mailAttachment"], mail: Mail): Buffer | undefined => {
  const local = mail.disk.files.readLocal(row)?.leaves.find(({ number }) => number === part.number);
  return local === undefined || isDetached(local) ? undefined : decodedBody(local);
};

export const MESSAGE_CLASSES: Classes<"message" | "recipient" | "header" | "mailAttachment"> = {
  message: {
    refresh: ({ row: { id }, via }, mail) => {
      const row = mail.disk.row(id);
      return row && { row, via };
    },
    properties: {
      id: ({ row }) => row.id,
      messageId: ({ row }, mail) => mail.disk.messageId(row),
      // Text comes back decomposed (danielhopkins/apple-tools, on macOS 27).
      subject: ({ row }, mail) =>
        (mail.switches.driftedValues ? row.subject.replace(/^Re: /, "") : row.subject).normalize("NFD"),
      sender: ({ row }) => formatAddress(row.sender),
      replyTo: (message, mail) => {
        const parsed = headersOf(message, mail);
        return decodeWords(parsed ? header(parsed.root, "reply-to") : "") || formatAddress(message.row.sender);
      },
      messageSize: ({ row }) => row.size,
      dateReceived: ({ row: { received } }, mail) =>
        asDate(received && received + (mail.switches.driftedValues ? DRIFT_SECONDS : 0)),
      dateSent: ({ row }) => asDate(row.sent),
      readStatus: flag("read"),
      flaggedStatus: flag("flagged"),
      junkMailStatus: flag("junk"),
      deletedStatus: flag("deleted"),
      wasRepliedTo: flag("answered"),
      wasForwarded: flag("forwarded"),
      flagIndex: ({ row }, mail) => {
        if (mail.switches.unreadableColumns) fail(HANDLER_FAILED);
        return hasFlag(row.flags, "flagged") ? colourOf(row.flags) : -1;
      },
      // On Gmail this is All Mail, however the message was reached.
      mailbox: ({ row }) => entity("mailbox", row.mailbox),
      allHeaders,
      content: ({ row }, mail) => {
        costsExtra(mail, COST.content);
        return plainText(fetchMessage(mail, row));
      },
      source: ({ row }, mail) => {
        costsExtra(mail, COST.source);
        if (draftAge(mail, row.id) < DELAY.draftReadable) fail(HANDLER_FAILED);
        return asText(fetchMessage(mail, row).source);
      },
    },
    leadsTo: { mailbox: "mailbox" },
    setters: {
      readStatus: setFlag("read"),
      flaggedStatus: setFlag("flagged"),
      junkMailStatus: setFlag("junk"),
      flagIndex: ({ row }, mail, colour) => {
        if (typeof colour !== "number" || !Number.isInteger(colour) || colour < -1 || colour > 6)
          return refuse("flagIndex runs from -1 to 6.");
        mail.disk.setFlags(row, colour === -1 ? { flagged: false } : { flagged: true, colour });
      },
      deletedStatus: () => refuse("Setting deletedStatus can crash Mail."),
      mailbox: (message, mail, target) =>
        isEntity(target) && target.kind === "mailbox"
          ? setMailbox(mail, message, target.data)
          : refuse("A message's mailbox must be an account's own mailbox."),
    },
    elements: {
      recipients: recipients("to", "cc", "bcc"),
      toRecipients: recipients("to"),
      ccRecipients: recipients("cc"),
      bccRecipients: recipients("bcc"),
      headers: {
        kind: "header",
        all: (message, mail) => headersOf(message, mail)?.root.headers.map((field) => entity("header", field)) ?? [],
      },
      mailAttachments: {
        kind: "mailAttachment",
        all: ({ row }, mail, inBulk) =>
          (inBulk ? [] : fetchMessage(mail, row).leaves)
            .filter(({ fileName }) => fileName !== undefined)
            .map((part) => entity("mailAttachment", { row, part })),
      },
    },
  },
  recipient: { properties: { address: ({ address }) => address, name: ({ name }) => name || null } },
  header: { properties: { name: ({ name }) => name, content: ({ value }) => decodeWords(value) } },
  mailAttachment: {
    // A reference that Mail handed back goes by id.
    refresh: ({ row, part }, mail) => {
      const first =
        mail.switches.repeatedAttachmentIds && fetchMessage(mail, row).leaves.find(({ fileName }) => fileName);
      return { row, part: first || part };
    },
    properties: {
      id: ({ part }, mail) => (mail.switches.repeatedAttachmentIds ? "2" : part.number),
      name: ({ part }) => part.fileName?.normalize("NFD"),
      mimeType: () => fail(HANDLER_FAILED),
      fileSize: ({ part }) => part.body.length,
      downloaded: (attachment, mail) => localBytes(attachment, mail) !== undefined,
    },
  },
};
