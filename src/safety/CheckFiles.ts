/** The check on files that are to be attached. */
import * as Effect from "effect/Effect";
import { createHash } from "node:crypto";
import { constants, createWriteStream } from "node:fs";
import { type FileHandle, lstat, mkdir, open, realpath } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Limits } from "../domain/Limits.ts";
import { Settings } from "../domain/Settings.ts";
import { scratchFolder } from "../platform/PrivateFiles.ts";
import { attempt, fromRoot, isInside, mayBeInside, realRoot, refuse } from "./AttachmentRoot.ts";

export interface CheckedFile {
  /** The private copy, under the name that the caller gave. */
  readonly path: string;
  readonly name: string;
  readonly sizeBytes: number;
  readonly sha256: string;
}

const openInside = Effect.fnUntraced(function* (root: string, path: string) {
  if (/\p{Cc}/u.test(path)) return yield* refuse(path, "has a control character in its path");
  const given = fromRoot(root, path);
  // One answer for both cases, so that an agent cannot probe for files elsewhere.
  const absent = refuse(path, `does not exist or lies outside the attachment folder ${root}`);
  const real = yield* Effect.tryPromise({ try: () => realpath(given), catch: () => absent });
  if (!isInside(root, real)) return yield* absent;
  if (mayBeInside((yield* Settings).stateDir, real)) return yield* refuse(path, "is in this server's state folder");

  const read = <A>(work: () => Promise<A>) => attempt(path, "cannot be read", work);
  const named = yield* read(() => lstat(real));
  if (!named.isFile()) return yield* refuse(path, "is not a regular file");
  // Should a pipe or a link have taken the file's place by now, these flags neither wait for it nor follow it.
  const handle = yield* Effect.acquireRelease(
    read(() => open(real, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW)),
    (opened) => Effect.promise(() => opened.close()),
  );
  const opened = yield* read(() => handle.stat());
  const isSame = opened.isFile() && opened.dev === named.dev && opened.ino === named.ino;
  if (!isSame || (yield* read(() => realpath(real))) !== real) return yield* refuse(path, "changed while it was read");
  return { given: path, name: basename(given), sizeBytes: opened.size, handle };
});

const copyAndHash = async (handle: FileHandle, sizeBytes: number, to: string, signal: AbortSignal) => {
  const hash = createHash("sha256");
  // Reading one byte too many shows a file that has grown, without following it for ever.
  const source = handle.createReadStream({ start: 0, end: sizeBytes });
  const copy = createWriteStream(to, { flags: "wx", mode: 0o600 });
  source.on("data", (chunk) => hash.update(chunk));
  await pipeline(source, copy, { signal });
  return { sha256: hash.digest("hex"), copiedBytes: copy.bytesWritten };
};

/** Checks the files and copies them from the open descriptors, so that the very bytes that passed are attached. */
export const checkFiles = Effect.fn("CheckFiles.checkFiles")(function* (paths: ReadonlyArray<string>) {
  const [first] = paths;
  if (first === undefined) return [];
  const excess = paths[Limits.outgoingFiles];
  if (excess !== undefined)
    return yield* refuse(excess, `takes the message past the limit of ${Limits.outgoingFiles} files`);
  const root = yield* realRoot("attached", first);
  let total = 0;
  const files = yield* Effect.forEach(paths, (path) =>
    Effect.filterOrFail(
      openInside(root, path),
      ({ sizeBytes }) => (total += sizeBytes) <= Limits.outgoingFileBytes,
      () => refuse(path, `takes the message past the limit of ${Limits.outgoingFileBytes / 2 ** 20} MB of files`),
    ),
  );
  const scratch = yield* scratchFolder;
  return yield* Effect.forEach(
    files,
    Effect.fnUntraced(function* ({ given, name, sizeBytes, handle }, index) {
      const folder = join(scratch, String(index));
      const path = join(folder, name);
      const { sha256, copiedBytes } = yield* attempt(given, "cannot be copied", (signal) =>
        mkdir(folder).then(() => copyAndHash(handle, sizeBytes, path, signal)),
      );
      if (copiedBytes !== sizeBytes) return yield* refuse(given, "changed while it was read");
      return { path, name, sizeBytes, sha256 } satisfies CheckedFile;
    }),
  );
});
