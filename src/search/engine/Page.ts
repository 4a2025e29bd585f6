/** From the rows that match to a page of messages: one for each mail, newest first. */
import { displayRank, type Mailbox, type Message } from "../../domain/Mail.ts";
import type { SearchRequest } from "../../domain/Search.ts";
import { holdersOf, readMessages } from "../../store/MessageRows.ts";
import { highestIn, numbersIn } from "../catalog/Numbers.ts";
import { orderDate, Outdated } from "../catalog/Timeline.ts";
import type { Sources } from "./Plan.ts";
import { PositionSet } from "./PositionSet.ts";
import { firstOf, type Seek, walk } from "./Seek.ts";

const COPIES = `SELECT group_concat(ROWID) AS ids FROM messages WHERE global_message_id = ? AND +message_id != 0`;

/** Says whether a match is the copy that stands for its mail. That never depends on the page, so no page repeats one. */
export const standsForItsMail = (
  { view, catalog: { timeline } }: Sources,
  matches: Seek,
  scope: ReadonlyArray<Mailbox>,
) => {
  const chosen = new Map<number, number>();
  const choose = (mail: number, position: number): number => {
    const copies = numbersIn(view.index.statement(COPIES).get(mail)?.["ids"]);
    if (copies.length < 2) return position;
    const [best] = [...holdersOf(view, copies, scope)]
      .map(([number, mailboxes]) => ({
        position: timeline.positionOf(number),
        shown: Math.min(...mailboxes.map(displayRank)),
      }))
      .toSorted((a, b) => a.shown - b.shown || b.position - a.position)
      .filter((copy) => copy.position >= 0 && matches(copy.position) === copy.position);
    return best?.position ?? position;
  };
  return (position: number): boolean => {
    const mail = timeline.mails[timeline.slotAt(position)] ?? 0;
    if (!chosen.has(mail)) chosen.set(mail, choose(mail, position));
    return chosen.get(mail) === position;
  };
};

/** One match in so many messages makes a search a broad one. */
const BROAD = 10;

/** Whether matches lie close together on this page, and go on into the older half of the mail. */
export const isBroad = (matches: Seek, page: ReadonlyArray<number>): boolean => {
  const [newest = 0, oldest = 0] = [page[0], page.at(-1)];
  return page.length > 1 && newest - oldest < BROAD * page.length && firstOf(matches, oldest >> 1, 1).length > 0;
};

export const countMatches = ({ catalog: { timeline } }: Sources, matches: Seek, everyCopy: boolean): number => {
  const { mails } = timeline;
  const seen = new PositionSet(highestIn(mails) + 1);
  let count = 0;
  walk(matches, timeline.size - 1, (position) => {
    // A negative key is that of a message without copies.
    const mail = mails[timeline.slotAt(position)] ?? 0;
    if (everyCopy || mail < 0 || !seen.has(mail)) count++;
    if (mail >= 0) seen.add(mail);
    return true;
  });
  return count;
};

/** Each in the best mailbox of the scope to show it in. */
export const messagesAt = (
  { view, catalog: { timeline } }: Pick<Sources, "view" | "catalog">,
  positions: ReadonlyArray<number>,
  scope: ReadonlyArray<Mailbox>,
): ReadonlyArray<Message> => {
  const numbers = positions.map((position) => timeline.numberAt(position));
  const holders = holdersOf(view, numbers, scope);
  const messages = readMessages(
    view,
    numbers.flatMap((number) => (holders.get(number) ?? []).slice(0, 1).map((mailbox) => ({ number, mailbox }))),
  );
  if (
    messages.some(({ number, receivedAt }) => timeline.dateAt(timeline.positionOf(number)) !== orderDate(receivedAt))
  ) {
    throw new Outdated();
  }
  return messages;
};

/** The page's positions, and one more if there is one. */
export const newestOf = (
  sources: Sources,
  matches: Seek,
  { scope, limit, after, selecting }: SearchRequest,
): ReadonlyArray<number> => {
  const { timeline } = sources.catalog;
  const isListed = selecting ? () => true : standsForItsMail(sources, matches, scope);
  const found: Array<number> = [];
  walk(matches, after === undefined ? timeline.size - 1 : timeline.following(after), (position) => {
    if (isListed(position)) found.push(position);
    return found.length <= limit;
  });
  return found;
};
