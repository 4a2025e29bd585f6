import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import PostalMime from "postal-mime";
import { describe, expect, it } from "vitest";
import { setSwitches } from "../../src/simulator/Switches.ts";
import { mailGetMessage } from "../../src/tools/catalog/MailGetMessage.ts";
import { startInstance } from "../support/Instance.ts";
import { deliver } from "../support/Mailboxes.ts";
import { sampleLibrary } from "../support/Server.ts";
import { temporaryFolder } from "../support/Temporary.ts";

const begin = (settings = {}) => {
  const [library, root] = [sampleLibrary(), temporaryFolder()];
  return { library, root, ...startInstance(library, { index: false, attachmentRoot: root, ...settings }) };
};

const SCAN = Buffer.from(Array.from({ length: 130_000 }, (_, n) => (n * 7) % 251));
const part = (name: string, encoding: string, body: string) =>
  `--b\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename="${name}"\nContent-Transfer-Encoding: ${encoding}\n\n${body}\n`;
const RAW = `From: a@example.com\nSubject: Q1/Q2 deeds\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHello\n${[
  part("scan.bin", "base64", SCAN.toString("base64").replace(/.{76}/g, "$&\n")),
  part("quoted.txt", "quoted-printable", "Gr=C3=BC=C3=9Fe =3D 1"),
  part("plain.txt", "7bit", "As it is"),
].join("")}--b--\n`;

describe("saving a message", () => {
  it.each(["full", "partial", "partial-empty", "absent"] as const)(
    "writes all of one that is stored as %s",
    async (storage) => {
      const { library, root, call, idOf } = begin();
      deliver(library, { raw: RAW, storage });
      const { saved_path } = await call("mail_get_message", { message_id: await idOf("subject:deeds"), save: true });
      expect(saved_path).toBe(join(root, "Q1-Q2 deeds.eml"));
      const saved = readFileSync(saved_path, "latin1");
      if (storage === "full") expect(saved).toBe(RAW);
      expect(saved).not.toMatch(/X-Apple-Content-Length|plist/i);
      const filesOf = async (raw: string) =>
        (await PostalMime.parse(raw)).attachments.map(({ filename, content }) => [
          filename,
          Buffer.from(content as ArrayBuffer).toString("base64"),
        ]);
      expect(await filesOf(saved)).toEqual(await filesOf(RAW));
    },
  );

  it("writes nothing when a part is out of reach", async () => {
    const { library, root, fail, idOf } = begin();
    deliver(library, { raw: RAW, storage: "partial-empty" });
    deliver(library, { subject: "Mislaid", storage: "lost" });
    expect(await fail("mail_get_message", { message_id: await idOf("subject:mislaid"), save: true })).toMatchObject({
      details: { reason: "not_downloaded" },
      suggestion: expect.stringContaining("open the message in Mail"),
    });
    setSwitches(library, { automation: "denied" });
    const { error_code } = await fail("mail_get_message", { message_id: await idOf("subject:deeds"), save: true });
    expect([error_code, readdirSync(root)]).toEqual(["PERMISSION_DENIED", []]);
  });

  it("goes into a folder that is named, but not through a link into a hidden one", async () => {
    const { root, call, fail, idOf } = begin();
    for (const folder of ["Cases", ".hidden"]) mkdirSync(join(root, folder));
    symlinkSync(join(root, ".hidden"), join(root, "shown"));
    const message_id = await idOf("bakery");
    expect((await call("mail_get_message", { message_id, save_as: "Cases" })).saved_path).toMatch(/\/Cases\/.+\.eml$/);
    expect((await fail("mail_get_message", { message_id, save_as: "shown/a.eml" })).message).toContain("a dot");
    expect(readdirSync(join(root, ".hidden"))).toEqual([]);
  });

  it("takes a chosen name, under the policy, and does not claim to be read-only", async () => {
    const { root, call, fail, idOf } = begin();
    const message_id = await idOf("bakery");
    expect((await call("mail_get_message", { message_id, save_as: "" })).saved_path).toBeNull();
    expect((await call("mail_get_message", { message_id, save_as: "案件/a.eml" })).saved_path).toBe(
      join(root, "案件/a.eml"),
    );
    expect((await fail("mail_get_message", { message_id, save_as: "../a.eml" })).error_code).toBe("INVALID_INPUT");
    const careful = begin({ safetyProfile: "safe_readonly" });
    const blocked = await careful.fail("mail_get_message", { message_id: await careful.idOf("bakery"), save: true });
    expect(blocked.error_code).toBe("SAFETY_POLICY_BLOCK");
    expect(mailGetMessage.annotations).toMatchObject({ readOnlyHint: false, destructiveHint: false });
  });
});
