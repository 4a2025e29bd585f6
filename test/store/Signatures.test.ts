import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ON_MY_MAC } from "../../src/domain/Mail.ts";
import { createLibrary } from "../../src/simulator/Library.ts";
import * as MailStore from "../../src/store/MailStore.ts";
import { selectedSignature } from "../../src/store/Signatures.ts";
import { settingsLayer } from "../support/InProcessMail.ts";
import { temporaryFolder } from "../support/Temporary.ts";

it("reads the selected signature with its pictures, none where none is selected, and says when it cannot", async () => {
  const folder = temporaryFolder();
  const html = '<body>林梅<br><span class="Apple-string-attachment"><object data="cid:L"></object></span></body>';
  const pictures = [{ name: "logo.png", content: "logo", contentId: "L" }];
  const library = createLibrary(folder, {
    accounts: [
      { name: "Work", address: "me@work.example", signature: { html, pictures } },
      { name: "Home", address: "me@home.example", signature: { html, selected: false } },
    ],
  });
  const [work, home] = library.accounts.map(({ id }) => id.toLowerCase());
  library.close();
  const read = (id = "", store = true) =>
    MailStore.MailStore.use((files) => selectedSignature(files, folder, { ...ON_MY_MAC, id })).pipe(
      Effect.provide(Layer.provide(MailStore.layer, settingsLayer(folder, { store }))),
      Effect.runPromise,
    );

  const { signature } = await read(work);
  expect(signature).toMatchObject({ text: "林梅", pictures: [{ name: "logo.png", bytes: Buffer.from("logo") }] });
  expect(signature!.html).toBe(`林梅<br><span><img src="cid:${signature!.pictures[0]!.contentId}"></span>`);
  expect(await read(home)).toEqual({ signature: undefined, notes: [] });

  const unreadable = { signature: undefined, notes: [expect.stringContaining("No signature was added")] };
  expect(await read(work, false)).toEqual(unreadable);
  const version = readdirSync(join(folder, "Mail")).find((name) => /^V\d/.test(name))!;
  rmSync(join(folder, "Mail", version, "MailData", "Signatures"), { recursive: true });
  expect(await read(work)).toEqual(unreadable);
});
