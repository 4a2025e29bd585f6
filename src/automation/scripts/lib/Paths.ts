/** Full mailbox paths. Mail lists an account's mailboxes flat, mostly by leaf name, so a path comes from containers. */
import { elementAt, type JxaContainer, type JxaMailboxes } from "./Jxa.ts";
import { isSameList, wholeColumn } from "./Columns.ts";
import { attempt, type Session } from "./Session.ts";

const MAX_DEPTH = 32;

export interface Listing {
  readonly mailboxes: JxaMailboxes;
  /** In Mail's own spelling and order. */
  readonly names: ReadonlyArray<string>;
  /** Undefined for On My Mac. */
  readonly accountName: string | undefined;
  /** The columns of container names that were read so far, by depth. Undefined where Mail refused. */
  readonly levels: Map<number, ReadonlyArray<string | null> | undefined>;
}

interface Climb {
  readonly position: number;
  /** The names of its containers so far, nearest first. */
  readonly above: Array<string>;
  /** The container that was last asked for by itself, and how far up it is. */
  reached: JxaContainer | null | undefined;
  depth: number;
}

export const listingOf = (mailboxes: JxaMailboxes, accountName: string | undefined): Listing => ({
  mailboxes,
  names: wholeColumn(mailboxes, () => mailboxes.name()),
  accountName,
  levels: new Map(),
});

/** Whether every position still means the same mailbox. */
export const isUnchanged = ({ mailboxes, names }: Listing): boolean =>
  names.length === 0 || isSameList(names, mailboxes.name());

export const leafOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

const askOne = (climb: Climb, depth: number): string | null | undefined => {
  for (; climb.depth < depth; climb.depth++) climb.reached = attempt(() => climb.reached?.container());
  return attempt(() => climb.reached?.name());
};

const joined = (name: string, above: ReadonlyArray<string>): string => {
  const parts = [name];
  for (const container of above) {
    // Some accounts put the whole path in the name.
    if (parts[0]?.startsWith(`${container}/`)) break;
    parts.unshift(container);
  }
  return parts.join("/").normalize("NFC");
};

/** The NFC path of the mailbox at each of the positions. It takes one event a level, unless Mail refuses that. */
export const pathsAt = (
  session: Session,
  { mailboxes, names, accountName, levels }: Listing,
  positions: ReadonlyArray<number>,
): ReadonlyArray<string> => {
  // With a mailbox named like its account, only the tops of all mailboxes together tell the two apart.
  const nameIsShared = names.some((name) => name === accountName);
  const climbs = (nameIsShared ? [...names.keys()] : positions).map((position): Climb => ({
    position,
    above: [],
    reached: elementAt(mailboxes, position),
    depth: 0,
  }));

  let open = climbs;
  let containers = mailboxes.container;
  let inBulk = true;
  for (let depth = 1; open.length > 0 && depth <= MAX_DEPTH; depth++, containers = containers.container) {
    const readColumn = () => containers.name();
    if (inBulk && !levels.has(depth)) levels.set(depth, attempt(readColumn));
    const column = levels.get(depth);
    inBulk = column?.length === names.length;
    open = open.filter((climb) => {
      session.checkDeadline();
      const name = inBulk ? column?.[climb.position] : askOne(climb, depth);
      if (!name || (name === accountName && !nameIsShared)) return false;
      climb.above.push(name);
      return true;
    });
  }
  if (nameIsShared && climbs.every(({ above }) => above[above.length - 1] === accountName)) {
    for (const { above } of climbs) above.pop();
  }

  const aboveAt = new Map(climbs.map(({ position, above }) => [position, above]));
  return positions.map((position) => joined(names[position] ?? "", aboveAt.get(position) ?? []));
};
