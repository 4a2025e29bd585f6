/** What it takes to have Mail make one message, and the recipe for new mail. */
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import type { ComposeInput } from "../../../../automation/scripts/compose.ts";
import { formatAddress } from "../../../../domain/Address.ts";
import { type Composition, everyone, recipientsOf } from "../../../../domain/Changes.ts";
import type { MessageContent } from "../../../../domain/Content.ts";
import { InvalidInput } from "../../../../domain/Errors.ts";
import { withLineFeeds } from "../../../../mime/compose/Quoting.ts";
import type { Asked } from "../../Compositions.ts";
import type { StageError } from "../../Routes.ts";
import type { Wanted } from "./SavedCheck.ts";

/** One way to get a message out of Mail. */
export interface Recipe {
  /** Starts the message, if the composing script cannot, and says what to fill in. */
  readonly begin: Effect.Effect<ComposeInput, StageError>;
  readonly wanted: Wanted;
  /** What is lost this way. */
  readonly notes: ReadonlyArray<string>;
  /** Only a new message has a window from the start. */
  readonly isHidden: boolean;
  /** For a saved copy that lacks its text or files: what to put in. */
  readonly mend?: (saved: MessageContent) => Effect.Effect<Mending, StageError, Scope.Scope> | undefined;
  /** For a saved copy that cannot be mended: another way to try. */
  readonly otherwise?: (saved: MessageContent) => Effect.Effect<Recipe, StageError, Scope.Scope> | undefined;
}

/** A second step, and what the message is after it. */
export interface Mending extends Pick<Recipe, "wanted" | "notes"> {
  readonly step: Pick<ComposeInput, "files" | "paragraph">;
}

export const describeFiles = (paths: ReadonlyArray<string>) =>
  Effect.forEach(paths, (path) =>
    Effect.tryPromise({
      try: async () => ({ name: basename(path), sizeBytes: (await stat(path)).size }),
      catch: () => new InvalidInput({ message: `The file "${basename(path)}" cannot be read.` }),
    }),
  );

/** Files go at the end of the last line, so that line is left empty for them. */
export const withRoomFor = (paths: ReadonlyArray<string>, text: string) =>
  paths.length === 0 || text === "" ? text : `${text.trimEnd()}\n\n`;

export const fillingIn = (composition: Composition, paths: ReadonlyArray<string>, hasText: boolean) => {
  const { sender } = composition;
  const restated = composition._tag === "New" ? undefined : composition.restated;
  const wanted = recipientsOf(restated ?? composition);
  const only = restated !== undefined;
  return {
    subject: restated?.subject,
    ...((only || everyone(wanted).length > 0) && { recipients: { wanted, only } }),
    files: { paths, hasText },
    sender: sender && formatAddress({ name: sender.account.fullName, address: sender.address }),
  };
};

export const newMailRecipe = Effect.fnUntraced(function* (composition: Asked<"New">) {
  const { subject, files } = composition;
  const text = withLineFeeds(composition.body);
  const start = { subject, content: withRoomFor(files, text) };
  return {
    begin: Effect.succeed({ start, ...fillingIn(composition, files, text !== "") }),
    wanted: { text, files: yield* describeFiles(files) },
    notes: [],
    isHidden: false,
  } satisfies Recipe;
});
