import { afterAll, beforeAll, describe } from "vitest";
import { type Dovecot, startDovecot, withDovecot } from "../../servers/support/Dovecot.ts";
import { openDesk } from "./Desk.ts";
import { senderContract } from "./SenderContract.ts";
import { behindDovecot, startFakes } from "./server/Backstages.ts";
import { serverContract } from "./server/ServerContract.ts";

describe("through Mail", () => senderContract(openDesk));

describe("through servers in this process", () => {
  const open = async () => openDesk(await startFakes());
  senderContract(open);
  serverContract(open);
});

describe.skipIf(!withDovecot).each(["plain", "icloud"] as const)("through Dovecot as %s", (provider) => {
  let dovecot: Dovecot;
  beforeAll(async () => void (dovecot = await startDovecot(provider)));
  afterAll(() => dovecot.close());
  const open = () => openDesk(behindDovecot(dovecot, provider));
  senderContract(open);
  serverContract(open);
});
