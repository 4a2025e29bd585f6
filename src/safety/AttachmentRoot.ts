/** The one folder that files may be attached from or saved to. */
import * as Effect from "effect/Effect";
import { existsSync, realpathSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { AttachmentRefused, describeCause } from "../domain/Errors.ts";
import { Settings } from "../domain/Settings.ts";

export const refuse = (path: string, why: string) =>
  new AttachmentRefused({ path, message: `The file ${JSON.stringify(path)} ${why}.` });

export const attempt = <A>(path: string, why: string, work: (signal: AbortSignal) => Promise<A>) =>
  Effect.tryPromise({ try: work, catch: (cause) => refuse(path, `${why}: ${describeCause(cause)}`) });

/** The real path of the root. `file` only serves the error. */
export const realRoot = Effect.fnUntraced(function* (doing: "attached" | "saved", file: string) {
  const { attachmentRoot } = yield* Settings;
  const refused = (why: string) =>
    new AttachmentRefused({ path: file, reason: "no_folder", message: `No file can be ${doing}, since ${why}.` });
  if (attachmentRoot === undefined) return yield* refused("APPLE_MAIL_MCP_ALLOWED_ATTACHMENT_ROOT is not set");
  return yield* Effect.tryPromise({
    try: () => realpath(attachmentRoot),
    catch: (cause) => refused(`the attachment folder cannot be opened: ${describeCause(cause)}`),
  });
});

/** A path as a caller types it: from the root, from `~`, or absolute. */
export const fromRoot = (root: string, path: string): string =>
  resolve(root, path.startsWith("~/") ? join(homedir(), path.slice(2)) : path);

export const isInside = (folder: string, path: string): boolean => join(path, sep).startsWith(join(folder, sep));

/** For a folder that is off limits. A Mac's disk ignores case and the form of accents, so this does too. */
export const mayBeInside = (folder: string, realPath: string): boolean => {
  const folded = (path: string) => path.normalize("NFC").toLowerCase();
  return isInside(folded(existsSync(folder) ? realpathSync(folder) : folder), folded(realPath));
};
