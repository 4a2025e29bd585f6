/** The seeded fault test: random operations while scripts fail or connections break, the server is killed and the caller retries. */
import { join } from "node:path";
import type { ServerOptions } from "../operations/World.ts";
import { mailDraftScene } from "./MailDraftScene.ts";
import { filingScene, sendScene } from "./Scenes.ts";
import { deleteDraftScene, labelScene } from "./ServerFilingScenes.ts";
import { draftScene, serverSendScene } from "./ServerScenes.ts";
import { startServers, startServerTrial } from "./ServerTrial.ts";
import { createTemplate, startTrial } from "./Trial.ts";

export const ROUTES = ["mail", "server"] as const;

/** Seeds take turns among these. */
const MAIL_SCENES = [sendScene, filingScene, sendScene, filingScene, mailDraftScene, filingScene];
const SERVER_SCENES = [serverSendScene, draftScene, labelScene, deleteDraftScene];

interface Run {
  readonly story: ReadonlyArray<string>;
  readonly outcomes: ReadonlyArray<string>;
  readonly end: () => Promise<void>;
}

/** `folder` is empty scratch space. */
export const runFaults = async (
  folder: string,
  route: (typeof ROUTES)[number],
  seeds: Iterable<number>,
  options: ServerOptions & { readonly untilViolation?: boolean } = {},
) => {
  const template = createTemplate(join(folder, "template"));
  const servers = route === "server" ? await startServers() : undefined;
  const violations: Array<{ seed: number; invariant: string; story: ReadonlyArray<string> }> = [];
  const outcomes: Array<string> = [];

  const play = async <Trial extends Run>(
    seed: number,
    trial: Trial,
    scenes: ReadonlyArray<(trial: Trial) => Promise<void>>,
  ) => {
    try {
      await scenes[seed % scenes.length]!(trial);
    } catch (error) {
      violations.push({ seed, invariant: error instanceof Error ? error.message : String(error), story: trial.story });
    }
    outcomes.push(...trial.outcomes);
    await trial.end();
  };

  for (const seed of seeds) {
    const scratch = join(folder, `run-${seed}`);
    const needsGmail = SERVER_SCENES[seed % SERVER_SCENES.length] === labelScene;
    if (servers)
      await play(seed, startServerTrial(template, servers, scratch, seed, options, needsGmail), SERVER_SCENES);
    else await play(seed, startTrial(template, scratch, seed, options), MAIL_SCENES);
    if (options.untilViolation && violations.length > 0) break;
  }
  await servers?.close();
  return { violations, outcomes, cuts: servers?.cuts ?? [] };
};
