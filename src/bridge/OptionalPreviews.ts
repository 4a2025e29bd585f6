/** A list is worth having without its previews, so a failure to get them leaves them empty. */
import type { Message } from "../domain/Mail.ts";
import { orWarned } from "../platform/Dropped.ts";

export const orEmptyPreviews = (messages: ReadonlyArray<Message>) =>
  orWarned(
    "Previews were left out",
    messages.map(() => ""),
  );
