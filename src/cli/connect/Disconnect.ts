/** The `disconnect` command. */
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import { answersTo, nameKey } from "../../domain/Names.ts";
import { readServersFile, writeServersFile } from "../../servers/ServersFile.ts";
import { findMailsAccount, refusal, removePasswords, serversPath } from "./ServerEntries.ts";

export const disconnect = Effect.fnUntraced(function* (name: string) {
  const path = yield* serversPath;
  const entries = yield* readServersFile(path);
  // An entry's own name is enough, since its account may be gone from Mail.
  let going = entries.filter((entry) => nameKey(entry.account) === nameKey(name));
  if (going.length === 0 && entries.length > 0) {
    const { account } = yield* findMailsAccount(name);
    going = entries.filter((entry) => answersTo(account, entry.account));
  }
  if (going.length === 0) {
    const connected = entries.map(({ account }) => account).join(", ") || "none";
    return yield* refusal(`${name} is not connected. Connected accounts: ${connected}.`);
  }
  const remaining = entries.filter((entry) => !going.includes(entry));
  yield* writeServersFile(path, remaining);
  yield* removePasswords(going, remaining);
  yield* Console.log(`${name} is disconnected and goes through Mail. Revoke its app password at the provider too.`);
});
