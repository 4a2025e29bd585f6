/** What the simulator writes down for tests to inspect: every script run, and every message that left. */
import { appendFileSync } from "node:fs";
import { parseOwnJson, privatePath, readIfPresent, withFolder } from "./disk/Files.ts";
import { messageIdOf } from "./disk/Envelope.ts";
import {
  addressesIn,
  attachedFiles,
  bodyOfType,
  header,
  messageIdsIn,
  type ParsedMessage,
  parseMessage,
  plainText,
} from "./message/Parse.ts";
import { decodeWords } from "./message/Words.ts";

export interface Run {
  readonly id: string;
  /** The script's file name, or `-e`. */
  readonly script: string;
  readonly pid: number;
  /** `refused` means that the script used something that the simulator does not allow; `stderr` says what. */
  readonly outcome: "running" | "finished" | "failed" | "refused" | "hung" | "died";
  readonly stderr: string;
  /** Each event's kind and specifier, such as `get accounts.byId.mailboxes.name`. */
  readonly events: ReadonlyArray<string>;
  readonly simulatedMs: number;
  /** Real time, in Unix milliseconds. For a hung script, `endedAt` is when it was last seen alive. */
  readonly startedAt: number;
  readonly endedAt: number;
}

/** A script's `checkForNewMail` or `synchronize`. Without an account it covers all of them. */
export interface FetchRequest {
  readonly command: "checkForNewMail" | "synchronize";
  readonly accountId?: string | undefined;
}

const append = (library: string, log: string, entry: unknown) =>
  appendFileSync(withFolder(privatePath(library, log)), `${JSON.stringify(entry)}\n`);

/** Leaves out a last line that is still being written. */
const entries = <Entry>(library: string, log: string): ReadonlyArray<Entry> =>
  (readIfPresent(privatePath(library, log))?.toString() ?? "")
    .split("\n")
    .slice(0, -1)
    .map((line) => parseOwnJson<Entry>(line));

/** Adds to what is known of a run. */
export const recordRun = (library: string, run: Pick<Run, "id"> & Partial<Run>): void =>
  append(library, "runs.jsonl", run);

export const recordDelivery = (library: string, { source }: ParsedMessage): void =>
  append(library, "deliveries.jsonl", source);

export const recordFetch = (library: string, request: FetchRequest): void => append(library, "fetches.jsonl", request);

/** Oldest first. */
export const fetchRequests = (library: string): ReadonlyArray<FetchRequest> => entries(library, "fetches.jsonl");

/** Oldest first. */
export const runs = (library: string): ReadonlyArray<Run> => {
  const byId = new Map<string, Run>();
  for (const entry of entries<Run>(library, "runs.jsonl")) byId.set(entry.id, { ...byId.get(entry.id), ...entry });
  return [...byId.values()];
};

/** A message's fields. `body` is `text` with one level of `> ` taken off, so what a script wrote. */
export const describeMessage = (raw: Uint8Array) => {
  const message = parseMessage(raw);
  const addresses = (name: string) => addressesIn(message, name).map(({ address }) => address);
  const [sender] = addressesIn(message, "from");
  const text = plainText(message);
  const bodyAt = message.leaves.findIndex(({ fileName }) => fileName === undefined);
  return {
    raw,
    messageId: messageIdOf(message),
    from: sender?.address,
    fromName: sender?.name,
    to: addresses("to"),
    cc: addresses("cc"),
    bcc: addresses("bcc"),
    subject: decodeWords(header(message.root, "subject")),
    inReplyTo: messageIdsIn(message, "in-reply-to")[0],
    references: messageIdsIn(message, "references"),
    text,
    body: text.replace(/^> ?/gm, ""),
    html: bodyOfType(message, "text/html"),
    files: attachedFiles(message),
    /** The names of the files whose parts come before the body. A draft shows their places in its HTML instead. */
    filesAboveText: message.leaves.slice(0, Math.max(bodyAt, 0)).map(({ fileName }) => fileName),
  };
};

export type Delivery = ReturnType<typeof describeMessage>;

/** Every message that left, oldest first. One that waits in the Outbox has not left. */
export const deliveries = (library: string): ReadonlyArray<Delivery> =>
  entries<string>(library, "deliveries.jsonl").map((source) => describeMessage(Buffer.from(source, "latin1")));
