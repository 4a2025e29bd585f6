/** Makes an upright JPEG that clients take from a picture that is too large. It runs in the document thread. */
import { PhotonImage, resize, SamplingFilter } from "@cf-wasm/photon/node";
import { imageSize } from "image-size";
import { describeCause } from "../domain/Errors.ts";
import { unreadable } from "./documents/Formats.ts";
import { type DocumentContent, PICTURE_BYTES } from "./Pictures.ts";

/** Models scale anything larger down again. */
const LONGEST_SIDE = 2000;
const QUALITY = 80;
/** The decoder's memory lies outside the thread's heap and its limit. */
const MOST_MEGAPIXELS = 64;

/** Turns the picture as its EXIF orientation (1 to 8) says, and lays it on white, since a JPEG has no transparency. */
const upright = (image: PhotonImage, orientation: number): PhotonImage => {
  const [width, height, pixels] = [image.get_width(), image.get_height(), image.get_raw_pixels()];
  const [mirrorsX, mirrorsY] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  const swapsSides = orientation >= 5;
  const turned = new Uint8Array(pixels.length).fill(255);
  for (let y = 0, from = 0; y < height; y++) {
    for (let x = 0; x < width; x++, from += 4) {
      const column = mirrorsX ? width - 1 - x : x;
      const row = mirrorsY ? height - 1 - y : y;
      const to = 4 * (swapsSides ? column * height + row : row * width + column);
      const opacity = (pixels[from + 3] ?? 0) / 255;
      for (let hue = 0; hue < 3; hue++) turned[to + hue] = 255 - (255 - (pixels[from + hue] ?? 0)) * opacity;
    }
  }
  return swapsSides ? new PhotonImage(turned, height, width) : new PhotonImage(turned, width, height);
};

const scale = (bytes: Uint8Array): DocumentContent => {
  const { width, height, orientation = 1 } = imageSize(bytes);
  if (width * height > MOST_MEGAPIXELS * 1e6) {
    return unreadable(`The picture is larger than the limit of ${MOST_MEGAPIXELS} megapixels.`);
  }
  let image = PhotonImage.new_from_byteslice(bytes);
  for (let factor = Math.min(1, LONGEST_SIDE / Math.max(width, height)); ;) {
    const side = (length: number) => Math.max(1, Math.round(length * factor));
    image = resize(image, side(width), side(height), SamplingFilter.Triangle);
    const shown = upright(image, orientation);
    const jpeg = shown.get_bytes_jpeg(QUALITY);
    if (jpeg.length <= PICTURE_BYTES) {
      const warning = `The picture is shown scaled to ${shown.get_width()} × ${shown.get_height()} pixels. Saving gives the original.`;
      return { _tag: "Picture", mimeType: "image/jpeg", copy: { bytes: jpeg, warning } };
    }
    factor *= 0.95 * Math.sqrt(PICTURE_BYTES / jpeg.length);
  }
};

export const scaledPicture = (bytes: Uint8Array): DocumentContent => {
  try {
    return scale(bytes);
  } catch (cause) {
    return unreadable(`The picture is too large to show as it is, and seems damaged (${describeCause(cause)}).`);
  }
};
