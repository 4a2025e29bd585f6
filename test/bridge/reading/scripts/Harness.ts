import * as Effect from "effect/Effect";
import { onTestFinished } from "vitest";
import * as ScriptReader from "../../../../src/bridge/reading/scripts/ScriptReader.ts";
import type { Message } from "../../../../src/domain/Mail.ts";
import { describeMailbox } from "../../../../src/domain/Names.ts";
import type { Filter, SearchRequest, TextField } from "../../../../src/domain/Search.ts";
import type { SettingsValues } from "../../../../src/domain/Settings.ts";
import { createLibrary, type Library, type LibrarySpec, type NewMessage } from "../../../../src/simulator/Library.ts";
import { runs } from "../../../../src/simulator/Records.ts";
import { runnerLayer } from "../../../support/InProcessMail.ts";
import { temporaryFolder } from "../../../support/Temporary.ts";

export const EVERYTHING: Filter = { _tag: "And", filters: [] };

export const text = (field: TextField, text: string): Filter => ({ _tag: "Text", field, text, prefix: false });

export const not = (filter: Filter): Filter => ({ _tag: "Not", filter });

export const subjects = ({ messages }: { messages: ReadonlyArray<Message> }) => messages.map(({ subject }) => subject);

export const places = ({ messages }: { messages: ReadonlyArray<Message> }) =>
  messages.map(({ mailbox }) => describeMailbox(mailbox));

const ACCOUNTS: LibrarySpec["accounts"] = [
  { name: "Work", address: "me@work.example", aliases: ["sales@work.example"], fullName: "Wang, Wei" },
  { name: "Home", address: "me@home.example", kind: "gmail" },
];

/** `add` makes each message a minute newer than the last. */
export const newLibrary = (spec: Partial<LibrarySpec> = {}, folder = temporaryFolder()) => {
  const library = createLibrary(folder, { accounts: ACCOUNTS, ...spec });
  let minute = 0;
  const add = (message: NewMessage) =>
    library.addMessage({
      from: "Ann Lee <ann@example.com>",
      to: "Me <me@work.example>",
      text: "Hello.",
      receivedAt: new Date(Date.UTC(2026, 2, 1, 0, minute++)),
      ...message,
    });
  return { ...library, add };
};

export const testLibrary = (spec: Partial<LibrarySpec> = {}) => {
  const library = newLibrary(spec);
  onTestFinished(library.close);
  return library;
};

export const open = Effect.fnUntraced(function* ({ folder }: Library, settings: Partial<SettingsValues> = {}) {
  const reader = yield* Effect.provide(ScriptReader.make, runnerLayer(folder, settings));
  const { mailboxes } = yield* reader.directory;
  const search = (filter: Filter, more: Partial<SearchRequest> = {}) =>
    reader.search({ filter, scope: mailboxes, limit: 10, ...more });
  const earlier = runs(folder).length;
  return {
    reader,
    mailboxes,
    search,
    mailbox: (name: string) => mailboxes.find((mailbox) => describeMailbox(mailbox) === name)!,
    first: (subject: string) => Effect.map(search(text("subject", subject)), ({ messages }) => messages[0]!),
    /** The scripts that ran after the directory. */
    ran: () => runs(folder).slice(earlier),
  };
});
