/** The connected accounts for `mail_health` and `doctor`, without those that are hidden. */
import * as Effect from "effect/Effect";
import type { Account } from "../../../domain/Mail.ts";
import { answersTo, nameKey } from "../../../domain/Names.ts";
import type { ConnectionStatus } from "../../../domain/Status.ts";
import type { MailServers } from "../../../servers/MailServers.ts";

const NO_ACCOUNT = "Mail has no account of this name, address or id, so the entry is not used.";

/**
 * `accounts` are the visible ones, or undefined when only Mail could tell. Without `logIn` nothing is contacted and no
 * password is read, since that can show a dialog.
 */
export const reportConnections = Effect.fnUntraced(
  function* (
    { connected, forAccount }: MailServers,
    accounts: ReadonlyArray<Account> | undefined,
    allowed: ReadonlyArray<string> | undefined,
    logIn: boolean,
  ) {
    // An account that is listed twice fails here, as it would when it is used.
    yield* Effect.forEach(accounts ?? [], forAccount);
    const reports = yield* Effect.forEach(
      yield* connected,
      Effect.fnUntraced(function* ({ connection: { account: name }, access }): Effect.fn.Return<ConnectionStatus[]> {
        const isKnown = accounts?.some((account) => answersTo(account, name));
        if (!isKnown && allowed?.every((shown) => nameKey(shown) !== nameKey(name))) return [];
        if (isKnown === false) return [{ ...access.status(), state: "no_account", detail: NO_ACCOUNT }];
        if (logIn) yield* Effect.ignore(access.prove);
        return [access.status()];
      }),
      { concurrency: "unbounded" },
    );
    return reports.flat();
  },
  Effect.catch(({ message }) =>
    Effect.succeed<ReadonlyArray<ConnectionStatus>>([
      { account: null, imap: null, smtp: null, state: "invalid", detail: message },
    ]),
  ),
);
