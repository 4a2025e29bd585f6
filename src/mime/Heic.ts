/** An iPhone's HEIC photos, which models do not take. macOS's own `sips` makes a JPEG, and a decoder need not be shipped. */
import * as Effect from "effect/Effect";
import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { describeCause } from "../domain/Errors.ts";
import { Limits } from "../domain/Limits.ts";
import { scratchFolder } from "../platform/PrivateFiles.ts";

/** Undefined where there is no `sips`, or it fails. */
export const jpegFromHeic = (bytes: Uint8Array): Effect.Effect<Uint8Array | undefined> =>
  Effect.flatMap(scratchFolder, (folder) =>
    Effect.tryPromise({
      try: async (signal) => {
        const [heic, jpeg] = [join(folder, "photo.heic"), join(folder, "photo.jpg")];
        await writeFile(heic, bytes, { mode: 0o600 });
        await promisify(execFile)("sips", ["-s", "format", "jpeg", heic, "--out", jpeg], { signal });
        return readFile(jpeg);
      },
      catch: describeCause,
    }),
  ).pipe(
    Effect.timeout(`${Limits.parseSeconds} seconds`),
    Effect.scoped,
    Effect.catch((cause) => Effect.as(Effect.logDebug(`sips made no JPEG: ${describeCause(cause)}`), undefined)),
  );
