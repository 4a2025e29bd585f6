/** Joins many strings. Long text waits outside the heap, where piece by piece it would cost several times its size. */

const HELD_CHARS = 64 * 1024;
/** Only reserved, not used, until it is written to. */
const MAX_BYTES = 1024 * 1024 * 1024;

export class TextBuilder {
  private recent = "";
  private earlier: ArrayBuffer | undefined;

  add(text: string): void {
    this.recent += text;
    if (this.recent.length >= HELD_CHARS) this.spill();
  }

  /** Adds text that is in UTF-8 already. */
  addBytes(bytes: Uint8Array): void {
    this.spill();
    this.room(bytes.length).set(bytes);
  }

  /** Gives the text and leaves the builder empty. */
  take(): string {
    const stored = this.earlier;
    if (stored === undefined) {
      const text = this.recent;
      this.recent = "";
      return text;
    }
    this.spill();
    const text = Buffer.from(stored, 0, stored.byteLength).toString();
    stored.resize(0);
    return text;
  }

  private spill(): void {
    this.room(Buffer.byteLength(this.recent)).write(this.recent);
    this.recent = "";
  }

  /** The next `size` bytes of the store. */
  private room(size: number): Buffer {
    const stored = (this.earlier ??= new ArrayBuffer(0, { maxByteLength: MAX_BYTES }));
    const start = stored.byteLength;
    stored.resize(start + size);
    return Buffer.from(stored, start, size);
  }
}
