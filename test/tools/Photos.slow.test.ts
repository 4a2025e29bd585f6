import { PhotonImage } from "@cf-wasm/photon/node";
import { zipSync } from "fflate";
import { createCipheriv } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { scaledPicture } from "../../src/mime/ScaledPicture.ts";
import { startInstance } from "../support/Instance.ts";
import { deliver } from "../support/Mailboxes.ts";
import { sampleLibrary } from "../support/Server.ts";
import { temporaryFolder } from "../support/Temporary.ts";

const [RED, CLEAR] = [
  [255, 0, 0, 255],
  [0, 0, 0, 0],
];

/** Noise, which no format packs well, with a square of one colour in its top left corner. */
const picture = (width: number, height: number, corner: ReadonlyArray<number>) => {
  const pixels = createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16)).update(
    Buffer.alloc(4 * width * height),
  );
  for (let at = 0; at < width * height; at++) {
    pixels[4 * at + 3] = 255;
    if (at % width < 32 && at / width < 32) pixels.set(corner, 4 * at);
  }
  return new PhotonImage(pixels, width, height);
};

const photo = (image: PhotonImage, orientation: number) => {
  const exif = `ffe10022457869660000 4d4d002a00000008 0001 0112000300000001000${orientation}0000 00000000`;
  const jpeg = image.get_bytes_jpeg(95);
  return Buffer.concat([jpeg.subarray(0, 2), Buffer.from(exif.replaceAll(" ", ""), "hex"), jpeg.subarray(2)]);
};

const look = (bytes: Uint8Array, colour: ReadonlyArray<number>) => {
  const image = PhotonImage.new_from_byteslice(bytes);
  const [width, height, pixels] = [image.get_width(), image.get_height(), image.get_raw_pixels()];
  const has = (x: number, y: number) =>
    [0, 1, 2].every((step) =>
      colour.every((value, hue) => Math.abs(pixels[4 * (y * width + x + step) + hue]! - value) < 20),
    );
  const corners = {
    "top left": has(2, 2),
    "top right": has(width - 5, 2),
    "bottom right": has(width - 5, height - 3),
    "bottom left": has(2, height - 3),
  };
  return `${width > height ? "wide" : "tall"}, ${Object.entries(corners)
    .flatMap(([name, is]) => (is ? name : []))
    .join()}`;
};

it.each([
  [1, "wide, top left"],
  [2, "wide, top right"],
  [3, "wide, bottom right"],
  [4, "wide, bottom left"],
  [5, "tall, top left"],
  [6, "tall, top right"],
  [7, "tall, bottom right"],
  [8, "tall, bottom left"],
])("turns a photo of orientation %i upright", (orientation, seen) => {
  const { copy }: any = scaledPicture(photo(picture(128, 96, RED), orientation));
  expect(look(copy.bytes, RED)).toBe(seen);
});

it("shows a large photo and a zipped PNG in under 1 MB, and saves the original", async () => {
  const library = sampleLibrary();
  const { call, idOf } = startInstance(library, { index: false, attachmentRoot: temporaryFolder() });
  const jpeg = photo(picture(1100, 800, RED), 6);
  const zip = zipSync({ "plan.png": picture(600, 450, CLEAR).get_bytes() }, { level: 0 });
  deliver(library, {
    subject: "Snaps",
    files: [
      { name: "IMG.jpg", content: jpeg },
      { name: "a.zip", content: zip },
    ],
  });
  const message_id = await idOf("subject:snaps");

  const shown = await call("mail_get_attachment", { message_id, attachment: "IMG.jpg", save: true });
  expect(JSON.stringify(shown).length).toBeLessThan(950_000);
  expect(shown).toMatchObject({ size_bytes: jpeg.length, warnings: [expect.stringContaining("scaled")] });
  expect(look(Buffer.from(shown.picture.data, "base64"), RED)).toBe("tall, top right");
  expect(readFileSync(shown.saved_path).equals(jpeg)).toBe(true);

  const { picture: inner } = await call("mail_get_attachment", { message_id, attachment: "a.zip/plan.png" });
  expect(inner.mimeType).toBe("image/jpeg");
  expect(look(Buffer.from(inner.data, "base64"), [255, 255, 255])).toBe("wide, top left");
});

it("shows a HEIC photo through sips, and says so where there is none", async () => {
  const [library, programs] = [sampleLibrary(), temporaryFolder()];
  const { call, idOf } = startInstance(library, { index: false });
  const jpeg = photo(picture(128, 96, RED), 1);
  deliver(library, { subject: "Snap", files: [{ name: "IMG.HEIC", content: "\0\0\0\x18ftypheic" }] });
  const args = { message_id: await idOf("subject:snap") };
  vi.stubEnv("PATH", programs);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await call("mail_get_attachment", args)).warnings).toEqual([
    expect.stringContaining("could not be converted"),
  ]);

  writeFileSync(join(programs, "made.jpg"), jpeg);
  const standIn = `#!/bin/sh\n[ "$1 $2 $3 $5" = "-s format jpeg --out" ] && [ -s "$4" ] && /bin/cp "${programs}/made.jpg" "$6"\n`;
  writeFileSync(join(programs, "sips"), standIn, { mode: 0o700 });
  expect(await call("mail_get_attachment", args)).toMatchObject({
    name: "IMG.HEIC",
    picture: { mimeType: "image/jpeg", data: jpeg.toString("base64") },
  });
});
