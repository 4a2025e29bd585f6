import { describe, it } from "vitest";
import { EVERY_OTHER_WAY, READERS, runJobs } from "./Macs.ts";

describe.each(READERS)("the main jobs, read through $reader", ({ store }) => {
  it("with the shortest script timeout, on a Mail that takes its time", () =>
    runJobs({ lateChanges: true }, { store, scriptTimeoutSeconds: 5 }));

  it("with every switch the other way at once", () => runJobs(Object.assign({}, ...EVERY_OTHER_WAY), { store }));
});
