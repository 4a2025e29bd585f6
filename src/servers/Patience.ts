/** How long a mail server is waited for. */
import * as Effect from "effect/Effect";

export const Patience = {
  /** From the first packet to the end of the login. */
  loginSeconds: 20,
  /** Without a byte in either direction. A transfer that moves is bounded by the script timeout instead. */
  silenceSeconds: 50,
  /** An unused IMAP connection is kept this long. */
  idleSeconds: 45,
} as const;

export const within = <A, E, R, Late>(
  effect: Effect.Effect<A, E, R>,
  seconds: number,
  late: (fault: string) => Late,
): Effect.Effect<A, E | Late, R> =>
  Effect.timeoutOrElse(effect, {
    duration: seconds * 1000,
    orElse: () => Effect.fail(late(`there was no answer in ${seconds} s`)),
  });
