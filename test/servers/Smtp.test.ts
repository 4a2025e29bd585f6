import { once } from "node:events";
import { SMTPServer } from "smtp-server";
import { describe, expect, it, onTestFinished } from "vitest";
import { ADDRESS, connectedTo, serversWith } from "./Connected.ts";
import { cert, key } from "./support/Certificate.ts";
import { fakeSmtp } from "./support/Fixtures.ts";
import { serverAccount } from "./support/ServerAccount.ts";

describe("logging in to SMTP", () => {
  const unusedImap = (smtp: string) => smtp.replace("smtp", "imap");

  it("tells a wrong password from a busy server and from a broken connection", async () => {
    const server = await fakeSmtp();
    const entry = serverAccount(ADDRESS, unusedImap(server.url), server.url);
    const [right, wrong] = [entry, { ...entry, password_command: ["echo", "wrong"] }].map((one) =>
      serversWith({ servers: [one] }),
    );
    expect(await right!.run(right!.smtp)).toMatchObject({ authenticated: true, destroyed: true });
    expect(await wrong!.failure(wrong!.smtp)).toMatchObject({ _tag: "PermissionDenied", reason: "server_login" });
    for (const [cut, reason] of [
      ["refuse", "server_refused"],
      ["before", "server_unreachable"],
    ] as const) {
      server.cut((command) => (command === "AUTH" ? cut : undefined));
      expect(await right!.failure(right!.smtp)).toMatchObject({ _tag: "MailUnavailable", reason });
    }
  });

  it.each([
    ["an untrusted certificate", {}, "NODE_EXTRA_CA_CERTS"],
    ["no STARTTLS", { cert, key, disabledCommands: ["STARTTLS"], allowInsecureAuth: true }, "STARTTLS"],
  ])("gives no password to a server with %s", async (_, options, fix) => {
    let logins = 0;
    const onAuth = (_auth: unknown, _session: unknown, done: (error: Error) => void) => done(new Error(`${++logins}`));
    const server = new SMTPServer({ ...options, onAuth, disableReverseLookup: true, closeTimeout: 1 });
    await once(server.on("error", () => {}).listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => new Promise((resolve) => server.close(resolve)));
    const url = `smtp://127.0.0.1:${server.server.address().port}`;
    const { failure, smtp } = connectedTo(unusedImap(url), url);
    expect(await failure(smtp)).toMatchObject({ reason: "server_unreachable", message: expect.stringContaining(fix) });
    expect(logins).toBe(0);
  });
});
