/**
 * Mail that was fetched from an account's server because Mail has not stored it. It lies beside the index, which
 * reads it in place of Mail's own file, and so it outlasts a rebuild.
 */
import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensurePrivateFile } from "../../platform/PrivateFiles.ts";
import type { EnvelopeIndex } from "../../store/EnvelopeIndex.ts";
import { text } from "../../platform/Sqlite.ts";
import { ORDER_DATE, ROW_HASH } from "../catalog/Timeline.ts";

const folderIn = (indexFolder: string) => join(indexFolder, "fetched");

/** It holds more than the row's number, which means other mail once Mail has rebuilt its database. */
const nameOf = (index: EnvelopeIndex, number: number): string =>
  text(
    index
      .statement(
        `SELECT m.ROWID || '-' || ${ORDER_DATE} || '-' || (${ROW_HASH}) || '.eml' AS name FROM messages m WHERE m.ROWID = ?`,
      )
      .get(number)?.["name"],
  );

export const keepFetched = (indexFolder: string, index: EnvelopeIndex, number: number, bytes: Uint8Array): void => {
  const name = nameOf(index, number);
  if (name === "") return;
  const unfinished = ensurePrivateFile(folderIn(indexFolder), `${name}.${process.pid}`);
  writeFileSync(unfinished, bytes);
  renameSync(unfinished, join(folderIn(indexFolder), name));
};

/** Gives a row's file, if it has one here. */
export const fetchedFinder = (indexFolder: string, index: EnvelopeIndex): ((number: number) => string | undefined) => {
  const folder = folderIn(indexFolder);
  if (!existsSync(folder)) return () => undefined;
  return (number) => {
    const name = nameOf(index, number);
    return name !== "" && existsSync(join(folder, name)) ? join(folder, name) : undefined;
  };
};

/** Removes the files of mail that Mail no longer has. */
export const pruneFetched = (indexFolder: string, index: EnvelopeIndex): void => {
  const folder = folderIn(indexFolder);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const current = nameOf(index, Number.parseInt(name, 10) || 0);
    if (current === "" || !name.startsWith(current)) rmSync(join(folder, name), { force: true });
  }
};
