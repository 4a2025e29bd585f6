/** Saves a file inside the attachment folder. It never replaces a file, and never writes through a link out of it. */
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Predicate from "effect/Predicate";
import { constants } from "node:fs";
import { copyFile, mkdir, realpath, stat } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import { safeFileName } from "../domain/FileName.ts";
import { nameKey } from "../domain/NameKey.ts";
import { Settings } from "../domain/Settings.ts";
import { attempt, fromRoot, isInside, mayBeInside, realRoot, refuse } from "./AttachmentRoot.ts";

const unlessThere = (creation: Promise<unknown>): Promise<boolean> =>
  creation.then(
    () => true,
    (cause) => (Predicate.hasProperty(cause, "code") && cause.code === "EEXIST" ? false : Promise.reject(cause)),
  );

const HIDDEN = "has a part that starts with a dot";
const isHidden = (part: string): boolean => part.trimStart().startsWith(".");

/** A file in a Library folder can be a launch agent or one of Mail's own, and the state folder says where mail is sent. */
const checkFolder = Effect.fnUntraced(function* (root: string, folder: string, asked: string) {
  const { stateDir, library } = yield* Settings;
  if (!isInside(root, folder)) return yield* refuse(asked, `would lie outside the attachment folder ${root}`);
  if (relative(root, folder).split(sep).some(isHidden)) return yield* refuse(asked, HIDDEN);
  if (mayBeInside(stateDir, folder)) return yield* refuse(asked, "would lie in this server's state folder");
  const isMails = ["Mail", "Accounts"].some((name) => mayBeInside(join(library, name), folder));
  if (isMails || folder.normalize("NFKC").toLowerCase().split(sep).includes("library")) {
    return yield* refuse(asked, "would lie in a Library folder, where nothing is saved");
  }
  return folder;
});

/** The folders below the root, and the file's name unless the path ends in a slash or names a folder. */
const partsOf = Effect.fnUntraced(function* (root: string, saveAs: string) {
  if (/[\p{Cc}\p{Cf}]/u.test(saveAs)) return yield* refuse(saveAs, "has a control character in its path");
  const path = fromRoot(root, saveAs);
  // The caller may know the root by the name in the setting, which can be a link.
  const base = [root, (yield* Settings).attachmentRoot ?? root].find((folder) => isInside(folder, path));
  if (base === undefined) return yield* refuse(saveAs, `would lie outside the attachment folder ${root}`);
  const parts = relative(base, path).split(sep).filter(Boolean);
  if (parts.some(isHidden) || saveAs.split("/").includes("..")) return yield* refuse(saveAs, HIDDEN);
  // Whatever keeps the path from being looked at fails the save too, with its cause.
  const found = yield* Effect.option(Effect.tryPromise(() => stat(path)));
  return saveAs.endsWith("/") || Option.exists(found, (entry) => entry.isDirectory())
    ? { folders: parts, name: undefined }
    : { folders: parts.slice(0, -1), name: parts.at(-1) };
});

/** Checks where a file would go, and gives the function that copies it there under a name that is free. */
export const destinationFor = Effect.fn("SaveFile.destinationFor")(function* (saveAs: string | undefined) {
  const root = yield* realRoot("saved", saveAs ?? "");
  const { folders, name: chosen } =
    saveAs === undefined ? { folders: [], name: undefined } : yield* partsOf(root, saveAs.trim());
  yield* checkFolder(root, join(root, ...folders), saveAs ?? root);
  const { servers } = yield* Settings;

  return Effect.fnUntraced(function* (ownName: string, source: string) {
    const asked = saveAs ?? ownName;
    let folder = root;
    for (const part of folders) {
      const next = join(folder, part);
      const real = yield* attempt(asked, "cannot be saved", () => unlessThere(mkdir(next)).then(() => realpath(next)));
      folder = yield* checkFolder(root, real, asked);
    }
    for (let copy = 1; ; copy++) {
      const name = safeFileName(chosen ?? ownName, copy);
      // The servers file names programs to run, and may not exist yet.
      if (typeof servers === "string" && nameKey(name) === nameKey(basename(servers))) continue;
      const path = join(folder, name);
      // Creating exclusively also fails on a link, dangling or not, so nothing is written through one.
      if (yield* attempt(asked, "cannot be saved", () => unlessThere(copyFile(source, path, constants.COPYFILE_EXCL))))
        return path;
    }
  });
});
