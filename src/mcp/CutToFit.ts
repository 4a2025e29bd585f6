/** The last guard on an answer's size. Tools page what can be paged; this cuts other long lists and texts, and says so. */
import * as Predicate from "effect/Predicate";
import { splitPicture } from "../tools/support/Picture.ts";
import { bytesOf, countFitting, fairShare, pageWithin } from "../tools/support/Room.ts";
import type { ErrorResult } from "./ErrorResult.ts";

/** The tool has sized these, and its `next_offset` counts on all of each. */
const PAGES = ["body_text", "text", "html"];
const NOTICE_BYTES = 600;
/** So much of a list's item is kept, even if later items must go for it. */
const ITEM_BYTES = 2_000;

type Fields = Readonly<Record<string, unknown>>;

const cutFields = (fields: Fields, room: number, cuts: Set<string>, within: string): Fields => {
  const entries = Object.entries(fields);
  const sizes = entries.map(([, value]) => bytesOf(value));
  const share = fairShare(sizes, room - bytesOf(Object.keys(fields)) - entries.length);
  return Object.fromEntries(entries.map(([name, value]) => [name, cut(value, share, cuts, `${within}${name}`)]));
};

const cut = (value: unknown, room: number, cuts: Set<string>, name: string): unknown => {
  if (bytesOf(value) <= room) return value;
  if (typeof value === "string") {
    cuts.add(`the end of ${name}`);
    return `${pageWithin(value, 0, Infinity, room - bytesOf("…")).text}…`;
  }
  if (!Array.isArray(value)) return Predicate.isObject(value) ? cutFields(value, room, cuts, `${name}.`) : value;
  const share = Math.max(Math.min(ITEM_BYTES, room - 2), fairShare(value.map(bytesOf), room - value.length - 1));
  const items = value.map((item) => cut(item, share, cuts, name));
  const kept = countFitting(items, room);
  if (kept < items.length) cuts.add(`the last ${items.length - kept} of ${items.length} ${name}`);
  return items.slice(0, kept);
};

const noticeOf = (cuts: Set<string>) => `Left out to fit the answer: ${[...cuts].join(", ")}.`;

export const resultWithin = (result: object, room: number): object => {
  const { fields } = splitPicture(result);
  if (room === Infinity || bytesOf(fields) <= room) return result;
  const pages = Object.fromEntries(Object.entries(fields).filter(([name]) => PAGES.includes(name)));
  const others = Object.fromEntries(Object.entries(fields).filter(([name]) => !PAGES.includes(name)));
  const cuts = new Set<string>();
  const kept = cutFields(others, room - bytesOf(pages) - NOTICE_BYTES, cuts, "");
  const { warnings, note } = kept;
  const notice = Array.isArray(warnings)
    ? { warnings: warnings.concat(noticeOf(cuts)) }
    : { note: typeof note === "string" ? `${note} ${noticeOf(cuts)}` : noticeOf(cuts) };
  return { ...result, ...kept, ...notice };
};

export const errorWithin = (error: ErrorResult, room: number): ErrorResult => {
  if (bytesOf(error) <= room) return error;
  const cuts = new Set<string>();
  const message = String(cut(error.message, room / 4, cuts, "this message"));
  const left = room - bytesOf({ ...error, message, details: {} }) - NOTICE_BYTES;
  const details = cutFields(error.details, left, cuts, "details.");
  return { ...error, message: `${message} ${noticeOf(cuts)}`, details };
};
