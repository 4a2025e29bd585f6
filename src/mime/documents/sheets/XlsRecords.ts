/** The records of an xls file ([MS-XLS] 2.1.4), and the strings in them. */

const CONTINUE = 0x3c;

/** A record, read from its start. One that is too long for the format goes on in further pieces. */
export class XlsRecord {
  readonly type: number;
  readonly data: Buffer;
  private readonly pieces: ReadonlyArray<Buffer>;
  private piece = 0;
  private at = 0;

  constructor(type: number, data: Buffer, more: ReadonlyArray<Buffer>) {
    this.type = type;
    this.data = data;
    this.pieces = [data, ...more];
  }

  get isRead(): boolean {
    return this.piece >= this.pieces.length - 1 && this.at >= this.current.length;
  }

  skip(bytes: number): this {
    this.at += bytes;
    while (this.at > this.current.length) this.nextPiece(this.at - this.current.length);
    return this;
  }

  /** An unsigned number of this many bytes. */
  number(bytes: 1 | 2 | 4): number {
    if (this.at === this.current.length) this.nextPiece(0);
    this.at += bytes;
    return this.current.readUIntLE(this.at - bytes, bytes);
  }

  /** Each piece says anew whether its characters take one byte or two. */
  characters(count: number, flags: number): string {
    let text = "";
    for (let width = (flags & 1) + 1; ; width = (this.number(1) & 1) + 1) {
      const end = Math.min(this.current.length, this.at + (count - text.length) * width);
      text += this.current.toString(width === 2 ? "utf16le" : "latin1", this.at, end);
      this.at = end;
      if (text.length >= count) return text;
    }
  }

  string(lengthBytes: 1 | 2): string {
    const count = this.number(lengthBytes);
    return count === 0 ? "" : this.characters(count, this.number(1));
  }

  private get current(): Buffer {
    const piece = this.pieces[this.piece];
    if (piece === undefined) throw new Error("a record is cut short");
    return piece;
  }

  private nextPiece(at: number): void {
    this.piece++;
    this.at = at;
  }
}

export function* xlsRecords(stream: Buffer, start: number): Generator<XlsRecord> {
  let at = start;
  const take = (): Buffer => {
    const from = at + 4;
    at = from + stream.readUInt16LE(at + 2);
    return stream.subarray(from, at);
  };
  while (at + 4 <= stream.length) {
    const type = stream.readUInt16LE(at);
    const data = take();
    const more: Array<Buffer> = [];
    while (at + 4 <= stream.length && stream.readUInt16LE(at) === CONTINUE) more.push(take());
    yield new XlsRecord(type, data, more);
  }
}
