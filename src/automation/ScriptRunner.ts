/** Runs the shipped scripts: one at a time, under a timeout, with data as JSON. It never runs one a second time. */
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { type AccessError, MailUnavailable } from "../domain/Errors.ts";
import { Settings } from "../domain/Settings.ts";
import { assetPath } from "../platform/Assets.ts";
import { forgetScript, noteScript } from "./Orphan.ts";
import { Osascript } from "./Osascript.ts";
import type { Script } from "./Script.ts";
import { timedOut, toAccessError, withoutAnswer } from "./ScriptFailure.ts";
import * as Lock from "./ScriptLock.ts";
import { asciiJson, type Failure, type Request } from "./scripts/lib/Protocol.ts";

export interface ScriptRunnerShape extends Lock.ScriptLockShape {
  readonly run: <Input, Output, Unknown>(
    script: Script<Input, Output, Unknown>,
    input: NoInfer<Input>,
  ) => Effect.Effect<Output, AccessError | Unknown>;
  /** Runs a file of `dist/scripts`, such as `respond.applescript`, and gives what it prints. It may change, never send. */
  readonly runAppleScript: (file: string, args: ReadonlyArray<string>) => Effect.Effect<string, AccessError>;
}

export class ScriptRunner extends Context.Service<ScriptRunner, ScriptRunnerShape>()(
  "effect-apple-mail-mcp/ScriptRunner",
) {}

const PROBE_SECONDS = 5;

const decodeAnswer = Schema.decodeUnknownOption(
  Schema.fromJsonString(
    Schema.Union([
      Schema.Struct({ result: Schema.Unknown }),
      Schema.Struct({
        failure: Schema.Struct({ number: Schema.NullOr(Schema.Int), text: Schema.String, untouched: Schema.Boolean }),
      }),
    ]),
  ),
);

const scriptPath = (file: string) =>
  Effect.try({
    try: () => assetPath(`scripts/${file}`),
    catch: (cause) => new MailUnavailable({ message: `The script ${file} is missing from this installation.`, cause }),
  });

export const make = Effect.gen(function* () {
  const { scriptTimeoutSeconds, stateDir } = yield* Settings;
  const osascript = yield* Osascript;
  const { exclusively } = yield* Lock.ScriptLock;

  const runNoted = (file: string, args: ReadonlyArray<string>, stdin: string) =>
    osascript
      .run(args, stdin, (pid) => noteScript(stateDir, file, pid))
      .pipe(Effect.ensuring(Effect.sync(() => forgetScript(stateDir))));

  const run = Effect.fn("ScriptRunner.run")(function* <Input, Output, Unknown>(
    script: Script<Input, Output, Unknown>,
    input: Input,
  ) {
    yield* Effect.annotateCurrentSpan("script", script.name);
    const fail = (failure: Failure) => {
      const error = toAccessError(failure, script.kind);
      return Effect.fail(failure.untouched ? error : script.whenUnknown(error));
    };
    const isProbe = script.kind === "probes";
    const seconds = isProbe ? PROBE_SECONDS : scriptTimeoutSeconds;
    const request: Request<Input> = { input, deadlineMillis: seconds * 1000 };
    const file = `${script.name}.js`;
    const [args, stdin] = [["-l", "JavaScript", yield* scriptPath(file)], asciiJson(request)];
    const once = Effect.timeoutOrElse(isProbe ? osascript.run(args, stdin) : runNoted(file, args, stdin), {
      duration: seconds * 1000,
      orElse: () => fail(timedOut(seconds)),
    });
    const finished = yield* isProbe ? once : exclusively(once);

    const answer = Option.getOrUndefined(decodeAnswer(finished.stdout));
    if (answer === undefined) return yield* fail(withoutAnswer(finished));
    if ("failure" in answer) {
      // An event that macOS refused never reached Mail. Only the script's own word counts for that, not stderr.
      const error = toAccessError(answer.failure, script.kind);
      return yield* error._tag === "PermissionDenied" ? error : fail(answer.failure);
    }
    const output = Schema.decodeUnknownOption(script.output)(answer.result);
    return Option.isSome(output) ? output.value : yield* fail(withoutAnswer(finished));
  });

  const runAppleScript = Effect.fn("ScriptRunner.runAppleScript")(function* (
    file: string,
    args: ReadonlyArray<string>,
  ) {
    const fail = (failure: Failure) => Effect.fail(toAccessError(failure, "changes"));
    const finished = yield* runNoted(file, [yield* scriptPath(file), ...args], "").pipe(
      Effect.timeoutOrElse({
        duration: scriptTimeoutSeconds * 1000,
        orElse: () => fail(timedOut(scriptTimeoutSeconds)),
      }),
      exclusively,
    );
    return finished.exitCode === 0 ? finished.stdout.trim() : yield* fail(withoutAnswer(finished));
  });

  return ScriptRunner.of({ run, runAppleScript, exclusively });
});

export const layer: Layer.Layer<ScriptRunner, never, Osascript | Settings> = Layer.effect(ScriptRunner, make).pipe(
  Layer.provide(Lock.layer),
);
