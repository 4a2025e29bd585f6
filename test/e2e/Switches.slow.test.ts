import { describe, it } from "vitest";
import { EVERY_OTHER_WAY, READERS, runJobs } from "./Macs.ts";

describe.each(READERS)("the main jobs, read through $reader", ({ store }) => {
  it.each([{}, ...EVERY_OTHER_WAY])("with %j", (switches) => runJobs(switches, { store }));
});
