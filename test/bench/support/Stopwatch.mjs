// Times programs for a benchmark, in a process of its own: starting one slows its parent's next steps, since all the
// parent's memory is marked for copying, and the benchmark is also the client whose calls are timed.
import { execFileSync } from "node:child_process";

const timed = (program, given) => {
  const start = performance.now();
  const output = execFileSync(program, given, { encoding: "utf8" });
  return { output, millis: performance.now() - start };
};

process.on("message", ({ program, given }) => {
  const { output, millis } = timed(program, given);
  // Less what it costs Node to run any program.
  process.send({ output, millis: millis - timed("true", []).millis });
});
