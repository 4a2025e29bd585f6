/** What only a running Mail can do for the overview: say what is selected, and fetch. Neither launches it. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { readingScript } from "../../../automation/Script.ts";
import { ScriptRunner } from "../../../automation/ScriptRunner.ts";
import { leafOf } from "../../../automation/scripts/lib/Paths.ts";
import type { SelectedRow, SelectionInput, SelectionOutput } from "../../../automation/scripts/selection.ts";
import { type AccessError, MailUnavailable } from "../../../domain/Errors.ts";
import {
  type Account,
  COMPLETE,
  type Directory,
  displayRank,
  incomplete,
  type Message,
  sameAccount,
} from "../../../domain/Mail.ts";
import { MailStore } from "../../../store/MailStore.ts";
import { holdersOf, readMessages } from "../../../store/MessageRows.ts";
import type { MailReading, Selection } from "../../MailBridge.ts";
import { noting, withoutStore } from "../Fallback.ts";
import type { Reader } from "../Reader.ts";

const OptionalText = Schema.optionalKey(Schema.String);

const selectionScript = readingScript<SelectionInput, SelectionOutput | null>(
  "selection",
  Schema.NullOr(
    Schema.Struct({
      rows: Schema.Array(Schema.Struct({ number: Schema.Int, accountId: OptionalText, mailboxName: OptionalText })),
      count: Schema.Int,
    }),
  ),
);

const fetchScript = readingScript<ReadonlyArray<string>, ReadonlyArray<string> | null>(
  "fetchMail",
  Schema.NullOr(Schema.Array(Schema.String)),
);

const FROM_STORE: SelectionInput = { most: 100, withPlaces: false };
/** Each message then takes a script or more. */
const FROM_SCRIPTS: SelectionInput = { most: 10, withPlaces: true };

/** Where a selected message may be, the best to show first. Gmail names All Mail for whatever has a label. */
const placesFor = ({ mailboxes }: Directory, { accountId = "", mailboxName = "" }: SelectedRow) => {
  const own = mailboxes.filter(({ account }) => sameAccount(account, { id: accountId }));
  return own
    .filter(({ account, path, role }) => leafOf(path) === leafOf(mailboxName) || (account.usesLabels && role))
    .toSorted((a, b) => displayRank(a) - displayRank(b));
};

export const makeRunningMail = Effect.fnUntraced(function* ({ directory }: MailReading, scripts: Reader<AccessError>) {
  const runner = yield* ScriptRunner;
  const store = yield* MailStore;

  const selectionBy = Effect.fnUntraced(function* <E>(
    input: SelectionInput,
    find: (rows: ReadonlyArray<SelectedRow>, visible: Directory) => Effect.Effect<ReadonlyArray<Message>, E>,
  ): Effect.fn.Return<Selection, E | AccessError> {
    const selected = yield* runner.run(selectionScript, input);
    if (selected === null) return { messages: [], coverage: { complete: true, note: "Mail is not running." } };
    const { rows, count } = selected;
    const isWhole = rows.length === count && rows.every(({ accountId }) => !input.withPlaces || accountId);
    const gap =
      count > input.most
        ? `Only ${input.most} of the selected messages were read.`
        : "Mail could not name every selected message.";
    return { messages: yield* find(rows, yield* directory), coverage: isWhole ? COMPLETE : incomplete(gap) };
  });

  const inStore = (rows: ReadonlyArray<SelectedRow>, { mailboxes }: Directory) =>
    store.read((view) => {
      const holders = holdersOf(
        view,
        rows.map(({ number }) => number),
        mailboxes,
      );
      return readMessages(
        view,
        [...holders].flatMap(([number, [mailbox]]) => (mailbox ? { number, mailbox } : [])),
      );
    });

  const findOne = Effect.fnUntraced(function* (row: SelectedRow, visible: Directory) {
    for (const mailbox of placesFor(visible, row)) {
      const message = yield* scripts.find(mailbox, row.number);
      if (message !== undefined) return [message];
    }
    return [];
  });
  const throughScripts = (rows: ReadonlyArray<SelectedRow>, visible: Directory) =>
    Effect.map(
      Effect.forEach(rows, (row) => findOne(row, visible)),
      (found) => found.flat(),
    );

  return {
    // The store is tried first, so that Mail is asked only once.
    selection: withoutStore(
      Effect.andThen(
        store.read(() => undefined),
        selectionBy(FROM_STORE, inStore),
      ),
      (cause) => noting(cause, selectionBy(FROM_SCRIPTS, throughScripts)),
    ),
    fetchMail: Effect.fnUntraced(function* (accounts: ReadonlyArray<Account>) {
      const accepted = yield* runner.run(
        fetchScript,
        accounts.map(({ id }) => id),
      );
      if (accepted === null) return yield* new MailUnavailable({ message: "Mail is not running." });
      return accounts.filter(({ id }) => accepted.includes(id));
    }),
  };
});
