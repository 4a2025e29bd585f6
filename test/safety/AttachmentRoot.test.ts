import { expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { checkFiles } from "../../src/safety/CheckFiles.ts";
import { destinationFor } from "../../src/safety/SaveFile.ts";
import { settingsLayer } from "../support/InProcessMail.ts";
import { temporaryFolder } from "../support/Temporary.ts";

const setUp = () => {
  const folder = temporaryFolder();
  const root = join(folder, "root");
  for (const name of ["root/sub", "root-private"]) mkdirSync(join(folder, name), { recursive: true });
  for (const name of ["root/a.txt", "root/sub/a.txt", "root-private/key", "secret"])
    writeFileSync(join(folder, name), name);
  symlinkSync(root, join(folder, "alias"));
  const check = (paths: ReadonlyArray<string>) =>
    Effect.provide(checkFiles(paths), settingsLayer(folder, { attachmentRoot: join(folder, "alias") }));
  const save = (name: string, saveAs?: string, given = {}) =>
    destinationFor(saveAs).pipe(
      Effect.flatMap((saveTo) => saveTo(name, join(folder, "secret"))),
      Effect.provide(settingsLayer(folder, { attachmentRoot: join(folder, "alias"), ...given })),
    );
  return { folder, root, check, save };
};

it.effect("copies the very bytes that it checked, under the same names, until the scope ends", () =>
  Effect.gen(function* () {
    const { root, check } = setUp();
    writeFileSync(join(root, "empty"), "");
    const copy = yield* Effect.scoped(
      Effect.gen(function* () {
        const files = yield* check(["a.txt", join(root, "sub/a.txt"), "empty"]);
        writeFileSync(join(root, "a.txt"), "swapped");
        expect(files.map(({ path }) => [basename(path), readFileSync(path, "utf8")])).toEqual([
          ["a.txt", "root/a.txt"],
          ["a.txt", "root/sub/a.txt"],
          ["empty", ""],
        ]);
        expect([files[0]!.sha256, statSync(files[0]!.path).mode & 0o777]).toEqual([
          hash("sha256", "root/a.txt"),
          0o600,
        ]);
        return files[0]!.path;
      }),
    );
    expect(existsSync(copy)).toBe(false);
  }),
);

it.effect("refuses all but regular files inside the root", () =>
  Effect.gen(function* () {
    const { folder, root, check } = setUp();
    symlinkSync(join(folder, "secret"), join(root, "link"));
    symlinkSync(join(folder, "root-private"), join(root, "door"));
    execFileSync("mkfifo", [join(root, "pipe")]);
    writeFileSync(join(root, "half"), "");
    truncateSync(join(root, "half"), 51 * 2 ** 20);
    const cases: Array<[Array<string>, RegExp]> = [
      ...["../secret", "../nothing", join(folder, "root-private/key"), "link", "door/key"].map(
        (path): [Array<string>, RegExp] => [[path], /does not exist or lies outside/],
      ),
      [["sub"], /not a regular file/],
      [[""], /not a regular file/],
      [["pipe"], /not a regular file/],
      [["a.txt\n"], /control character/],
      [["half", "half"], /limit of 100 MB/],
      [["half", "half", "missing"], /limit of 100 MB/],
      [Array.from({ length: 5_000 }, () => "missing"), /limit of 100 files/],
    ];
    for (const [paths, message] of cases) expect((yield* Effect.flip(check(paths))).message).toMatch(message);
    const unset = yield* Effect.flip(Effect.provide(checkFiles(["a.txt"]), settingsLayer(folder)));
    expect(unset.message).toMatch(/ALLOWED_ATTACHMENT_ROOT/);
  }),
);

it.effect("saves under a safe name, never over a file or through a link", () =>
  Effect.gen(function* () {
    const { folder, root, save } = setUp();
    symlinkSync(join(folder, "planted"), join(root, "b.txt"));
    const names = ["a.txt", "b.txt", "../../.zshrc", "..", "bill\u202Efdp.exe", `${"长".repeat(200)}.pdf`];
    const saved = yield* Effect.forEach(names, (name) => save(name));
    const expected = ["a (2).txt", "b (2).txt", "zshrc", "attachment", "billfdp.exe", `${"长".repeat(66)}.pdf`];
    expect(saved).toEqual(expected.map((name) => join(root, name)));
    expect(readFileSync(join(root, "a.txt"), "utf8")).toBe("root/a.txt");
    expect(readdirSync(folder)).not.toContain("planted");
  }),
);

it.effect("saves under a chosen path, making its folders", () =>
  Effect.gen(function* () {
    const { folder, root, save } = setUp();
    const asked = [
      "发票/2026/三月.pdf",
      " a.txt ",
      "sub/",
      "./c.pdf",
      join(folder, "alias/d.pdf"),
      join(root, "e.pdf"),
    ];
    const expected = ["发票/2026/三月.pdf", "a (2).txt", "sub/own.pdf", "c.pdf", "d.pdf", "e.pdf"];
    expect(yield* Effect.forEach(asked, (path) => save("own.pdf", path))).toEqual(
      expected.map((path) => join(root, path)),
    );
    expect(readFileSync(join(root, "发票/2026/三月.pdf"), "utf8")).toBe("secret");
  }),
);

it.effect("refuses a chosen path that leaves the root or hides, and makes nothing", () =>
  Effect.gen(function* () {
    const { folder, root, save } = setUp();
    symlinkSync(join(folder, "root-private"), join(root, "door"));
    const cases = {
      "../x": /outside/,
      "door/new/x": /outside/,
      ".ssh/config": /dot/,
      "sub/.zshrc": /dot/,
      "sub/../x": /dot/,
      "a\nb": /control/,
    };
    for (const [path, why] of Object.entries(cases)) expect((yield* Effect.flip(save("x", path))).message).toMatch(why);
    expect([readdirSync(root), readdirSync(join(folder, "root-private"))]).toEqual([["a.txt", "door", "sub"], ["key"]]);
    const unset = yield* Effect.flip(save("x", undefined, { attachmentRoot: undefined }));
    expect(unset.message).toBe("No file can be saved, since APPLE_MAIL_MCP_ALLOWED_ATTACHMENT_ROOT is not set.");
  }),
);

it.effect("keeps out of the state folder and Library folders, whatever the root is", () =>
  Effect.gen(function* () {
    const { folder, save } = setUp();
    for (const name of ["state", "Library"]) mkdirSync(join(folder, name));
    writeFileSync(join(folder, "state/servers.json"), "{}");
    symlinkSync(join(folder, "Library"), join(folder, "shelf"));
    const cases = [
      [folder, "state/x", /state folder/],
      [folder, "STATE/x", /state folder/],
      [join(folder, "state"), undefined, /state folder/],
      [folder, "library/LaunchAgents/x.plist", /Library folder/],
      [folder, "shelf/x.plist", /Library folder/],
      [folder, "Mail/V10/x", /Library folder/],
      [join(folder, "Library"), undefined, /Library folder/],
    ] as const;
    for (const [attachmentRoot, path, why] of cases) {
      expect((yield* Effect.flip(save("x", path, { attachmentRoot }))).message).toMatch(why);
    }
    const attach = Effect.provide(
      checkFiles(["state/servers.json"]),
      settingsLayer(folder, { attachmentRoot: folder }),
    );
    expect((yield* Effect.flip(attach)).message).toMatch(/state folder/);
  }),
);

it.effect("never saves a file as the servers file, wherever that is to be", () =>
  Effect.gen(function* () {
    const { root, save } = setUp();
    yield* save("Accounts.JSON", undefined, { servers: join(root, "accounts.json") });
    expect(readdirSync(root).filter((name) => /^accounts/i.test(name))).toEqual([expect.stringMatching(/2.*JSON$/)]);
  }),
);
