/** The checks that never launch Mail: settings, permissions, store, index, journal and connected accounts. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { Settings } from "../../domain/Settings.ts";
import type { AutomationStatus, ConnectionStatus, IndexStatus, StoreStatus } from "../../domain/Status.ts";
import { transact } from "../../journal/Journal.ts";
import { permissionSteps } from "../../platform/PermissionSteps.ts";
import { type Check, failed, note, ok, REPORT_IT } from "./Check.ts";

const checkStore = ({ state, detail }: StoreStatus): Check => {
  const name = "Mail's files";
  switch (state) {
    case "ready":
      return detail === null ? ok(name, "readable") : note(name, detail);
    case "off":
      return note(name, "turned off, so scripts do the reading");
    case "denied":
      return failed(name, "access is denied, so scripts do the reading", permissionSteps().full_disk_access);
    case "missing":
      return failed(name, detail ?? state, "Set up an account in Mail, or correct APPLE_MAIL_MCP_LIBRARY.");
    case "unsupported":
    case "unreadable":
      return failed(name, detail ?? state, REPORT_IT);
  }
};

const checkAutomation = ({ state, detail }: AutomationStatus): Check => {
  const name = "Automation";
  switch (state) {
    case "granted":
      return ok(name, "granted");
    case "denied":
      return failed(name, "denied", permissionSteps().automation);
    case "unavailable":
      return failed(
        name,
        detail ?? state,
        "Changing and sending need macOS and its own library. --demo works anywhere.",
      );
    case "not_asked":
    case "mail_not_running":
    case "unknown":
      return note(name, detail ?? state);
  }
};

const checkIndex = ({ state, indexed, total, detail }: IndexStatus, store: StoreStatus): Check => {
  const name = "Search index";
  if (state === "off") return note(name, "turned off, so bodies are not searched");
  if (store.state !== "ready") return note(name, "needs Mail's files");
  if (state === "unavailable")
    return failed(name, detail ?? state, "Mend that, then run apple-mail-mcp index --rebuild.");
  const count = `${indexed} of ${total} messages`;
  return state === "ready"
    ? ok(name, count)
    : note(name, `${count}; a running server or the index command does the rest`);
};

const SEE_CAUSE = '"apple-mail-mcp call mail_recheck_permissions" names the account and the cause.';

/** A failure's own text names the account and its server, so it is left out. */
const checkConnection = ({ state }: ConnectionStatus, position: number): Check => {
  const name = `Connected account ${position + 1}`;
  switch (state) {
    case "ready":
      return ok(name, "the IMAP and SMTP logins work");
    case "not_tried":
      return note(name, "not tried");
    case "login_refused":
      return failed(
        name,
        "the password is missing or refused",
        `Connect it again with a new app password. ${SEE_CAUSE}`,
      );
    case "unavailable":
      return failed(name, "a server is out of reach", `Check the network. ${SEE_CAUSE}`);
    case "no_account":
      return failed(
        name,
        "it matches none of Mail's accounts",
        `Disconnect it, or correct its "account". ${SEE_CAUSE}`,
      );
    case "invalid":
      return failed("Servers file", "it cannot be used, so nothing is sent", `Mend it. ${SEE_CAUSE}`);
  }
};

export const checkSetup = Effect.gen(function* () {
  const { warnings, safetyProfile } = yield* Settings;
  const { store, automation, index, connections = [] } = yield* (yield* MailBridge).recheck;
  const journal = yield* Effect.match(
    transact(() => "writable"),
    {
      onSuccess: (detail) => ok("Journal", detail),
      onFailure: ({ message }) =>
        failed("Journal", message, "Mend that, and keep the file: nothing is changed or sent without it."),
    },
  );
  const settings =
    warnings.length === 0
      ? [ok("Settings", safetyProfile)]
      : warnings.map((warning) => failed("Settings", warning, "Correct the setting and restart the client."));
  return [
    ...settings,
    checkStore(store),
    checkAutomation(automation),
    checkIndex(index, store),
    journal,
    ...connections.map(checkConnection),
  ];
});
