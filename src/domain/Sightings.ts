/** Ways of Mail that differ between Macs and that composing makes up for. The doctor listens for them. */
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";

export type Sighting =
  | "push bound to another message"
  | "text dropped"
  | "text dropped on showing"
  | "draft left after sending"
  | "draft removed by closing"
  | "draft removed by delete"
  | "draft removed by mailbox"
  | "removed draft lingered"
  | "removed draft returned";

export const Sightings = Context.Reference<Set<Sighting> | undefined>("effect-apple-mail-mcp/Sightings", {
  defaultValue: () => undefined,
});

export const sighted = (sighting: Sighting): Effect.Effect<void> =>
  Sightings.use((seen) => Effect.sync(() => void seen?.add(sighting)));
