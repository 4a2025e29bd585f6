/** Servers and stand-ins that end with the current test. */
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { temporaryFolder } from "../../support/Temporary.ts";
import { type FakeImapOptions, startFakeImap } from "./FakeImap.ts";
import { startFakeSmtp } from "./FakeSmtp.ts";

export const fakeSmtp = async () => {
  const server = await startFakeSmtp();
  onTestFinished(server.close);
  return server;
};

export const fakeImap = async (options?: FakeImapOptions) => {
  const server = await startFakeImap(options);
  onTestFinished(server.close);
  return server;
};

/** An empty Keychain. `program` is the value for the setting `keychain`. */
export const fakeKeychain = () => {
  const program = join(temporaryFolder(), "security");
  symlinkSync(join(import.meta.dirname, "security.mjs"), program);
  const file = `${program}.json`;
  const read = (): { items: Record<string, string>; commandLines: Array<string> } =>
    JSON.parse(readFileSync(file, "utf8"));
  return { program, file, read };
};

export const rawMail = (headerId: string, subject = "Hello", body = "Some text") =>
  `From: ann@example.com\r\nSubject: ${subject}\r\nMessage-ID: <${headerId}>\r\n\r\n${body}\r\n`;
