/** What Mail knows of an account's servers: from the Accounts database, and from Mail itself where that is not enough. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { probeAutomation } from "../../automation/Permission.ts";
import { readingScript } from "../../automation/Script.ts";
import { ScriptRunner } from "../../automation/ScriptRunner.ts";
import type { Account } from "../../domain/Mail.ts";
import { Settings } from "../../domain/Settings.ts";
import { readServerRecords, type ServerRecord } from "../../store/ServerRecords.ts";

export interface MailSettings {
  readonly kind: "imap" | "exchange" | "pop";
  readonly imap: ServerRecord;
  readonly smtp: ServerRecord;
  readonly fullName: string;
  readonly addresses: ReadonlyArray<string>;
}

const UNKNOWN: ServerRecord = { host: "", port: 0, login: "" };

const Server = Schema.Struct({ host: Schema.String, port: Schema.Int, login: Schema.String });
const Told = Schema.NullOr(
  Schema.Struct({
    isPop: Schema.Boolean,
    imap: Server,
    smtp: Server,
    fullName: Schema.String,
    addresses: Schema.Array(Schema.String),
  }),
);
const script = readingScript<string, typeof Told.Type>("accountServers", Told);

const merged = (told: ServerRecord = UNKNOWN, recorded: ServerRecord = UNKNOWN): ServerRecord => ({
  host: told.host || recorded.host,
  port: told.port || recorded.port,
  login: told.login || recorded.login,
  directTls: recorded.directTls,
});

/** Mail is launched only if `needsServers` and the database lacks one. If it runs already, it gives the aliases. */
export const mailSettingsOf = Effect.fnUntraced(function* (account: Account, needsServers: boolean) {
  const { library, store } = yield* Settings;
  const recorded = yield* Effect.catch(
    Effect.tryPromise(async () => (store ? readServerRecords(library, account.id) : undefined)),
    (error) => Effect.as(Effect.logDebug("The Accounts database was not read", error), undefined),
  );
  const type = recorded?.type.toLowerCase() ?? "";
  const isExchange = /\.(exchange|hotmail)$/.test(type);
  const lacksServer = !recorded?.imap.host || !recorded.smtp.host;
  const asksMail = !isExchange && ((needsServers && lacksServer) || (yield* probeAutomation).state === "granted");
  const told = asksMail
    ? yield* Effect.catch(
        ScriptRunner.use(({ run }) => run(script, account.id)),
        ({ message }) => Effect.as(Effect.logWarning(`Mail did not give the account's settings. ${message}`), null),
      )
    : null;
  return {
    kind: isExchange ? "exchange" : told?.isPop || type.endsWith(".pop") ? "pop" : "imap",
    imap: merged(told?.imap, recorded?.imap),
    smtp: merged(told?.smtp, recorded?.smtp),
    fullName: told?.fullName || account.fullName,
    addresses: told?.addresses.length ? told.addresses : account.addresses,
  } satisfies MailSettings;
});
