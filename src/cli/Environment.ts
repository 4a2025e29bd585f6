/** Reads the `APPLE_MAIL_MCP_` variables. */
import type * as LogLevel from "effect/LogLevel";
import { join, resolve } from "node:path";
import type { SettingsValues } from "../domain/Settings.ts";
import { decodeSetting, decodeSettings, oneOf, wholeNumber } from "../domain/SettingsSchema.ts";
import type { HttpOptions } from "../mcp/HttpAccess.ts";

export interface Environment {
  readonly settings: SettingsValues;
  readonly http: HttpOptions;
  readonly logLevel: LogLevel.LogLevel;
}

const PREFIX = "APPLE_MAIL_MCP_";

/** What Claude Desktop passes for a setting that the user has left blank. */
const UNEXPANDED = /^\$\{user_config\..*\}$/;

const LOG_LEVELS = new Map<string, LogLevel.LogLevel>([
  ["debug", "Debug"],
  ["info", "Info"],
  ["warning", "Warn"],
  ["warn", "Warn"],
  ["error", "Error"],
  ["critical", "Fatal"],
]);

const variableFor = (setting: string) => PREFIX + setting.replace(/[A-Z]/g, "_$&").toUpperCase();

export const readEnvironment = (env: NodeJS.ProcessEnv, home: string): Environment => {
  const text = (name: string) => {
    const value = env[PREFIX + name]?.trim();
    return value === "" || UNEXPANDED.test(value ?? "") ? undefined : value;
  };

  const path = (name: string) => {
    const value = text(name);
    return value && resolve(/^~(\/|$)/.test(value) ? join(home, value.slice(1)) : value);
  };

  const port = decodeSetting(`${PREFIX}PORT`, text("PORT"), wholeNumber(0, 65_535));
  const logLevel = decodeSetting(`${PREFIX}LOG_LEVEL`, text("LOG_LEVEL"), oneOf([...LOG_LEVELS.keys()]));
  const bodiesOnly = text("INDEX")?.toLowerCase() === "bodies";
  const given = {
    // For these two, blank is a mistake too.
    safetyProfile: env[`${PREFIX}SAFETY_PROFILE`],
    replies: env[`${PREFIX}REPLIES`],
    confirmSends: text("CONFIRM_SENDS"),
    visibleDrafts: text("VISIBLE_DRAFTS"),
    attachmentRoot: path("ALLOWED_ATTACHMENT_ROOT"),
    scriptTimeoutSeconds: text("SCRIPT_TIMEOUT_SECONDS"),
    defaultSearchLimit: text("DEFAULT_SEARCH_LIMIT"),
    accounts: text("ACCOUNTS"),
    library: path("LIBRARY"),
    stateDir: path("STATE_DIR"),
    store: text("STORE"),
    index: bodiesOnly || text("INDEX"),
    indexAttachments: !bodiesOnly,
    osascript: text("OSASCRIPT")?.includes("/") ? path("OSASCRIPT") : text("OSASCRIPT"),
    servers: path("SERVERS"),
    dailyFetchMegabytes: text("DAILY_FETCH_MEGABYTES"),
    keychain: path("KEYCHAIN"),
    transport: text("TRANSPORT"),
    warnings: [port, logLevel].flatMap(({ warning }) => warning ?? []),
  };
  return {
    settings: decodeSettings(home, given, variableFor),
    http: { host: text("HOST") ?? "127.0.0.1", port: port.value ?? 8000, token: text("HTTP_TOKEN") },
    logLevel: LOG_LEVELS.get(logLevel.value ?? "") ?? "Info",
  };
};
