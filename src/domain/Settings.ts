/** The settings of one instance, as values. */
import * as Context from "effect/Context";
import { join } from "node:path";

export const SAFETY_PROFILES = ["safe_readonly", "safe_manage", "full_access"] as const;
export type SafetyProfile = (typeof SAFETY_PROFILES)[number];

export const REPLY_RULES = ["send", "known", "draft"] as const;
export type ReplyRule = (typeof REPLY_RULES)[number];

export const TRANSPORTS = ["stdio", "streamable-http"] as const;
export type Transport = (typeof TRANSPORTS)[number];

export const DEFAULT_TIMEOUT_SECONDS = 120;
export const DEFAULT_SEARCH_LIMIT = 10;

/** A connected account, as `servers.json` holds it. */
export interface ServerAccount {
  /** The name, address or id of one of Mail's accounts. */
  readonly account: string;
  /** `imaps://login@host:port`, or `imap:` for STARTTLS. */
  readonly imap: string;
  /** `smtps://login@host:port`, or `smtp:` for STARTTLS. */
  readonly smtp: string;
  /** A program and its arguments, which prints the password. Without it the Keychain is read. */
  readonly password_command?: ReadonlyArray<string> | undefined;
  readonly full_name?: string | undefined;
  readonly aliases?: ReadonlyArray<string> | undefined;
}

export interface SettingsValues {
  readonly safetyProfile: SafetyProfile;
  readonly replies: ReplyRule;
  /** Ask the user before each send that the policy allows. */
  readonly confirmSends?: boolean | undefined;
  readonly visibleDrafts: boolean;
  /** The one folder that files may be attached from or saved to. */
  readonly attachmentRoot: string | undefined;
  readonly scriptTimeoutSeconds: number;
  readonly defaultSearchLimit: number;
  /** Names or addresses of the only accounts that exist for the tools; undefined means all. */
  readonly accounts: ReadonlyArray<string> | undefined;
  /** The folder that holds `Mail/` and `Accounts/`. */
  readonly library: string;
  readonly stateDir: string;
  readonly store: boolean;
  readonly index: boolean;
  /** Whether the index holds the text of attachments as well as of bodies; true by default. */
  readonly indexAttachments?: boolean | undefined;
  /** The program that runs scripts. Undefined means that none may run, as for a backup of a library. */
  readonly osascript: string | undefined;
  /** The connected accounts, or the file that lists them; by default `servers.json` in the state folder. */
  readonly servers?: string | ReadonlyArray<ServerAccount> | undefined;
  /** How much mail that Mail never stored is downloaded for search, for each connected account; 200 by default. */
  readonly dailyFetchMegabytes?: number | undefined;
  /** The program that reaches the Keychain; by default `/usr/bin/security`. */
  readonly keychain?: string | undefined;
  /** The rest is only reported, by `mail_health`. */
  readonly transport: Transport;
  readonly demo: boolean;
  readonly safetyModeWarning: string | undefined;
  readonly warnings: ReadonlyArray<string>;
}

export class Settings extends Context.Service<Settings, SettingsValues>()("effect-apple-mail-mcp/Settings") {}

export type GivenSettings = { readonly [Name in keyof SettingsValues]?: SettingsValues[Name] | undefined };

/** Fills in the defaults for the user whose home folder is given. */
export const withDefaults = (home: string, given: GivenSettings): SettingsValues => {
  const ownLibrary = join(home, "Library");
  const library = given.library ?? ownLibrary;
  return {
    safetyProfile: given.safetyProfile ?? "safe_manage",
    replies: given.replies ?? "send",
    confirmSends: given.confirmSends ?? false,
    visibleDrafts: given.visibleDrafts ?? true,
    attachmentRoot: given.attachmentRoot,
    scriptTimeoutSeconds: given.scriptTimeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
    defaultSearchLimit: given.defaultSearchLimit ?? DEFAULT_SEARCH_LIMIT,
    accounts: given.accounts,
    library,
    stateDir: given.stateDir ?? join(ownLibrary, "Application Support", "apple-mail-mcp"),
    store: given.store ?? true,
    index: given.index ?? true,
    indexAttachments: given.indexAttachments ?? true,
    // Ids read from a copy mean other messages in the live Mail, so no script may act on them.
    osascript: given.osascript ?? (library === ownLibrary ? "/usr/bin/osascript" : undefined),
    servers: given.servers,
    dailyFetchMegabytes: given.dailyFetchMegabytes,
    keychain: given.keychain,
    transport: given.transport ?? "stdio",
    demo: given.demo ?? false,
    safetyModeWarning: given.safetyModeWarning,
    warnings: given.warnings ?? [],
  };
};
