import { describe } from "vitest";
import { filerContract } from "./FilerContract.ts";
import { throughMail } from "./FilerRigs.ts";
import { MACS } from "./mail/World.ts";

describe.each(MACS)("Mail on the %s kind of Mac", (_, switches) => {
  describe.each([true, false])("(store: %s)", (store) => filerContract(() => throughMail(switches, store)));
});
