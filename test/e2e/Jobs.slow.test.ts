import { it } from "vitest";
import { JOBS } from "./Jobs.ts";
import { throughTheCommand } from "./Macs.ts";

it.each(Object.entries(JOBS))("does the job through the built command: %s", (_, job) => throughTheCommand(job));
