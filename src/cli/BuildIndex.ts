/** The `index` command. */
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import { visibleDirectory } from "../bridge/reading/VisibleDirectory.ts";
import { Settings } from "../domain/Settings.ts";
import type { IndexStatus } from "../domain/Status.ts";
import { StoreSearch } from "../search/StoreSearch.ts";
import { MailStore } from "../store/MailStore.ts";
import { exitWithFailure } from "./Runtime.ts";

const WIDTH = 30;

const bar = ({ indexed, total }: IndexStatus) => {
  const filled = total === 0 ? WIDTH : Math.floor((WIDTH * indexed) / total);
  return `[${"#".repeat(filled).padEnd(WIDTH, "-")}] ${indexed} of ${total}`;
};

export const buildIndex = Effect.fnUntraced(function* (rebuild: boolean) {
  const all = yield* (yield* MailStore).read((view) => view.directory);
  const { mailboxes } = visibleDirectory(all, [], (yield* Settings).accounts);
  const { isTTY } = process.stderr;
  let shownTenth = -1;
  // A terminal gets one line that is redrawn; a log gets a line for each tenth.
  const draw = (status: IndexStatus) => {
    const tenth = Math.floor((10 * status.indexed) / Math.max(1, status.total));
    if (isTTY || tenth !== shownTenth) process.stderr.write(isTTY ? `\r${bar(status)}` : `${bar(status)}\n`);
    shownTenth = tenth;
  };
  const { state, indexed, total, detail } = yield* (yield* StoreSearch).build({
    rebuild,
    mailboxes,
    onProgress: (status) => Effect.sync(() => draw(status)),
  });
  if (isTTY) process.stderr.write("\n");
  if (state === "off" || state === "unavailable") return yield* Effect.andThen(Console.error(detail), exitWithFailure);
  yield* Console.log(`Indexed ${indexed} of ${total} messages. ${detail ?? ""}`.trim());
});
