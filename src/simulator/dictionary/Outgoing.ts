/** Outgoing messages and their windows, as scripts see them. */
import { formatAddress } from "../../domain/Address.ts";
import { attachFile, newOutgoing, recipientsOf, senderOf, setSender, writeContent } from "../app/Compose.ts";
import { fail, HANDLER_FAILED, refuse, WRONG_TYPE } from "../app/Errors.ts";
import type { Mail } from "../app/Mail.ts";
import { setVisible } from "../app/Sending.ts";
import type { Outgoing, RecipientKind } from "../app/State.ts";
import {
  booleanArgument,
  type Classes,
  type Elements,
  entity,
  FilePath,
  type Made,
  madeAs,
  textArgument,
} from "./Model.ts";

const SETTERS = {
  subject: (outgoing: Outgoing, _: Mail, value: unknown) => {
    outgoing.subject = textArgument(value, "subject").replaceAll("\r", " ");
  },
  visible: (outgoing: Outgoing, mail: Mail, value: unknown) =>
    setVisible(mail, outgoing, booleanArgument(value, "visible")),
  sender: (outgoing: Outgoing, mail: Mail, value: unknown) => setSender(mail, outgoing, textArgument(value, "sender")),
  // Only AppleScript can be relied on to write an answer's content.
  content: (outgoing: Outgoing, _: Mail, value: unknown) =>
    outgoing.original === undefined ? writeContent(outgoing, textArgument(value, "content")) : fail(WRONG_TYPE),
};

export const outgoingMessages: Elements<undefined> = {
  kind: "outgoingMessage",
  all: (_, mail) => mail.state.outgoing.map((outgoing) => entity("outgoingMessage", outgoing)),
  push: (_, mail, made) => {
    const fields = madeAs(made, "OutgoingMessage", Object.keys(SETTERS));
    const other = mail.state.outgoing.find(({ sent }) => !sent);
    const outgoing = newOutgoing(mail, { visible: fields["visible"] === true });
    for (const [name, set] of Object.entries(SETTERS)) if (name in fields) set(outgoing, mail, fields[name]);
    return entity("outgoingMessage", mail.switches.pushBindsOther ? (other ?? outgoing) : outgoing);
  },
};

/** Frontmost first. */
export const withWindows = (mail: Mail): ReadonlyArray<Outgoing> =>
  mail.state.outgoing.filter(({ visible }) => visible).toReversed();

export const windowTitle = ({ subject }: Outgoing): string => subject || "New Message";

export const windows: Elements<undefined> = {
  kind: "window",
  all: (_, mail) => withWindows(mail).map((outgoing) => entity("window", outgoing)),
};

const recipients = (...kinds: ReadonlyArray<RecipientKind>): Elements<Outgoing> => ({
  kind: "recipient",
  all: (outgoing, mail) =>
    kinds.flatMap((kind) => recipientsOf(mail, outgoing, kind)).map((person) => entity("recipient", person)),
});

const pushableRecipients = (kind: RecipientKind, className: string): Elements<Outgoing> => ({
  ...recipients(kind),
  // The event of AppleScript's `delete every to recipient`, which shipped scripts send to a reply (TG-Techie/apple-mail-mcp).
  deleteAll: (outgoing) => {
    outgoing[kind] = [];
  },
  push: (outgoing, _, made) => {
    const { address, name = "" } = madeAs(made, className, ["address", "name"]);
    const person = { address: textArgument(address, "address"), name: textArgument(name, "name") };
    outgoing[kind].push(person);
    return entity("recipient", person);
  },
});

export const pathArgument = (fileName: unknown): string =>
  fileName instanceof FilePath ? fileName.path : textArgument(fileName, "fileName");

const pushAttachment = (outgoing: Outgoing, mail: Mail, made: Made) => {
  attachFile(mail, outgoing, pathArgument(madeAs(made, "Attachment", ["fileName"])["fileName"]), true);
  return undefined;
};

const stillOpen = (outgoing: Outgoing, mail: Mail) => mail.state.outgoing.find((open) => open === outgoing);

export const OUTGOING_CLASSES: Classes<
  "outgoingMessage" | "richText" | "lastParagraph" | "endOfText" | "attachment" | "window"
> = {
  outgoingMessage: {
    refresh: stillOpen,
    properties: {
      id: ({ id }) => id,
      subject: ({ subject }) => subject,
      visible: ({ visible }) => visible,
      sender: (outgoing, mail) => formatAddress(senderOf(mail, outgoing)),
      content: (outgoing) => entity("richText", outgoing),
    },
    leadsTo: { content: "richText" },
    setters: SETTERS,
    elements: {
      recipients: recipients("to", "cc", "bcc"),
      toRecipients: pushableRecipients("to", "ToRecipient"),
      ccRecipients: pushableRecipients("cc", "CcRecipient"),
      bccRecipients: pushableRecipients("bcc", "BccRecipient"),
    },
  },
  richText: {
    elements: {
      attachments: {
        kind: "attachment",
        all: ({ files }, mail) => {
          if (mail.switches.attachmentCountThrows) fail(HANDLER_FAILED);
          return files.filter(({ listedAt }) => listedAt <= mail.state.clock).map((file) => entity("attachment", file));
        },
        push: pushAttachment,
      },
      paragraphs: {
        kind: "lastParagraph",
        all: () => refuse("Paragraphs can only be added to."),
        last: (outgoing) => (outgoing.content ? entity("lastParagraph", outgoing) : undefined),
        push: pushAttachment,
      },
    },
  },
  lastParagraph: {
    properties: { after: (outgoing) => entity("endOfText", outgoing) },
    leadsTo: { after: "endOfText" },
  },
  endOfText: {},
  attachment: { properties: { fileName: ({ name }) => new FilePath(name) } },
  window: { refresh: stillOpen, properties: { name: windowTitle } },
};
