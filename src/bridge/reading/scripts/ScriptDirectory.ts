/** Accounts and mailboxes as Mail lists them, kept for a short while. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { isDeepStrictEqual } from "node:util";
import { listMailboxes } from "../../../automation/ReadingScripts.ts";
import type { ScriptRunnerShape } from "../../../automation/ScriptRunner.ts";
import { isUnderGmail } from "../../../automation/scripts/lib/Mailboxes.ts";
import { leafOf } from "../../../automation/scripts/lib/Paths.ts";
import type { Announcement, DirectoryOutput } from "../../../automation/scripts/listMailboxes.ts";
import type { Account, Directory, Mailbox, Role } from "../../../domain/Mail.ts";
import { assignRoles } from "../../../domain/Roles.ts";

const KEEP_MILLIS = 30_000;

/** Of several mailboxes with the announced name, a role's is Gmail's own or else the one nearest the top. */
const announcedRoles = (paths: ReadonlyArray<string>, announced: ReadonlyArray<Announcement>) =>
  new Map<string, Role>(
    announced.flatMap(({ role, name }) => {
      const depth = (path: string) => (isUnderGmail(path) ? 0 : path.split("/").length);
      const [path] = paths
        .filter((own) => [own, leafOf(own)].includes(name.normalize("NFC")))
        .toSorted((a, b) => depth(a) - depth(b));
      return path === undefined ? [] : [[path, role]];
    }),
  );

const directoryOf = ({ accounts, announced }: DirectoryOutput): Directory => {
  const listed = accounts.map(({ mailboxes, ...own }) => {
    const unreadAt = new Map(mailboxes.map(({ path, unread }) => [path, unread ?? undefined]));
    const paths = [...unreadAt.keys()];
    const account: Account = { ...own, usesLabels: paths.some(isUnderGmail) };
    const ownRoles = announced.filter(({ accountId }) => accountId === account.id);
    const roles = assignRoles(paths, announcedRoles(paths, ownRoles));
    const mailboxAt = (path: string): Mailbox => ({
      account,
      path,
      role: roles.get(path),
      total: undefined,
      unread: unreadAt.get(path),
    });
    return { account, mailboxes: paths.map(mailboxAt) };
  });
  return { accounts: listed.map(({ account }) => account), mailboxes: listed.flatMap(({ mailboxes }) => mailboxes) };
};

export const makeDirectory = (runner: ScriptRunnerShape) => {
  let last: Directory | undefined;
  let keepUntil = -Infinity;
  let unbilledMillis = 0;

  const kept = Effect.map(Clock.currentTimeMillis, (now) => (now < keepUntil ? last : undefined));
  const ask = Effect.gen(function* () {
    const answer = yield* runner.run(listMailboxes, null);
    const fresh = directoryOf(answer);
    last = last !== undefined && isDeepStrictEqual(last, fresh) ? last : fresh;
    keepUntil = (yield* Clock.currentTimeMillis) + KEEP_MILLIS;
    unbilledMillis = answer.elapsedMillis;
    return last;
  });
  const keptOr = <E>(otherwise: Effect.Effect<Directory, E>) =>
    Effect.flatMap(kept, (directory) => (directory === undefined ? otherwise : Effect.succeed(directory)));

  return {
    // Callers share a listing by queueing for the lock. Awaiting another fiber could deadlock one that holds it.
    directory: keptOr(runner.exclusively(keptOr(ask))),
    invalidate: Effect.sync(() => void (keepUntil = -Infinity)),
    /** How long Mail took over the last listing, for the first search after it; then zero. */
    takeCost: (): number => {
      const millis = unbilledMillis;
      unbilledMillis = 0;
      return millis;
    },
  };
};
