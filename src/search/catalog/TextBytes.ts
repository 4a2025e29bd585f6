/**
 * Many short texts end to end, as UTF-8 outside the JavaScript heap: half the size of strings, and no work for the
 * collector. A search reads few of them, so a long saved run stays in its file, with some pages of it in memory.
 */
import { roomFor } from "./Numbers.ts";

/** A list that was left in its file. */
export interface ListOnDisk {
  readonly length: number;
  /** Fills the buffer from this place in the list, as far as the list goes. */
  readonly read: (into: Buffer, from: number) => void;
}

const [PAGE, PAGES_HELD] = [2_048, 512];
/** A page is read with what follows it, so that a text which starts in it nearly always ends in it. */
const FRAME = PAGE + 256;

export class TextBytes {
  /** Holds the text that `locate` was last asked for. */
  located: Buffer = Buffer.alloc(0);
  length: number;
  private readonly onDisk: ListOnDisk | undefined;
  /** All that follows what is on disk. */
  private inMemory: Buffer;
  private readonly frames: Buffer;
  private readonly pageInFrame = new Int32Array(PAGES_HELD).fill(-1);

  constructor(saved: Buffer | ListOnDisk = Buffer.alloc(0)) {
    this.length = saved.length;
    this.onDisk = Buffer.isBuffer(saved) ? undefined : saved;
    // Up to the end of its memory, which has room for more.
    this.inMemory = Buffer.isBuffer(saved) ? Buffer.from(saved.buffer, saved.byteOffset) : Buffer.alloc(0);
    this.frames = Buffer.alloc(this.onDisk === undefined ? 0 : PAGES_HELD * FRAME);
  }

  private get lengthOnDisk(): number {
    return this.onDisk?.length ?? 0;
  }

  append(text: string): void {
    const used = this.length - this.lengthOnDisk;
    if (used + 3 * text.length > this.inMemory.length) {
      const larger = Buffer.allocUnsafeSlow(roomFor(used + 3 * text.length, 32));
      this.inMemory.copy(larger, 0, 0, used);
      this.inMemory = larger;
    }
    this.length += this.inMemory.write(text, used);
  }

  /** Gives the place in `located` of the text between these two places. */
  locate(start: number, end: number): number {
    const { onDisk } = this;
    if (onDisk === undefined || start >= onDisk.length) {
      this.located = this.inMemory;
      return start - this.lengthOnDisk;
    }
    const page = Math.floor(start / PAGE);
    if (end > page * PAGE + FRAME) {
      onDisk.read((this.located = Buffer.alloc(end - start)), start);
      return 0;
    }
    const frame = page % PAGES_HELD;
    if (this.pageInFrame[frame] !== page) {
      onDisk.read(this.frames.subarray(frame * FRAME, (frame + 1) * FRAME), page * PAGE);
      this.pageInFrame[frame] = page;
    }
    this.located = this.frames;
    return frame * FRAME + (start % PAGE);
  }

  /** For saving, which is only done to texts that were all read from Mail's database. */
  whole(): Buffer {
    return this.inMemory.subarray(0, this.length);
  }
}
