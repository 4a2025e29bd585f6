/** A process that takes the script lock and says so. Given a program, it then runs that as its script. */
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Osascript from "../../src/automation/Osascript.ts";
import * as Lock from "../../src/automation/ScriptLock.ts";
import { Settings, withDefaults } from "../../src/domain/Settings.ts";

const [stateDir = "", program] = process.argv.slice(2);
process.stdin.on("end", () => process.exit()).resume();

// Nothing refers to a fiber in Effect.never, so the garbage collector would close its lock.
const forever = Effect.callback<void>((resume) => void process.stdin.once("close", () => resume(Effect.void)));

const hold = Effect.gen(function* () {
  console.log("held");
  if (program !== undefined) yield* (yield* Osascript.Osascript).run([program], "");
  return yield* forever;
});

await Lock.ScriptLock.use((lock) => lock.exclusively(hold)).pipe(
  Effect.provide(Layer.merge(Lock.layer, Osascript.layerCommand(process.execPath, ["-e"]))),
  Effect.provideService(Settings, withDefaults(stateDir, { stateDir })),
  Effect.runPromise,
);
