/** A picture is handed over as it is, and needs no parser. */
import { type DocumentFile, type DocumentText, formatOf, pictureType, unreadable } from "./documents/Formats.ts";

export type DocumentContent = DocumentText | { readonly _tag: "Picture"; readonly mimeType: string };

/** In base64 this stays under the 5 MB that models accept for one picture. */
const PICTURE_MB = 3.5;

/** Undefined for a file that is no picture and does not claim to be one. */
export const pictureContent = (file: DocumentFile): DocumentContent | undefined => {
  const mimeType = pictureType(file.bytes);
  if (mimeType !== undefined) {
    if (file.bytes.length <= PICTURE_MB * 2 ** 20) return { _tag: "Picture", mimeType };
    return unreadable(`The picture is larger than the limit of ${PICTURE_MB} MB.`);
  }
  return /^image\/(?:png|jpeg|gif|webp)$/.test(file.mimeType) && formatOf(file) === undefined
    ? unreadable(`The picture is damaged or is not the ${file.mimeType} that it claims to be.`)
    : undefined;
};
