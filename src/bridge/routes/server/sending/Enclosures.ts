/** Files on their way into a message. */
import * as Effect from "effect/Effect";
import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { detectMimeType } from "nodemailer/lib/mime-funcs";
import type { Enclosure } from "../../../../domain/Content.ts";
import { describeCause, InvalidInput } from "../../../../domain/Errors.ts";

export const bytesAt = (path: string) =>
  Effect.tryPromise({
    try: () => readFile(path),
    catch: (cause) =>
      new InvalidInput({ message: `The file "${basename(path)}" cannot be read: ${describeCause(cause)}` }),
  });

export const attached = (paths: ReadonlyArray<string>) =>
  Effect.forEach(paths, (path) =>
    Effect.map(bytesAt(path), (bytes): Enclosure => {
      // macOS hands out decomposed names, which Windows shows with loose accents.
      const name = basename(path).normalize("NFC");
      const mimeType = detectMimeType(name);
      return { name, mimeType, bytes, charset: mimeType.startsWith("text/") && isUtf8(bytes) ? "utf-8" : undefined };
    }),
  );
