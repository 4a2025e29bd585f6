/** The streams at the top of a compound file, the container of Office before 2007 ([MS-CFB]). */

const ENTRY_BYTES = 128;
const SMALL_SECTOR = 64;
const SMALL_STREAM = 4096;
/** Higher sector numbers end a chain or mark a sector as free. */
const LAST_SECTOR = 0xfffffffa;

const numbersIn = (bytes: Buffer): Array<number> =>
  Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readUInt32LE(index * 4));

/** The sectors from `first` on. No chain is longer than `limit` unless it is a loop. */
const chain = (first: number, limit: number, next: (sector: number) => number | undefined): Array<number> => {
  const sectors: Array<number> = [];
  for (let at: number | undefined = first; at !== undefined && at <= LAST_SECTOR; at = next(at)) {
    if (sectors.push(at) > limit) throw new Error("its sectors form a loop");
  }
  return sectors;
};

const streamReader = (store: Buffer, size: number, table: ReadonlyArray<number>) => (first: number) =>
  Buffer.concat(
    chain(first, store.length / size + 1, (at) => table[at]).map((at) => store.subarray(at * size, (at + 1) * size)),
  );

/** Gives a stream by its name, in any case. */
export const compoundStreams = (bytes: Uint8Array): ((name: string) => Buffer | undefined) => {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const size = file.readUInt16LE(30) === 12 ? 4096 : 512;
  const store = file.subarray(size);
  const count = Math.ceil(store.length / size);
  const numbersAt = (sector: number) => numbersIn(store.subarray(sector * size, (sector + 1) * size));

  const lists = chain(file.readUInt32LE(68), count, (sector) => numbersAt(sector).at(-1));
  const tableSectors = numbersIn(file.subarray(76, 512)).concat(lists.flatMap((list) => numbersAt(list).slice(0, -1)));
  const large = streamReader(store, size, tableSectors.slice(0, Math.ceil((count * 4) / size)).flatMap(numbersAt));
  const directory = large(file.readUInt32LE(48));
  const small = streamReader(large(directory.readUInt32LE(116)), SMALL_SECTOR, numbersIn(large(file.readUInt32LE(60))));

  // The entries of one folder form a tree. An embedded document has streams of the same names, in a folder of its own.
  const entries = new Map<string, Buffer>();
  const ids = new Set([directory.readUInt32LE(76)]);
  for (const id of ids) {
    const entry = directory.subarray(id * ENTRY_BYTES, (id + 1) * ENTRY_BYTES);
    if (entry.length < ENTRY_BYTES) continue;
    entries.set(
      entry
        .toString("utf16le", 0, 64)
        .replace(/\0[^]*/, "")
        .toLowerCase(),
      entry,
    );
    ids.add(entry.readUInt32LE(68)).add(entry.readUInt32LE(72));
  }

  return (name) => {
    const entry = entries.get(name.toLowerCase());
    if (entry === undefined) return undefined;
    const length = entry.readUInt32LE(120);
    const stream = (length < SMALL_STREAM ? small : large)(entry.readUInt32LE(116));
    if (stream.length < length) throw new Error("it is cut short");
    return stream.subarray(0, length);
  };
};
