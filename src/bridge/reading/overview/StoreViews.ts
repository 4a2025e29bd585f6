/** The views from Mail's database. */
import * as Effect from "effect/Effect";
import { Limits } from "../../../domain/Limits.ts";
import { COMPLETE } from "../../../domain/Mail.ts";
import { spellingsOf } from "../../../domain/triage/People.ts";
import type { StoreSearchShape } from "../../../search/StoreSearch.ts";
import { fold } from "../../../search/Words.ts";
import { type Correspondents, makeCorrespondents } from "../../../store/Correspondents.ts";
import type { EnvelopeIndex } from "../../../store/EnvelopeIndex.ts";
import type { MailStoreShape, StoreUnavailable } from "../../../store/MailStore.ts";
import { makeRecentMail, readCounters, type RecentMail } from "../../../store/RecentMail.ts";
import { makeWrittenTo, type WrittenTo } from "../../../store/WrittenTo.ts";
import type { Reader } from "../Reader.ts";
import { WINDOW_CUT } from "./TriageSource.ts";
import { makeViews, type Views } from "./Views.ts";

export const storeViews = (
  store: MailStoreShape,
  search: StoreSearchShape,
  reader: Reader<StoreUnavailable>,
): Views<StoreUnavailable> => {
  // What is remembered by row number lasts only as long as the connection to that database.
  const memories = new WeakMap<
    EnvelopeIndex,
    { readonly recent: RecentMail; readonly people: Correspondents; readonly writtenTo: WrittenTo }
  >();
  const memoryOf = (index: EnvelopeIndex) => {
    const memory = memories.get(index) ?? {
      recent: makeRecentMail(),
      writtenTo: makeWrittenTo(),
      people: makeCorrespondents((address) => fold(spellingsOf(address))),
    };
    memories.set(index, memory);
    return memory;
  };
  return makeViews({
    reader,
    mostTexts: Infinity,
    writtenTo: (sent, keys) => store.read((view) => memoryOf(view.index).writtenTo(view, sent, keys)),
    counters: store.read(readCounters),
    recent: (scope, mark) =>
      store.read((view) => {
        const entries = memoryOf(view.index).recent(view, scope, mark, Limits.overviewMessages);
        return { entries, coverage: entries.length < Limits.overviewMessages ? COMPLETE : WINDOW_CUT };
      }),
    matching: (narrowing, entries) =>
      Effect.map(
        search.matching(
          narrowing,
          entries.map(({ message }) => message.number),
        ),
        ({ numbers, coverage }) => {
          const found = new Set(numbers);
          return { matches: ({ message }) => found.has(message.number), coverage };
        },
      ),
    people: (scope, fragments) =>
      store.read((view) => ({ sightings: memoryOf(view.index).people(view, scope, fragments), coverage: COMPLETE })),
  });
};
