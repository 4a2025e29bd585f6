/** From the rows that match to a page of messages: one for each mail, newest first. */
import { displayRank, type Mailbox } from "../../domain/Mail.ts";
import type { SearchPage, SearchRequest } from "../../domain/Search.ts";
import { holdersOf, readMessages } from "../../store/MessageRows.ts";
import { numbersIn } from "../catalog/Numbers.ts";
import { orderDate, Outdated } from "../catalog/Timeline.ts";
import type { Sources } from "./Plan.ts";
import { type Seek, walk } from "./Seek.ts";

const COPIES = `SELECT group_concat(ROWID) AS ids FROM messages WHERE global_message_id = ? AND +message_id != 0`;

/** Says whether a match is the copy that stands for its mail. That never depends on the page, so no page repeats one. */
const standsForItsMail = ({ view, catalog: { timeline } }: Sources, matches: Seek, scope: ReadonlyArray<Mailbox>) => {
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

const countMatches = ({ catalog: { timeline } }: Sources, matches: Seek, everyCopy: boolean): number => {
  const keys = new Int32Array(timeline.size);
  let count = 0;
  walk(matches, timeline.size - 1, (position) => {
    keys[count++] = timeline.mails[timeline.slotAt(position)] ?? 0;
    return true;
  });
  if (everyCopy) return count;
  const sorted = keys.subarray(0, count).sort();
  return sorted.reduce((distinct, key, at) => distinct + Number(at === 0 || key !== sorted[at - 1]), 0);
};

export const pageOf = (sources: Sources, matches: Seek, request: SearchRequest): Omit<SearchPage, "coverage"> => {
  const { view, catalog } = sources;
  const { timeline } = catalog;
  const { scope, limit, after, selecting = false } = request;
  const isListed = selecting ? () => true : standsForItsMail(sources, matches, scope);
  const found: Array<number> = [];
  walk(matches, after === undefined ? timeline.size - 1 : timeline.following(after), (position) => {
    if (isListed(position)) found.push(timeline.numberAt(position));
    return found.length <= limit;
  });

  const numbers = found.slice(0, limit);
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
  return {
    messages,
    hasMore: found.length > limit,
    total: request.countAll === true ? countMatches(sources, matches, selecting) : undefined,
  };
};
