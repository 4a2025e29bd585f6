/** One account's IMAP connections: opened at first use, reused, and closed when idle or with the scope. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as FiberHandle from "effect/FiberHandle";
import * as Semaphore from "effect/Semaphore";
import type { ImapFlow } from "imapflow";
import type { ImapSession } from "./ImapSession.ts";
import { Patience } from "./Patience.ts";
import type { ServerError } from "./ServerFailure.ts";

/** Gmail allows 15 for all of a user's programs, Mail included. */
const MOST_CONNECTIONS = 3;
/** After this long a connection may be dead without a sign, as when the Mac has slept, so it is tried before use. */
const TRUSTED_MILLIS = 5_000;
const TRIAL_MILLIS = 3_000;

export interface Line {
  readonly client: ImapFlow;
  readonly session: ImapSession;
}

export const makeImapPool = Effect.fnUntraced(function* (connect: Effect.Effect<Line, ServerError>) {
  const places = yield* Semaphore.make(MOST_CONNECTIONS);
  const idleTimer = yield* FiberHandle.make();
  const idle: Array<{ readonly line: Line; readonly since: number }> = [];
  let isClosed = false;

  const closeIdle = Effect.sync(() => idle.splice(0).forEach(({ line }) => line.client.close()));
  yield* Effect.addFinalizer(() => Effect.suspend(() => ((isClosed = true), closeIdle)));

  const answers = ({ client, session }: Line) =>
    session
      .run("answer", () => client.noop().then(() => client.usable))
      .pipe(Effect.timeout(TRIAL_MILLIS), Effect.isSuccess);

  const take = Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis;
    for (let kept = idle.pop(); kept !== undefined; kept = idle.pop()) {
      const { line, since } = kept;
      if (line.client.usable && (now - since < TRUSTED_MILLIS || (yield* answers(line)))) return line;
      line.client.close();
    }
    return yield* connect;
  });

  const giveBack = Effect.fnUntraced(function* (line: Line) {
    if (isClosed || !line.client.usable) return line.client.close();
    idle.push({ line, since: yield* Clock.currentTimeMillis });
    yield* FiberHandle.run(idleTimer, Effect.interruptible(Effect.delay(closeIdle, Patience.idleSeconds * 1000)));
  });

  return <A, E, R>(use: (session: ImapSession) => Effect.Effect<A, E, R>): Effect.Effect<A, E | ServerError, R> =>
    places.withPermits(1)(
      Effect.uninterruptibleMask((restore) =>
        Effect.flatMap(restore(take), (line) =>
          Effect.ensuring(restore(Effect.suspend(() => use(line.session))), giveBack(line)),
        ),
      ),
    );
});
