/** Runs the main jobs: in this process for any reader and simulated Mac, or through the built command. */
import { expect } from "vitest";
import type { GivenSettings } from "../../src/domain/Settings.ts";
import { type Switches, VARIANTS } from "../../src/simulator/Switches.ts";
import { startInstance } from "../support/Instance.ts";
import { sampleLibrary, startServer } from "../support/Server.ts";
import { temporaryFolder } from "../support/Temporary.ts";
import { JOBS } from "./Jobs.ts";

export const READERS = [
  { reader: "the store", store: true },
  { reader: "scripts", store: false },
];

/** Each value but the default of each point on which Macs differ, alone. */
export const EVERY_OTHER_WAY: ReadonlyArray<Switches> = Object.entries(VARIANTS).flatMap(([name, values]) =>
  values.slice(1).map((value) => ({ [name]: value })),
);

export const runJobs = async (switches: Switches, settings: GivenSettings) => {
  const [library, attachmentRoot] = [sampleLibrary({ switches }), temporaryFolder()];
  const mail = startInstance(library, { index: false, safetyProfile: "full_access", attachmentRoot, ...settings });
  for (const job of Object.values(JOBS)) await job(mail, library, attachmentRoot);
};

export const throughTheCommand = async (job: (typeof JOBS)[keyof typeof JOBS]) => {
  const [library, root] = [sampleLibrary(), temporaryFolder()];
  const mail = await startServer(library, {
    SAFETY_PROFILE: "full_access",
    ALLOWED_ATTACHMENT_ROOT: root,
    LOG_LEVEL: "debug",
  });
  await job(mail, library, root);
  expect(mail.log()).toContain("succeeded");
  expect(mail.log()).not.toMatch(/@|\p{sc=Han}|bakery|birthday/u);
};
