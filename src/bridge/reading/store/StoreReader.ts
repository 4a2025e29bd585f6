/** Reads mail from Mail's own files. It needs neither `osascript` nor a running Mail. */
import * as Effect from "effect/Effect";
import { COMPLETE, type Message } from "../../../domain/Mail.ts";
import { orDropped } from "../../../platform/Dropped.ts";
import { StoreSearch } from "../../../search/StoreSearch.ts";
import { readConversation } from "../../../store/Conversations.ts";
import { emlxSource } from "../../../store/Emlx.ts";
import { MailStore, type StoreUnavailable } from "../../../store/MailStore.ts";
import { fileOf, holdersOf, readMessages } from "../../../store/MessageRows.ts";
import type { Reader } from "../Reader.ts";

/** Mail can remove a file at any moment, and one that is out of reach must not fail the others. */
const headersIn = (path: string | undefined) =>
  path === undefined
    ? Effect.undefined
    : orDropped(
        "The headers of a message file were left out",
        Effect.tryPromise(async () => (await import("../../../mime/Message.ts")).readHeaders(emlxSource(path))),
      );

export const make: Effect.Effect<Reader<StoreUnavailable>, never, MailStore | StoreSearch> = Effect.gen(function* () {
  const { read } = yield* MailStore;
  const { search, previews } = yield* StoreSearch;
  const filesOf = (messages: ReadonlyArray<Message>) =>
    read((view) => messages.map(({ number }) => fileOf(view, number)));

  return {
    directory: read((view) => view.directory),
    search,
    previews,
    find: (mailbox, number) =>
      read((view) =>
        holdersOf(view, [number], [mailbox]).has(number) ? readMessages(view, [{ number, mailbox }])[0] : undefined,
      ),
    // A conversation is what the user sees as one in Mail, so it is not narrowed further for acting.
    thread: (anchor, scope) =>
      read((view) => ({ messages: readConversation(view, anchor.number, scope), coverage: COMPLETE })),
    headers: (messages) => Effect.flatMap(filesOf(messages), (paths) => Effect.forEach(paths, headersIn)),
    source: (message) =>
      Effect.map(filesOf([message]), ([path]) => (path === undefined ? undefined : emlxSource(path))),
  };
});
