import * as Result from "effect/Result";
import { describe, expect, it } from "vitest";
import { chooseServers, type Overrides } from "../../src/cli/connect/ChooseServers.ts";
import type { MailSettings } from "../../src/cli/connect/MailSettings.ts";
import { endpointUrl } from "../../src/servers/Endpoint.ts";

const ME = "me@work.example";

/** Only the choice is made here: no server is contacted. */
describe("the servers that connect chooses", () => {
  const none = { host: "", port: 0, login: "" };
  const choose = (address: string, mail: Partial<MailSettings> = {}, given: Overrides = {}) =>
    Result.match(
      chooseServers({ kind: "imap", imap: none, smtp: none, fullName: "", addresses: [address], ...mail }, given),
      {
        onSuccess: ({ imap, smtp, provider }) => [endpointUrl(imap), endpointUrl(smtp), provider?.advice],
        onFailure: (fault) => fault,
      },
    );

  it.each([
    ["a@gmail.com", "imap.gmail.com:993", "smtps://a%40gmail.com@smtp.gmail.com:465", "2-Step"],
    ["a@icloud.com", "imap.mail.me.com:993", "smtp://a%40icloud.com@smtp.mail.me.com:587", "app-specific"],
    ["a@fastmail.com", "imap.fastmail.com:993", "smtps://a%40fastmail.com@smtp.fastmail.com:465", "app password"],
    ["a@qq.com", "imap.qq.com:993", "smtps://a%40qq.com@smtp.qq.com:465", "授权码"],
    ["a@163.com", "imap.163.com:993", "smtps://a%40163.com@smtp.163.com:465", "授权码"],
  ])("for %s are the provider's when Mail has none", (address, imap, smtp, advice) => {
    expect(choose(address)).toEqual([expect.stringContaining(imap), smtp, expect.stringContaining(advice)]);
  });

  it("follow Mail's host to the provider, and log in to iCloud with the iCloud address", () => {
    const imap = { host: "p42-imap.mail.me.com", port: 143, login: "apple-id@gmail.com" };
    expect(choose("", { imap, addresses: ["me@family.example", "a@me.com"] })).toEqual([
      "imap://a%40me.com@p42-imap.mail.me.com:143",
      "smtp://a%40me.com@smtp.mail.me.com:587",
      expect.stringContaining("iCloud"),
    ]);
  });

  it("are as given, by host, port or URL", () => {
    expect(choose(ME, {}, { imap: "Mail.work.example", smtp: " mail.work.example：465", login: "me" })).toEqual([
      "imaps://me@mail.work.example:993",
      "smtps://me@mail.work.example:465",
      undefined,
    ]);
    expect(choose(ME, {}, { imap: "https://work.example", smtp: "work.example" })).toContain(
      "is not of the form imaps://",
    );
  });

  it("do not exist for Microsoft, POP or an account without servers", () => {
    expect(choose("a@hotmail.co.uk")).toMatch(/^Microsoft/);
    expect(choose(ME, { imap: { ...none, host: "outlook.office365.com" } })).toMatch(/^Microsoft/);
    expect(choose(ME, { kind: "exchange" }, { imap: "outlook.office365.com", smtp: "smtp.office365.com" })).toMatch(
      /^Microsoft/,
    );
    expect(choose(ME, { kind: "pop" })).toContain("POP");
    expect(choose(ME)).toContain("--imap");
  });
});
