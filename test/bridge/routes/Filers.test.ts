import { afterAll, beforeAll, describe } from "vitest";
import { type Dovecot, startDovecot, withDovecot } from "../../servers/support/Dovecot.ts";
import { filerContract } from "./FilerContract.ts";
import { connectedGmail, onlyOnDovecot, onlyOnFake, throughMail } from "./FilerRigs.ts";

describe("Mail, watched in the store", () => filerContract(() => throughMail({}, true)));

describe("a connected Gmail account", () => filerContract(connectedGmail));

describe.each(["gmail", "icloud"] as const)("drafts that only a server like %s has", (provider) =>
  filerContract(() => onlyOnFake(provider)),
);

describe.skipIf(!withDovecot).each(["plain", "icloud"] as const)("drafts that only Dovecot (%s) has", (provider) => {
  let dovecot: Dovecot;
  beforeAll(async () => void (dovecot = await startDovecot(provider)));
  afterAll(() => dovecot.close());
  filerContract(() => onlyOnDovecot(dovecot, provider), { canIgnore: false });
});
