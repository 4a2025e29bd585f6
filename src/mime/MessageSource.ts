/** Where a message's bytes come from, so that one reader serves Mail's files, script output and attached mail. */

/** Random access to bytes. It is synchronous because a cached read costs less than a turn of the event loop. */
export interface Bytes {
  readonly size: number;
  /** For a slice: where it starts in the outermost bytes. */
  readonly offset?: number;
  /** The result may be overwritten by the next read: copy what must last. */
  readonly read: (start: number, end: number) => Buffer;
  readonly close: () => void;
}

/** The content of a part that is kept outside its message. */
export interface DetachedPart {
  /** The name that Mail gave the file, if it gave one. */
  readonly name: string | undefined;
  readonly size: number;
  /** Whether the part's transfer encoding has yet to be undone. */
  readonly encoded: boolean;
  readonly open: () => Promise<Bytes>;
}

export interface MessageSource {
  /** Throws when the message cannot be read at all. */
  readonly open: () => Bytes & { readonly cutShort?: boolean };
  /** Whether an empty part may stand for content that is kept elsewhere. */
  readonly partial: boolean;
  /** Finds such content by its IMAP part number. */
  readonly detached: (part: string) => DetachedPart | undefined;
  /** Text without a transfer encoding has been turned into UTF-8, whatever its part still declares. */
  readonly transcoded?: boolean;
  /** The character set to read its text in, whatever its parts declare. */
  readonly charset?: string | undefined;
  /** Attached messages and invitations are listed as files, and their text stays out of the body. */
  readonly filesUnread?: boolean;
  /** As `readTextStart` gave it for this message. It spares parsing the HTML, and so gives no links or warnings. */
  readonly textMap?: Uint8Array | undefined;
  /** The `.emlx` file, by which a worker thread opens the same source. Any other source is copied to it. */
  readonly file?: string;
}

export const inMemory = (bytes: Uint8Array): Bytes => {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return { size: buffer.length, read: (start, end) => buffer.subarray(start, end), close: () => {} };
};

export const fromBytes = (bytes: Uint8Array): MessageSource => ({
  open: () => inMemory(bytes),
  partial: false,
  detached: () => undefined,
});

/** A range of `bytes`, which stays its owner's to close. */
export const slice = (bytes: Bytes, from: number, to: number): Bytes => ({
  size: to - from,
  offset: (bytes.offset ?? 0) + from,
  read: (start, end) => bytes.read(from + start, Math.min(from + end, to)),
  close: () => {},
});
