/** Mail that waits on the server until a script asks Mail to fetch. */
import type { Account } from "../disk/Accounts.ts";
import type { Arrival } from "../disk/Disk.ts";
import { privatePath, readOwnJson, replaceFile } from "../disk/Files.ts";
import { parseMessage } from "../message/Parse.ts";
import { type FetchRequest, recordFetch } from "../Records.ts";
import { DELAY } from "./Costs.ts";
import { type Mail, schedule } from "./Mail.ts";

interface Queued {
  /** One character per byte. */
  readonly source: string;
  readonly mailboxId: number;
  readonly arrival: Omit<Arrival, "receivedAt">;
}

const queueFile = (library: string) => privatePath(library, "queued.json");

const readQueue = (library: string) => readOwnJson<ReadonlyArray<Queued>>(queueFile(library)) ?? [];

export const enqueue = (library: string, message: Queued): void =>
  replaceFile(queueFile(library), JSON.stringify([...readQueue(library), message]));

/** Only a request: nothing says when it is done. Without an account it covers all of them. */
export const requestFetch = (mail: Mail, command: FetchRequest["command"], account: Account | undefined): void => {
  recordFetch(mail.library, { command, accountId: account?.id });
  const fetches = !mail.switches.offline && readQueue(mail.library).length > 0;
  if (fetches) schedule(mail, DELAY.fetch, { kind: "fetch", accountId: account?.id });
};

export const applyFetch = ({ library, disk }: Mail, accountId: string | undefined): void => {
  const left: Array<Queued> = [];
  for (const queued of readQueue(library)) {
    const mailbox = disk.mailboxes.byId(queued.mailboxId);
    if (accountId !== undefined && accountId !== mailbox.accountId) left.push(queued);
    else
      disk.add(parseMessage(Buffer.from(queued.source, "latin1")), mailbox, {
        ...queued.arrival,
        receivedAt: new Date(),
      });
  }
  replaceFile(queueFile(library), JSON.stringify(left));
};
