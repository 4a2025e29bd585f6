/** Reads an attachment for an agent. Parsing runs in a worker thread, so no file can stall or exhaust the server. */
import * as Effect from "effect/Effect";
import * as Semaphore from "effect/Semaphore";
import { LRUCache } from "lru-cache";
import { subtle } from "node:crypto";
import type { Worker } from "node:worker_threads";
import { Limits } from "../domain/Limits.ts";
import type { FileAnswer, FileRequest } from "./containers/FileAtPath.ts";
import { type DocumentFile, unreadable } from "./documents/Formats.ts";
import { jpegFromHeic } from "./Heic.ts";
import { startParser, TOO_SLOW, whyItStopped } from "./ParserThread.ts";
import { isHeic, pictureContent } from "./Pictures.ts";

/** Each may take the whole limit on memory. */
const threads = Semaphore.makeUnsafe(2);

/** Texts by the digest of their file, so that a long document is parsed once for all its pages. The longest fits. */
const parsed = new LRUCache<string, FileAnswer>({ maxSize: Limits.textBytes + 2 ** 20, max: 100 });

const answerOf = (worker: Worker): Effect.Effect<FileAnswer> =>
  Effect.callback((resume) => {
    worker.once("message", (answer: FileAnswer) => resume(Effect.succeed(answer)));
    worker.on("error", (error) => resume(Effect.succeed(unreadable(whyItStopped(error)))));
    worker.once("exit", () => resume(Effect.succeed(unreadable(whyItStopped(undefined)))));
  });

const parse = (request: FileRequest): Effect.Effect<FileAnswer> =>
  Effect.acquireUseRelease(
    Effect.try({ try: () => startParser("Document", request), catch: (error) => unreadable(whyItStopped(error)) }),
    answerOf,
    (worker) => Effect.promise(() => worker.terminate()),
  ).pipe(
    Effect.catch(Effect.succeed),
    Effect.timeoutOrElse({
      duration: `${Limits.parseSeconds} seconds`,
      orElse: () => Effect.succeed(unreadable(TOO_SLOW)),
    }),
    (parsing) => threads.withPermit(parsing),
  );

const keyOf = async ({ file, ...request }: FileRequest): Promise<string> => {
  const digest = Buffer.from(await subtle.digest("SHA-256", file.bytes)).toString("base64");
  return JSON.stringify([digest, file.name, file.mimeType, file.charset, request]);
};

const CONVERTED = "The picture is shown as a JPEG. Saving gives the original.";

const readConverted = Effect.fnUntraced(function* (name: string, bytes: Uint8Array) {
  const file = { name, mimeType: "image/jpeg", bytes };
  const shown = pictureContent(file) ?? (yield* parse({ file, path: "", charset: undefined, withBytes: false }));
  return shown._tag === "Picture" ? { ...shown, copy: shown.copy ?? { bytes, warning: CONVERTED } } : shown;
});

/** Reads a file, or the one that `path` names inside it. */
export const readDocument = Effect.fn("Document.read")(function* (
  file: DocumentFile,
  { path = "", charset, withBytes = false }: Partial<Omit<FileRequest, "file">> = {},
): Effect.fn.Return<FileAnswer> {
  const jpeg = path === "" && isHeic(file.bytes) ? yield* jpegFromHeic(file.bytes) : undefined;
  if (jpeg !== undefined) return yield* readConverted(file.name, jpeg);
  const picture = path === "" ? pictureContent(file) : undefined;
  if (picture !== undefined) return picture;
  const request = { file, path, charset, withBytes };
  const key = yield* Effect.promise(() => keyOf(request));
  const answer = parsed.get(key) ?? (yield* parse(request));
  if (answer._tag === "Text" && answer.inner?.bytes === undefined) {
    parsed.set(key, answer, { size: answer.text.length + 1 });
  }
  return answer;
});
