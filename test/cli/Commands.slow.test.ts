import { describe, expect, it } from "vitest";
import { deliveries } from "../../src/simulator/Records.ts";
import { runCommand as run } from "../support/Command.ts";
import { withLibrary } from "../support/Mailboxes.ts";
import { environmentFor, sampleLibrary } from "../support/Server.ts";

describe("demo", () => {
  it("tours the sample mailbox", async () => {
    const { code, stdout } = await run(["demo"]);
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /Lisbon[^]*in 合同初稿.docx[^]*二十八万[^]*draft, to wangwei[^]*sent, to wangwei.*cc zhangmin[^]*DUPLICATE_SEND/,
    );
  });
});

describe("doctor", () => {
  const everything = (library: string) =>
    withLibrary(library, ({ messages }) =>
      ["Work", "Personal", "华信设计"].flatMap((account) =>
        ["inbox", "drafts", "sent", "archive", "trash"].flatMap((mailbox) =>
          messages({ account, mailbox }).map((message) => ({ mailbox, ...message })),
        ),
      ),
    );

  it("proves the round trip, sends nothing without a second consent, and names no mail in its report", async () => {
    const library = sampleLibrary();
    const before = everything(library);
    const { code, stdout } = await run(["doctor", "--send", "--json"], environmentFor(library), "Y\nn\n");
    const report = JSON.parse(stdout);
    const failures = report.checks.filter(({ status }: any) => status === "failed");
    expect([code, failures], stdout).toMatchObject([1, [{ name: "Send", detail: "not agreed to, so not run" }]]);
    expect(report.checks.filter(({ status }: any) => status === "ok").map(({ name }: any) => name)).toEqual(
      expect.arrayContaining([
        "Make a draft",
        "Find it",
        "Read it",
        "Mark it",
        "Move it",
        "Delete it",
        "Reply",
        "Forward",
        "Addresses on disk",
      ]),
    );
    expect(stdout).not.toMatch(/@|Work|Personal|华信|apple-mail-mcp check/);
    const after = everything(library);
    expect(after.filter(({ id }) => before.some((message) => message.id === id))).toEqual(before);
    const added = after.filter(({ id }) => !before.some((message) => message.id === id));
    expect(new Set(added.map(({ mailbox }) => mailbox))).toEqual(new Set(["trash"]));
    expect(deliveries(library)).toEqual([]);
  });
});
