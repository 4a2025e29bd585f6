/** How organize and undo list the messages that they left alone. */
import * as Schema from "effect/Schema";
import { MOST_LISTED } from "../../operations/filing/Filing.ts";

export const Skipped = {
  skipped: Schema.Array(Schema.Struct({ message_id: Schema.String, reason: Schema.String })).annotate({
    description: `The first ${MOST_LISTED} of skipped_total`,
  }),
  skipped_total: Schema.Int,
};

export const skippedOf = (skipped: ReadonlyArray<{ readonly messageId: string; readonly reason: string }>) => ({
  skipped: skipped.slice(0, MOST_LISTED).map(({ messageId, reason }) => ({ message_id: messageId, reason })),
  skipped_total: skipped.length,
});
