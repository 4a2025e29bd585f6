/** How well each way to Mail works right now. `detail` names the cause of any state that is not the good one. */

export interface StoreStatus {
  readonly state: "ready" | "off" | "denied" | "missing" | "unsupported" | "unreadable";
  readonly detail: string | null;
}

export interface AutomationStatus {
  /** macOS cannot report the permission while Mail is not running. */
  readonly state: "granted" | "denied" | "not_asked" | "mail_not_running" | "unavailable" | "unknown";
  readonly detail: string | null;
}

export interface IndexStatus {
  readonly state: "ready" | "building" | "off" | "unavailable";
  /** Counts of messages in visible accounts only. */
  readonly indexed: number;
  readonly total: number;
  readonly detail: string | null;
}

/** One connected account, as its last logins went. Only `invalid`, which is about the whole list, names none. */
export interface ConnectionStatus {
  readonly account: string | null;
  /** Host and port. */
  readonly imap: string | null;
  readonly smtp: string | null;
  readonly state: "not_tried" | "ready" | "login_refused" | "unavailable" | "no_account" | "invalid";
  readonly detail: string | null;
}

export interface BridgeStatus {
  readonly store: StoreStatus;
  readonly automation: AutomationStatus;
  readonly index: IndexStatus;
  readonly connections?: ReadonlyArray<ConnectionStatus>;
}
