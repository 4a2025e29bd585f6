/** The `doctor` command. */
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import { homedir, release } from "node:os";
import { createInterface } from "node:readline";
import { VERSION } from "../../domain/Product.ts";
import { Settings } from "../../domain/Settings.ts";
import { exitWithFailure } from "../Runtime.ts";
import { checkDirectories } from "./Assumptions.ts";
import { type Check, failed } from "./Check.ts";
import { roundTrip } from "./RoundTrip.ts";
import { checkSetup } from "./Setup.ts";

const QUESTION =
  "The round trip takes some minutes. It makes a few test drafts in Mail, and marks, moves and deletes them. That sends nothing and touches no other mail. Go on? [y/N] ";
const QUESTION_TO_SEND = "Also send one test message to your own address, and a reply to it? [y/N] ";

interface Options {
  readonly roundtrip: boolean;
  readonly send: boolean;
  readonly yes: boolean;
  readonly json: boolean;
}

/** How many of the questions are answered with yes before the first that is not. */
const countConsents = (questions: ReadonlyArray<string>) =>
  Effect.promise(async () => {
    const lines = createInterface({ input: process.stdin, output: process.stderr });
    const answers = lines[Symbol.asyncIterator]();
    let count = 0;
    for (const question of questions) {
      lines.setPrompt(question);
      lines.prompt();
      const answer = await answers.next();
      if (answer.done || !/^(y|yes|是|好)$/i.test(answer.value.normalize("NFKC").trim())) break;
      count++;
    }
    lines.close();
    return count;
  });

const refused = (name: string) => failed(name, "not agreed to, so not run", "Answer y, or pass --yes.");

const prove = Effect.fnUntraced(function* ({ send, yes }: Options) {
  const questions = send ? [QUESTION, QUESTION_TO_SEND] : [QUESTION];
  const consents = yes ? questions.length : yield* countConsents(questions);
  if (consents === 0) return [refused("Round trip")];
  const unsent = consents < questions.length ? [refused("Send")] : [];
  return [...(yield* checkDirectories), ...(yield* roundTrip(consents === 2)), ...unsent];
});

const line = ({ name, status, detail, fix }: Check) =>
  `${status.padEnd(7)}${name}: ${detail}${fix === undefined ? "" : `\n       Fix: ${fix}`}`;

export const doctor = Effect.fnUntraced(function* (options: Options) {
  const checks = [...(yield* checkSetup), ...(options.roundtrip || options.send ? yield* prove(options) : [])];
  const ok = checks.every(({ status }) => status !== "failed");
  const { demo } = yield* Settings;
  const versions = {
    server: VERSION,
    node: process.versions.node,
    system: `${process.platform} ${release()} ${process.arch}`,
  };
  const heading = `apple-mail-mcp ${versions.server}, Node ${versions.node}, ${versions.system}${demo ? ", on the simulator" : ""}`;
  const report = options.json
    ? JSON.stringify({ ok, demo, versions, checks }, undefined, 2)
    : [heading, ...checks.map(line)].join("\n");
  // The home folder is named after the user.
  yield* Console.log(report.replaceAll(`${homedir()}/`, "~/"));
  if (!ok) yield* exitWithFailure;
});
