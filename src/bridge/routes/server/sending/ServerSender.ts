/** Sends and drafts through an account's own servers. It needs neither a running Mail nor Automation. */
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { addressKey } from "../../../../domain/Address.ts";
import { InvalidInput } from "../../../../domain/Errors.ts";
import { ownAddresses } from "../../../../domain/Names.ts";
import type { Settings } from "../../../../domain/Settings.ts";
import { type Letter, unusableAddresses } from "../../../../mime/compose/Letter.ts";
import { checkSize } from "../../Compositions.ts";
import type { DraftOrigin, Sender, Staged } from "../../Routes.ts";
import type { ServerContext } from "../ServerContext.ts";
import { newLetter } from "./NewLetter.ts";
import { readDraft } from "./RevisedLetter.ts";
import { makeSentCopies, newHeaderId } from "./SentCopies.ts";
import { makeServerDrafts } from "./ServerDrafts.ts";
import { makeSend } from "./ServerSend.ts";
import { makeFinalDot } from "./Submission.ts";

export const make = Effect.fnUntraced(function* (
  context: ServerContext,
  identities: Sender["identities"],
): Effect.fn.Return<Sender, never, Settings | Scope.Scope> {
  const { account } = context.servers;
  const copies = makeSentCopies(context);
  const drafts = makeServerDrafts(context);
  const send = yield* makeSend(context, copies);

  const me = (address = account.addresses[0] ?? "") => ({ name: account.fullName, address });

  const staged = Effect.fnUntraced(function* (
    { letter, notes }: { readonly letter: Letter; readonly notes: ReadonlyArray<string> },
    origin: DraftOrigin | undefined,
  ): Effect.fn.Return<Staged, InvalidInput> {
    const { from, to, cc, bcc, subject } = letter;
    const unusable = unusableAddresses(letter);
    if (unusable.length > 0) {
      return yield* new InvalidInput({ message: `No mail can go to "${unusable.join('", "')}". Nothing was written.` });
    }
    // Gmail would put another address in its place.
    if (!account.addresses.map(addressKey).includes(addressKey(from.address))) {
      return yield* new InvalidInput({ message: `The account "${account.name}" cannot write from ${from.address}.` });
    }
    yield* checkSize(letter.files);
    // Never a draft's own id: Gmail holds messages with one id as one, and would remove the sent one with the draft.
    const headerId = newHeaderId(letter);
    const dot = makeFinalDot();
    return {
      envelope: { from, to, cc, bcc, subject },
      headerId,
      notes,
      send: send(letter, headerId, origin, dot),
      callOff: dot.callOff,
      keep: () => drafts.keep(letter, headerId),
      discard: Effect.void,
    };
  });

  return {
    route: "server",
    identities,
    stage: Effect.fn("ServerSender.stage")(function* (asked) {
      const own = ownAddresses(yield* identities);
      const origin = asked._tag === "New" ? undefined : asked;
      const { signature, ...built } = yield* newLetter(context, asked, me(asked.sender?.address), own);
      return { ...(yield* staged(built, origin)), signature };
    }),
    drafts: () => drafts.list,
    openDraft: Effect.fn("ServerSender.openDraft")(function* (draft, origin) {
      const { source, remove } = yield* drafts.fetch(draft);
      const { revise, ...read } = yield* readDraft(context, source, origin);
      const from = read.content.headers.from[0] ?? me();
      return {
        ...read,
        remove,
        stage: (revision) => Effect.flatMap(revise(revision, from), (built) => staged(built, origin)),
      };
    }),
    evidence: { sentSince: copies.sentSince, waiting: Effect.succeed([]) },
  };
});
