/** What a message says, once its bytes are decoded. */
import type { Address } from "./Address.ts";

export interface Header {
  /** Lower case. */
  readonly name: string;
  /** Unfolded, with encoded words decoded. */
  readonly value: string;
}

export interface MessageHeaders {
  readonly all: ReadonlyArray<Header>;
  readonly subject: string;
  readonly from: ReadonlyArray<Address>;
  readonly to: ReadonlyArray<Address>;
  readonly cc: ReadonlyArray<Address>;
  readonly bcc: ReadonlyArray<Address>;
  readonly replyTo: ReadonlyArray<Address>;
  /** Message-IDs are kept without their angle brackets. */
  readonly messageId: string | undefined;
  readonly inReplyTo: string | undefined;
  readonly references: ReadonlyArray<string>;
}

export interface AttachmentInfo {
  /** The IMAP part number, such as `2` or `1.2`. */
  readonly part: string;
  readonly name: string;
  readonly mimeType: string;
  /** The decoded size; an estimate when the bytes are not on disk. */
  readonly sizeBytes: number;
  /** The character set that the part declares. */
  readonly charset?: string;
  /** Without brackets. HTML shows the file by it, as `cid:…`. */
  readonly contentId?: string;
}

/** One part of a message's body. */
export interface Passage {
  readonly text: string;
  readonly html: string | undefined;
}

export interface Link {
  readonly text: string;
  readonly url: string;
}

export interface ReadOptions {
  /** The character set to read the text in, whatever it declares. */
  readonly charset?: string | undefined;
}

export interface MessageContent {
  readonly headers: MessageHeaders;
  /** What a person would see, without hidden text. */
  readonly text: string;
  /** True when there is text that could not be got at, as in an encrypted message. The warnings say why. */
  readonly textOutOfReach: boolean;
  readonly html: string | undefined;
  /** What `text` and `html` were joined from, when there is more than one part. */
  readonly passages?: ReadonlyArray<Passage>;
  readonly links: ReadonlyArray<Link>;
  readonly attachments: ReadonlyArray<AttachmentInfo>;
  /** Plain versions that say much more than the HTML that is shown. They are read only on request. */
  readonly unshown?: ReadonlyArray<AttachmentInfo>;
  /** What was removed, cut or unreadable, and why. */
  readonly warnings: ReadonlyArray<string>;
}

/** Without the files inside an attached message, which travel with it. */
export const ownFiles = ({ attachments }: MessageContent): ReadonlyArray<AttachmentInfo> =>
  attachments.filter(({ part }) => !attachments.some((outer) => part.startsWith(`${outer.part}.`)));

/** A file that goes into a message. With a `contentId`, it is a picture that the HTML shows. */
export interface Enclosure {
  readonly name: string;
  readonly mimeType: string;
  readonly charset?: string | undefined;
  readonly contentId?: string | undefined;
  readonly bytes: Uint8Array;
}

export interface Signature {
  readonly text: string;
  readonly html: string;
  readonly pictures: ReadonlyArray<Enclosure>;
}

/** No signature and no note means that none is selected. */
export interface SelectedSignature {
  readonly signature: Signature | undefined;
  readonly notes: ReadonlyArray<string>;
}
