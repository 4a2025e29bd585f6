/** One send through the servers. Once the message is accepted, whatever else fails is a note. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as FiberHandle from "effect/FiberHandle";
import * as Schedule from "effect/Schedule";
import type { Sent } from "../../../../domain/Changes.ts";
import { notSent } from "../../../../domain/Consequence.ts";
import { describeCause } from "../../../../domain/Errors.ts";
import { sameAccount } from "../../../../domain/Mail.ts";
import { Settings } from "../../../../domain/Settings.ts";
import { type Letter, writeLetter } from "../../../../mime/compose/Letter.ts";
import { orWarned } from "../../../../platform/Dropped.ts";
import { findOnServer, uidSet } from "../../../../servers/FindOnServer.ts";
import type { DraftOrigin } from "../../Routes.ts";
import type { ServerContext } from "../ServerContext.ts";
import type { makeSentCopies } from "./SentCopies.ts";
import { againIfCut } from "../ServerMailbox.ts";
import { type FinalDot, submit } from "./Submission.ts";

/** The longest that an answer waits for the copy in Sent. */
const FILING_MILLIS = 15_000;
const STILL_FILING = "The message was sent. Its copy is still on the way to Sent.";

const MARKS = { Reply: ["\\Answered", "answered"], Forward: ["$Forwarded", "forwarded"] } as const;

const noteOnFailure = (lack: string) => (work: Effect.Effect<unknown, unknown>) =>
  work.pipe(
    Effect.catchDefect(Effect.fail),
    Effect.match({
      onSuccess: () => [],
      onFailure: (cause) => [`The message was sent, but ${lack}. ${describeCause(cause)}`],
    }),
  );

export const makeSend = Effect.fnUntraced(function* (
  context: ServerContext,
  copies: ReturnType<typeof makeSentCopies>,
) {
  const { servers } = context;
  const { scriptTimeoutSeconds } = yield* Settings;
  const scope = yield* Effect.scope;
  const watcher = yield* FiberHandle.make();

  const markOriginal = Effect.fnUntraced(function* ({ _tag, original }: DraftOrigin) {
    // These servers do not hold the mail of another account.
    if (original === undefined || !sameAccount(original.mailbox.account, servers.account)) return;
    const wanted = yield* context.wanted([original]);
    const [flag, meaning] = MARKS[_tag];
    yield* againIfCut(
      servers.imap(
        Effect.fnUntraced(function* (session) {
          const path = yield* session.homeOf(original.mailbox);
          if (path === undefined) return;
          const { permanentFlags } = yield* session.open(path);
          if (permanentFlags !== undefined && !permanentFlags.has(flag) && !permanentFlags.has("\\*")) return;
          const uids = (yield* findOnServer(session, wanted)).flat().map(({ uid }) => uid);
          if (uids.length === 0) return;
          yield* session.run(`mark it as ${meaning}`, (client) =>
            client.messageFlagsAdd(uidSet(uids), [flag], { uid: true }),
          );
        }),
      ),
    );
  });

  return Effect.fn("ServerSender.send")(function* (
    letter: Letter,
    headerId: string,
    origin: DraftOrigin | undefined,
    dot: FinalDot,
  ) {
    const startedAt = yield* Clock.currentTimeMillis;
    const date = new Date(startedAt);
    const path = yield* Effect.mapError(copies.sentPath, notSent);
    const message = yield* Effect.promise(() => writeLetter(letter, headerId, date));

    const file = Effect.flatMap(copies.file(path, letter, message, date), (isOurs) =>
      isOurs ? FiberHandle.run(watcher, copies.watch(path)) : Effect.void,
    );
    const fileLater = Effect.retry(file, { schedule: Schedule.exponential("2 seconds"), times: 5 }).pipe(
      Effect.andThen(context.synchronise),
      orWarned("A sent message has no copy in Sent", undefined),
      Effect.delay("1 second"),
    );
    const afterwards = Effect.gen(function* () {
      const filing = yield* file.pipe(
        Effect.tapError(() => Effect.forkIn(fileLater, scope)),
        noteOnFailure("Sent may have no copy of it yet"),
      );
      const marking = origin && (yield* noteOnFailure("the original was not marked")(markOriginal(origin)));
      yield* context.synchronise;
      return [...filing, ...(marking ?? [])];
    });
    // What follows an accepted message outlives a caller that cancels or cannot wait.
    const following = yield* Effect.uninterruptibleMask((restore) =>
      Effect.andThen(
        restore(submit(servers, letter, message, dot)),
        Effect.forkIn(Effect.interruptible(afterwards), scope),
      ),
    );
    // Past its timeout the send would count as unknown.
    const timeLeft = scriptTimeoutSeconds * 1000 - ((yield* Clock.currentTimeMillis) - startedAt);
    const notes = yield* Effect.timeoutOrElse(Fiber.join(following), {
      duration: Math.min(FILING_MILLIS, timeLeft / 2),
      orElse: () => Effect.succeed([STILL_FILING]),
    });
    return { status: "sent", notes } satisfies Sent;
  });
});
