/** Mail's preferences: the settings that its database does not hold. */
import * as Effect from "effect/Effect";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addressKey, keysOf, parseAddressList } from "../domain/Address.ts";
import type { Account } from "../domain/Mail.ts";
import { orDropped } from "../platform/Dropped.ts";
import { entriesOf, parsePropertyList, type PlistValue } from "./PropertyList.ts";
import { unlessAbsent } from "./StoreFault.ts";

const MAIN = "Containers/com.apple.mail/Data/Library/Preferences/com.apple.mail.plist";
const SHARED = "Preferences/com.apple.mail-shared.plist";

export const readPreferences = async (library: string, file = MAIN): Promise<Readonly<Record<string, PlistValue>>> => {
  const bytes = unlessAbsent(() => readFileSync(join(library, file)));
  return entriesOf(bytes && (await parsePropertyList(bytes)));
};

/** The account under "Send new messages from" comes first, and the others follow as Mail lists them. */
export const defaultFirst = Effect.fnUntraced(function* (library: string, accounts: ReadonlyArray<Account>) {
  const read = (file: string) =>
    orDropped(
      "Mail's order of accounts was not read",
      Effect.tryPromise(() => readPreferences(library, file)),
    );
  const { NewMessageFromAddress: from, AccountOrdering: ordering } = {
    ...(yield* read(MAIN)),
    ...(yield* read(SHARED)),
  };
  const chosen = keysOf((typeof from === "string" && parseAddressList(from)) || []);
  const urls = Array.isArray(ordering) ? ordering : [];
  const place = ({ id, addresses }: Account) => {
    if (addresses.some((address) => chosen.includes(addressKey(address)))) return -1;
    const at = urls.findIndex((url) => typeof url === "string" && url.toLowerCase().includes(id.toLowerCase()));
    return at < 0 ? urls.length : at;
  };
  return accounts.toSorted((a, b) => place(a) - place(b));
});
