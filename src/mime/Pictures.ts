/** A picture that clients take is handed over as it is, and needs no parser. */
import { type DocumentFile, type DocumentText, formatOf, pictureType, unreadable } from "./documents/Formats.ts";

export interface PictureContent {
  readonly _tag: "Picture";
  readonly mimeType: string;
  /** Scaled or converted, to be shown in place of the file. */
  readonly copy?: { readonly bytes: Uint8Array; readonly warning: string };
}

export type DocumentContent = DocumentText | PictureContent;

/** In base64, and with the rest of its answer, this stays under the 1 MB that Claude Desktop takes. */
export const PICTURE_BYTES = 700_000;

export const needsScaling = ({ bytes }: DocumentFile): boolean =>
  bytes.length > PICTURE_BYTES && pictureType(bytes) !== undefined;

export const isHeic = (bytes: Uint8Array) =>
  /^ftyp(?:hei[cx]|mif1)$/.test(String.fromCharCode(...bytes.subarray(4, 12)));

/** Undefined for a file that is no picture and does not claim to be one, and for a picture that needs scaling. */
export const pictureContent = (file: DocumentFile): DocumentContent | undefined => {
  const mimeType = pictureType(file.bytes);
  if (mimeType !== undefined) return needsScaling(file) ? undefined : { _tag: "Picture", mimeType };
  if (isHeic(file.bytes))
    return unreadable("This HEIC picture could not be converted. The user can open it in Mail or Preview.");
  return /^image\/(?:png|jpeg|gif|webp)$/.test(file.mimeType) && formatOf(file) === undefined
    ? unreadable(`The picture is damaged or is not the ${file.mimeType} that it claims to be.`)
    : undefined;
};
