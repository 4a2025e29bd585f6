/** Reads the `APPLE_MAIL_MCP_` variables. A bad value never stops the server: it takes a safe one and leaves a warning. */
import type * as LogLevel from "effect/LogLevel";
import { join, resolve } from "node:path";
import { REPLY_RULES, SAFETY_PROFILES, type SettingsValues, TRANSPORTS, withDefaults } from "../domain/Settings.ts";
import type { HttpOptions } from "../mcp/HttpAccess.ts";

export interface Environment {
  readonly settings: SettingsValues;
  readonly http: HttpOptions;
  readonly logLevel: LogLevel.LogLevel;
}

const PREFIX = "APPLE_MAIL_MCP_";

/** What Claude Desktop passes for a setting that the user has left blank. */
const UNEXPANDED = /^\$\{user_config\..*\}$/;

interface Kind<A> {
  readonly expected: string;
  readonly parse: (value: string) => A | undefined;
}

const named = <A>(values: Readonly<Record<string, A>>): Kind<A> => ({
  expected: `one of ${Object.keys(values).join(", ")}`,
  parse: (value) => new Map(Object.entries(values)).get(value.toLowerCase()),
});

const oneOf = <A extends string>(words: ReadonlyArray<A>) =>
  named(Object.fromEntries(words.map((word) => [word, word])));

const wholeNumber = (least: number, most = Number.MAX_SAFE_INTEGER): Kind<number> => ({
  expected: `a whole number from ${least}${most === Number.MAX_SAFE_INTEGER ? " up" : ` to ${most}`}`,
  parse: (value) =>
    /^\d+$/.test(value) && Number(value) >= least && Number(value) <= most ? Number(value) : undefined,
});

const SWITCH = named({ on: true, off: false, true: true, false: false, yes: true, no: false, 1: true, 0: false });

const LOG_LEVEL = named<LogLevel.LogLevel>({
  debug: "Debug",
  info: "Info",
  warning: "Warn",
  warn: "Warn",
  error: "Error",
  critical: "Fatal",
});

export const readEnvironment = (env: NodeJS.ProcessEnv, home: string): Environment => {
  const warnings: Array<string> = [];

  const text = (name: string) => {
    const value = env[PREFIX + name]?.trim();
    return value === "" || UNEXPANDED.test(value ?? "") ? undefined : value;
  };

  const path = (name: string) => {
    const value = text(name);
    return value && resolve(/^~(\/|$)/.test(value) ? join(home, value.slice(1)) : value);
  };

  const checked = <A>(name: string, value: string | undefined, kind: Kind<A>, fallback?: A & string) => {
    if (value === undefined) return undefined;
    const parsed = kind.parse(value);
    if (parsed === undefined) {
      warnings.push(
        `${PREFIX}${name} is "${value}", which is not ${kind.expected}; ${fallback ?? "the default"} is used.`,
      );
    }
    return parsed ?? fallback;
  };

  const read = <A>(name: string, kind: Kind<A>) => checked(name, text(name), kind);

  /** For a setting that restricts, blank is a mistake too, and a mistake selects the strictest value. */
  const restriction = <A extends string>(name: string, words: ReadonlyArray<A>, strictest: A) =>
    checked(name, env[PREFIX + name]?.trim(), oneOf(words), strictest);

  const safetyProfile = restriction("SAFETY_PROFILE", SAFETY_PROFILES, "safe_readonly");
  const safetyModeWarning = warnings[0];
  return {
    settings: withDefaults(home, {
      safetyProfile,
      safetyModeWarning,
      replies: restriction("REPLIES", REPLY_RULES, "draft"),
      visibleDrafts: read("VISIBLE_DRAFTS", SWITCH),
      attachmentRoot: path("ALLOWED_ATTACHMENT_ROOT"),
      scriptTimeoutSeconds: read("SCRIPT_TIMEOUT_SECONDS", wholeNumber(5)),
      defaultSearchLimit: read("DEFAULT_SEARCH_LIMIT", wholeNumber(1)),
      accounts: text("ACCOUNTS")
        ?.split(/[,，]/)
        .flatMap((name) => name.trim() || []),
      library: path("LIBRARY"),
      stateDir: path("STATE_DIR"),
      store: read("STORE", SWITCH),
      index: read("INDEX", SWITCH),
      osascript: text("OSASCRIPT")?.includes("/") ? path("OSASCRIPT") : text("OSASCRIPT"),
      servers: path("SERVERS"),
      keychain: path("KEYCHAIN"),
      transport: read("TRANSPORT", oneOf(TRANSPORTS)),
      warnings,
    }),
    http: {
      host: text("HOST") ?? "127.0.0.1",
      port: read("PORT", wholeNumber(0, 65_535)) ?? 8000,
      token: text("HTTP_TOKEN"),
    },
    logLevel: read("LOG_LEVEL", LOG_LEVEL) ?? "Info",
  };
};
