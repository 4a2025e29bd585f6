/**
 * The journal's tables. Every later release must read what this one wrote: a change to a table, a JSON column or the
 * recipe of a send key needs a new version and a migration. An addition that earlier releases can ignore does not, so
 * that they may share the file. Times are Unix milliseconds unless a message's own.
 */
export const FORMAT_VERSION = 1;

/** Thrown inside a transaction when the journal is not in a state to go on. */
export class JournalFault extends Error {}

export const TABLES = `
CREATE TABLE operations (
  seq        INTEGER PRIMARY KEY,
  id         TEXT NOT NULL UNIQUE,
  tool       TEXT NOT NULL,
  action     TEXT NOT NULL,
  summary    TEXT NOT NULL,
  accounts   TEXT NOT NULL,                 -- JSON: the ids of the accounts that it touches, in lower case
  created_at INTEGER NOT NULL,
  started_at INTEGER,                       -- NULL for a plan that is only previewed
  plan_id    TEXT UNIQUE,
  undoes     TEXT UNIQUE REFERENCES operations (id)
) STRICT;
CREATE INDEX operations_by_start ON operations (started_at);

CREATE TABLE sends (
  operation  TEXT PRIMARY KEY REFERENCES operations (id),
  state      TEXT NOT NULL,                 -- preparing, draft, not_sent, unknown, queued or sent
  envelope   TEXT,                          -- JSON: sender, recipients and subject, once the send may have started
  sending_at INTEGER,
  ended_at   INTEGER,                       -- when the state was last learned
  answered   INTEGER NOT NULL DEFAULT 0     -- 1 when the caller got the outcome in time
) STRICT;
CREATE INDEX sends_by_state ON sends (state, ended_at);

CREATE TABLE send_keys (
  key        TEXT NOT NULL,                 -- a digest, shared by sends that count as the same
  operation  TEXT NOT NULL REFERENCES sends (operation),
  PRIMARY KEY (key, operation)
) STRICT, WITHOUT ROWID;

CREATE TABLE items (
  operation   TEXT NOT NULL REFERENCES operations (id) ON DELETE CASCADE,
  position    INTEGER NOT NULL,             -- an undo's item has the position of the item that it takes back
  number      INTEGER NOT NULL,             -- Mail's id for the message before the change
  message     TEXT NOT NULL,                -- JSON: where it was, and what identifies it
  change      TEXT NOT NULL,                -- JSON
  earlier     TEXT NOT NULL,                -- JSON: its read and flag state before the change
  state       TEXT NOT NULL,                -- pending, started, done, unconfirmed, halfway or untouched
  step        INTEGER,                      -- orders attempts across operations; NULL until the first
  now         TEXT,                         -- JSON: where a moved message arrived, if that is known
  reason      TEXT,
  PRIMARY KEY (operation, position)
) STRICT;
CREATE INDEX items_by_number ON items (number);
CREATE INDEX items_by_step ON items (step);

PRAGMA user_version = ${FORMAT_VERSION};
`;

/** Made when a journal is opened, since one of this format may lack them. */
export const ADDED_TABLES = `
CREATE TABLE IF NOT EXISTS drafts (
  id         TEXT PRIMARY KEY,
  account    TEXT NOT NULL,                 -- its id, in lower case
  seen_at    INTEGER NOT NULL,
  marks      TEXT NOT NULL                  -- JSON: what the draft was last seen with, to know it again
) STRICT;
`;
