/** Gathers from Mail's files all by which a message can be found on its server. */
import * as Effect from "effect/Effect";
import { orDropped } from "../../../platform/Dropped.ts";
import { emlxSource } from "../../../store/Emlx.ts";
import type { MailStoreShape } from "../../../store/MailStore.ts";
import { fileOf } from "../../../store/MessageRows.ts";
import { readRemotes } from "../../../store/RemoteIds.ts";
import { readHeaders } from "../../../mime/Message.ts";
import type { ServerContext } from "./ServerContext.ts";

const orNoHint = <A, E>(reading: Effect.Effect<A, E>) => orDropped("Mail's files gave no hint for the server", reading);

export const wantedFrom = (store: MailStoreShape): ServerContext["wanted"] =>
  Effect.fnUntraced(function* (messages) {
    const stored = yield* store
      .read((view) => ({
        remotes: readRemotes(
          view,
          messages.map(({ number }) => number),
        ),
        // Before macOS 26 the database holds no Message-ID.
        files: messages.map(({ number, headerId }) => (headerId === undefined ? fileOf(view, number) : undefined)),
      }))
      .pipe(orNoHint);
    return yield* Effect.forEach(
      messages,
      Effect.fnUntraced(function* ({ number, headerId, receivedAt, subject }, at) {
        const file = stored?.files[at];
        const headers =
          file === undefined ? undefined : yield* orNoHint(Effect.tryPromise(() => readHeaders(emlxSource(file))));
        return {
          headerId: headerId ?? headers?.messageId,
          uidHint: stored?.remotes.get(number)?.uid,
          receivedAt,
          subject,
        };
      }),
    );
  });
