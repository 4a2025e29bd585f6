/** A whole message, and its MIME. */
import MailComposer from "nodemailer/lib/mail-composer";
import { encodeWord } from "nodemailer/lib/mime-funcs";
import MimeNode from "nodemailer/lib/mime-node";
import { type Address, formatAddress } from "../../domain/Address.ts";
import { type Envelope, everyone } from "../../domain/Changes.ts";
import type { Enclosure, Header } from "../../domain/Content.ts";

export interface Threading {
  readonly inReplyTo: string | undefined;
  readonly references: ReadonlyArray<string>;
}

export interface Letter extends Envelope, Threading {
  readonly replyTo: ReadonlyArray<Address>;
  /** Others that leave with it, such as a priority. */
  readonly headers: ReadonlyArray<Header>;
  readonly text: string;
  /** A whole document. */
  readonly html: string | undefined;
  readonly files: ReadonlyArray<Enclosure>;
}

/** The address as SMTP takes it, with an international domain in ASCII. Undefined when no mail can go there. */
export const smtpAddress = ({ address }: Address): string | undefined =>
  /^[^<>]+@[^<>]+$/.test(address) ? new MimeNode().setEnvelope({ to: { address } }).getEnvelope().to[0] : undefined;

export const unusableAddresses = (envelope: Envelope): ReadonlyArray<string> =>
  [envelope.from, ...everyone(envelope)].filter((person) => smtpAddress(person) === undefined).map(formatAddress);

const withCrlf = (text: string) => text.toWellFormed().replace(/\r\n?|\n/g, "\r\n");

/** Left bare, a subject that looks encoded would be decoded, and an endless word could not be folded. */
const subjectField = (subject: string) => (/=\?|\S{900}/.test(subject) ? encodeWord(subject, "B", 52) : subject);

/** An attached message may not be encoded, so one that SMTP would damage travels as a plain file. */
const typeOf = ({ mimeType, charset, bytes }: Enclosure): string => {
  if (!/^(?:message|multipart)\//.test(mimeType)) {
    return charset !== undefined && /^[\w-]+$/.test(charset) ? `${mimeType}; charset=${charset}` : mimeType;
  }
  const isFit = mimeType === "message/rfc822" && !/\0|\r(?!\n)|^.{999}/m.test(Buffer.from(bytes).toString("latin1"));
  return isFit ? mimeType : "application/octet-stream";
};

/** The message as its recipients get it, and so without Bcc. */
export const writeLetter = (letter: Letter, headerId: string, date: Date): Promise<Buffer> =>
  new MailComposer({
    from: letter.from,
    to: [...letter.to],
    cc: [...letter.cc],
    replyTo: [...letter.replyTo],
    subject: subjectField(letter.subject),
    messageId: `<${headerId}>`,
    date,
    inReplyTo: letter.inReplyTo,
    references: [...letter.references],
    headers: letter.headers.map(({ name, value }) => ({ key: name, value })),
    text: withCrlf(letter.text || "\n"),
    html: letter.html && withCrlf(letter.html),
    attachments: letter.files.map((file) => ({
      filename: file.name,
      contentType: typeOf(file),
      contentDisposition: file.contentId === undefined ? "attachment" : "inline",
      cid: file.contentId,
      content: Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.byteLength),
    })),
    newline: "windows",
    disableFileAccess: true,
    disableUrlAccess: true,
  })
    .compile()
    .build();

/** The user's own copy, which also has the Bcc and a `privateField` of ours. */
export const ownCopy = (message: Buffer, bcc: ReadonlyArray<Address>, privateField: string): Buffer => {
  const blind = bcc.map((person) => MimeNode.encodeHeaderValue("Bcc", { ...person })).join(",\r\n ");
  return Buffer.concat([Buffer.from(`${privateField}\r\n${blind && `Bcc: ${blind}\r\n`}`), message]);
};
