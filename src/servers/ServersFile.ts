/** `servers.json`, format version 1: the accounts that the user has connected. It holds no password. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { mkdir, open, realpath, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { describeCause, MailUnavailable } from "../domain/Errors.ts";
import type { ServerAccount } from "../domain/Settings.ts";

const VERSION = 1;

/** What the user added to an entry survives a rewrite of the file. */
const Entry = Schema.StructWithRest(
  Schema.Struct({
    account: Schema.NonEmptyString,
    imap: Schema.String,
    smtp: Schema.String,
    password_command: Schema.optional(Schema.Array(Schema.String)),
    full_name: Schema.optional(Schema.String),
    aliases: Schema.optional(Schema.Array(Schema.String)),
  }),
  [Schema.Record(Schema.String, Schema.Unknown)],
);

const decodeFile = Schema.decodeUnknownEffect(
  Schema.Struct({ version: Schema.Literal(VERSION), accounts: Schema.Array(Entry) }),
);

/** `where` is the file's path, or the name of the library's setting. */
export const unusableServers = (where: string, fault: string, cause?: unknown): MailUnavailable =>
  new MailUnavailable({ reason: "servers_file", message: `${where} cannot be used: ${fault}.`, cause });

const decodeServers = (where: string, json: unknown): Effect.Effect<ReadonlyArray<ServerAccount>, MailUnavailable> =>
  Effect.mapBoth(decodeFile(json), {
    onSuccess: ({ accounts }) => accounts,
    onFailure: ({ message }) =>
      unusableServers(where, `it is not in format version ${VERSION} (${message.replace(/\s+/g, " ")})`),
  });

/** For the entries that a host gives as values, which no compiler may have seen. */
export const checkEntries = (where: string, accounts: unknown) => decodeServers(where, { version: VERSION, accounts });

const isAbsent = (cause: unknown) => cause instanceof Error && "code" in cause && cause.code === "ENOENT";

/** The file names programs to run and servers to give a password to, so only the user may be able to change it. */
const readOwnFile = async (path: string): Promise<string> => {
  const file = await open(path);
  try {
    const { mode, uid } = await file.stat();
    if (uid !== 0 && uid !== process.getuid?.()) throw new Error("it belongs to another user");
    if ((mode & 0o022) !== 0) throw new Error('others can write to it, which "chmod 600" mends');
    return new TextDecoder().decode(await file.readFile());
  } finally {
    await file.close();
  }
};

/** No file means no connected account. */
export const readServersFile = Effect.fnUntraced(function* (
  path: string,
): Effect.fn.Return<ReadonlyArray<ServerAccount>, MailUnavailable> {
  const text = yield* Effect.tryPromise({
    try: () => readOwnFile(path).catch((cause: unknown) => (isAbsent(cause) ? undefined : Promise.reject(cause))),
    catch: (cause) => unusableServers(path, describeCause(cause), cause),
  });
  if (text === undefined) return [];
  // The parser's own message quotes the text, in which someone may have put a password.
  const json = yield* Effect.try({
    try: (): unknown => JSON.parse(text),
    catch: (cause) =>
      unusableServers(path, `it is not valid JSON${/ at position \d+/.exec(describeCause(cause))?.[0] ?? ""}`),
  });
  return yield* decodeServers(path, json);
});

/** Replaces the file in one step, so that a running server never reads half of it. A link to it stays a link. */
export const writeServersFile = (path: string, accounts: ReadonlyArray<ServerAccount>) =>
  Effect.tryPromise({
    try: async () => {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      const target = await realpath(path).catch((cause: unknown) => (isAbsent(cause) ? path : Promise.reject(cause)));
      const next = `${target}.${process.pid}`;
      await writeFile(next, `${JSON.stringify({ version: VERSION, accounts }, null, 2)}\n`, {
        mode: 0o600,
        flag: "wx",
      });
      await rename(next, target);
    },
    catch: (cause) => unusableServers(path, `it could not be written (${describeCause(cause)})`, cause),
  });
