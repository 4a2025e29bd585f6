/** How large an answer may be, in bytes of its JSON. Bytes track tokens in Chinese as in English. */
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import { DEFAULT_SEARCH_LIMIT } from "../../domain/Settings.ts";
import { page, type Page } from "../../mime/Paging.ts";
import type { ObjectSchema } from "./ObjectSchema.ts";

/** Every known client passes an answer of this size on whole. */
export const USUAL_ROOM = 39_000;

/** The most that this client takes, however much was asked for. */
export const ClientRoom = Context.Reference<number>("effect-apple-mail-mcp/ClientRoom", {
  defaultValue: () => Infinity,
});

/** The room of the current call. */
export const Room = Context.Reference<number>("effect-apple-mail-mcp/Room", { defaultValue: () => USUAL_ROOM });

const asksForMore = ({ properties }: ObjectSchema, args: unknown): boolean => {
  const given = (name: string) => (name in properties && Predicate.hasProperty(args, name) ? args[name] : undefined);
  // A search has no default in its schema, since a setting can change it.
  const isRaised = (name: string) =>
    Number(given(name)) > Number(properties[name]?.["default"] ?? DEFAULT_SEARCH_LIMIT);
  return isRaised("limit") || isRaised("max_chars") || Boolean(given("message_ids"));
};

export const roomFor = (schema: ObjectSchema, args: unknown): Effect.Effect<number> =>
  asksForMore(schema, args) ? ClientRoom : Effect.succeed(USUAL_ROOM);

export const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? "");

/** How many of the first items fit as a JSON list. */
export const countFitting = (items: ReadonlyArray<unknown>, room: number): number => {
  let left = room - 1;
  const overflow = items.findIndex((item) => (left -= bytesOf(item) + 1) < 0);
  return overflow < 0 ? items.length : overflow;
};

/** The most that any one of several things may take, when what the small ones do not need goes to the large. */
export const fairShare = (sizes: ReadonlyArray<number>, room: number): number => {
  let left = room;
  for (const [at, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - at);
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
};

/** A page of at most `maxChars` that also fits the room, unless one character is too much. */
export const pageWithin = (text: string, offset: number, maxChars: number, room: number): Page => {
  const shown = page(text, offset, Math.min(maxChars, Math.floor(room)));
  const [characters, bytes] = [shown.text.length, bytesOf(shown.text)];
  return bytes <= room || characters <= 2
    ? shown
    : pageWithin(text, offset, Math.floor((characters * room) / bytes) - 1, room);
};
