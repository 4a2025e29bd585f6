/** Lists messages in two steps: a few columns of whole mailboxes, then everything about the messages that are chosen. */
import * as Effect from "effect/Effect";
import { listMessages } from "../../../automation/ReadingScripts.ts";
import { addressOf } from "../../../automation/scripts/lib/Mailboxes.ts";
import type { Field, Row } from "../../../automation/scripts/lib/Rows.ts";
import type { Details, Listed, Wanted } from "../../../automation/scripts/listMessages.ts";
import { NativeError } from "../../../domain/Errors.ts";
import { combineCoverage, type Coverage, displayRank, incomplete, type Mailbox } from "../../../domain/Mail.ts";
import { describeMailbox } from "../../../domain/Names.ts";
import type { Budget, Scripts } from "./TimeBudget.ts";
import { corrected } from "./CorrectedListing.ts";
import { isWhole, lacks, type Stored } from "./Stored.ts";

type Reason = Extract<Listed, { leftOut: string }>["leftOut"];

type Ask = Omit<Wanted, "mailbox"> & { readonly mailbox: Mailbox };

export interface LeftOut {
  readonly mailbox: Mailbox;
  readonly reason: Reason;
}

/** Kept back from the first step for the second. */
const DETAILS_MILLIS = 8_000;
const NAMED_MAILBOXES = 20;

const BECAUSE: Readonly<Record<Reason, string>> = {
  time: "they could not be listed in time",
  missing: "they no longer exist",
  unreadable: "they could not be read",
  changing: "they kept changing",
};

export const coverageOf = (leftOut: ReadonlyArray<LeftOut>): Coverage =>
  combineCoverage(
    ...Object.entries(BECAUSE).flatMap(([reason, because]) => {
      const names = new Set(leftOut.flatMap((one) => (one.reason === reason ? describeMailbox(one.mailbox) : [])));
      const more = names.size > NAMED_MAILBOXES ? ` and ${names.size - NAMED_MAILBOXES} more` : "";
      const named = [...names].slice(0, NAMED_MAILBOXES).join("; ");
      return names.size === 0
        ? []
        : incomplete(`Mail in these mailboxes was left out because ${because}: ${named}${more}.`);
    }),
  );

/** Why a listing is not whole, if it is not. */
export const reasonOf = (listed: Listed): Reason | undefined => {
  if ("leftOut" in listed) return listed.leftOut;
  return listed.cutShort ? "time" : undefined;
};

export const list = Effect.fnUntraced(
  function* ({ runner, corrections }: Scripts, budget: Budget, asks: ReadonlyArray<Ask>, reserve: number) {
    const wanted = asks.map((ask) => ({ ...ask, mailbox: addressOf(ask.mailbox) }));
    const answer = yield* runner.run(listMessages, { wanted, budgetMillis: yield* budget.allowance(reserve) });
    budget.charge(answer.elapsedMillis);
    if (answer.listed.length !== asks.length) {
      return yield* new NativeError({ message: "Mail answered for other mailboxes than those asked for." });
    }
    return yield* corrected(corrections, asks, answer.listed);
  },
  (effect, { runner }) => runner.exclusively(effect),
);

const rowKey = (mailbox: Mailbox, number: number) => `${mailbox.account.id}/${number}`;

/** Inboxes first. All Mail comes before Gmail's labels, which then need only their id column. */
const turnOf = (mailbox: Mailbox) =>
  mailbox.role === "archive" && mailbox.account.usesLabels ? 0.5 : displayRank(mailbox);

export interface Scan {
  readonly scope: ReadonlyArray<Mailbox>;
  readonly fields: ReadonlyArray<Field>;
  /** Mailboxes outside the scope of which it matters only what they hold. */
  readonly labels?: ReadonlyArray<Mailbox>;
  /** What the second step will ask. */
  readonly details: Details;
}

/** The first step: every message in scope, once, with the mailboxes that hold it. */
export const scan = Effect.fnUntraced(function* (scripts: Scripts, budget: Budget, request: Scan) {
  const { scope, fields, labels = [], details } = request;
  const more = { ...details, fields: details.fields.filter((field) => !fields.includes(field)) };
  const asks: ReadonlyArray<Ask> = [
    // With one mailbox it is known where the chosen messages will be, which can save the second step.
    ...scope
      .toSorted((a, b) => turnOf(a) - turnOf(b))
      .map((mailbox) => ({ mailbox, fields, ...(scope.length === 1 && { ifCheap: more }) })),
    ...labels.map((mailbox) => ({ mailbox, fields: [] })),
  ];
  const stored = new Map<string, Stored>();
  const leftOut: Array<LeftOut> = [];
  for (const { mailbox, listed } of scope.length === 0 ? [] : yield* list(scripts, budget, asks, DETAILS_MILLIS)) {
    if ("leftOut" in listed) {
      leftOut.push({ mailbox, reason: listed.leftOut });
      continue;
    }
    const size = listed.numbers.length;
    const rows = listed.rows.filter((row) => lacks(row, fields).length === 0);
    if (rows.length < listed.rows.length) leftOut.push({ mailbox, reason: "unreadable" });
    for (const row of rows) stored.set(rowKey(mailbox, row.number), { row, places: [], labels: [] });
    const isLabel = labels.includes(mailbox);
    for (const number of listed.numbers) {
      const message = stored.get(rowKey(mailbox, number));
      if (isLabel) message?.labels.push(mailbox);
      else message?.places.push({ mailbox, size });
    }
  }
  return { stored: [...stored.values()].filter(({ places }) => places.length > 0), leftOut };
});

/** The second step. It fills in the rows, and drops a message that has gone meanwhile or cannot be read. */
export const withDetails = Effect.fnUntraced(function* (
  scripts: Scripts,
  budget: Budget,
  chosen: ReadonlyArray<Stored>,
  fields: ReadonlyArray<Field>,
) {
  const asks = new Map<Mailbox, { size: number; numbers: Array<number>; fields: Set<Field> }>();
  for (const { row, places } of chosen) {
    const [smallest] = places.toSorted((a, b) => a.size - b.size);
    if (smallest === undefined || isWhole(row)) continue;
    const ask = asks.get(smallest.mailbox) ?? { size: smallest.size, numbers: [], fields: new Set() };
    asks.set(smallest.mailbox, ask);
    ask.numbers.push(row.number);
    for (const field of lacks(row, fields)) ask.fields.add(field);
  }

  const found = new Map<string, Row>();
  const leftOut: Array<LeftOut> = [];
  const wanted = [...asks].map(([mailbox, ask]) => ({ ...ask, mailbox, fields: [...ask.fields] }));
  for (const { mailbox, listed } of asks.size === 0 ? [] : yield* list(scripts, budget, wanted, 0)) {
    const reason = reasonOf(listed);
    if (reason !== undefined) leftOut.push({ mailbox, reason });
    for (const row of "rows" in listed ? listed.rows : []) found.set(rowKey(mailbox, row.number), row);
  }

  const stored = chosen.flatMap((message): ReadonlyArray<Stored> => {
    const mailbox = message.places[0]?.mailbox;
    if (mailbox === undefined) return [];
    const details = found.get(rowKey(mailbox, message.row.number));
    const row = { ...message.row, ...details };
    if (isWhole(row)) return [{ ...message, row }];
    if (details !== undefined) leftOut.push({ mailbox, reason: "unreadable" });
    return [];
  });
  return { stored, leftOut };
});
