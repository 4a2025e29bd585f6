/** Why Mail's files cannot be read, as a plain exception, so that code without Effect can throw it. */
import { realpathSync } from "node:fs";
import { describeCause } from "../domain/Errors.ts";
import type { StoreStatus } from "../domain/Status.ts";
import { isSqliteFault } from "../platform/Sqlite.ts";

export type FaultState = Exclude<StoreStatus["state"], "ready">;

export class StoreFault extends Error {
  readonly state: FaultState;

  constructor(state: FaultState, message: string, cause?: unknown) {
    super(message, { cause });
    this.state = state;
  }
}

const codeOf = (cause: unknown): unknown => (cause instanceof Error && "code" in cause ? cause.code : undefined);

const isAbsent = (cause: unknown): boolean => codeOf(cause) === "ENOENT" || codeOf(cause) === "ENOTDIR";

/** macOS refuses with EPERM and no prompt. The grant follows the resolved path, and Claude Desktop passes none on. */
const denial = (): string =>
  "Access to Mail's files was denied. Give Full Disk Access to the app that starts this server (your terminal or " +
  `editor) or, under Claude Desktop, to the program that runs it: ${realpathSync(process.execPath)}`;

/** Whether it comes from SQLite, a file or a declared fault. Anything else is a defect of this program. */
export const isExpected = (cause: unknown): boolean =>
  cause instanceof StoreFault || isSqliteFault(cause) || (cause instanceof Error && "syscall" in cause);

/** Classifies whatever the file system or SQLite threw. */
export const faultOf = (cause: unknown): StoreFault => {
  if (cause instanceof StoreFault) return cause;
  if (codeOf(cause) === "EPERM" || codeOf(cause) === "EACCES") return new StoreFault("denied", denial(), cause);
  return new StoreFault("unreadable", `Mail's files could not be read: ${describeCause(cause)}`, cause);
};

/** The result, or undefined when the file is not there. Any other failure is thrown on, a denial above all. */
export const unlessAbsent = <A>(read: () => A): A | undefined => {
  try {
    return read();
  } catch (cause) {
    if (isAbsent(cause)) return undefined;
    throw cause;
  }
};
