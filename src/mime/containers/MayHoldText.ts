/** Tells without opening a file whether it is worth reading for its text. */
import libmime from "libmime";

const UNKNOWN = "application/octet-stream";
const NO_TEXT = /^(?:image\/(?!svg)|audio\/|video\/)|pkcs7-signature|pgp-/;

/** The name goes before the declared type, which mailers often get wrong. */
export const mayHoldText = ({ name, mimeType }: { readonly name: string; readonly mimeType?: string | undefined }) => {
  const byName = libmime.detectMimeType(name);
  return !NO_TEXT.test(byName === UNKNOWN ? (mimeType ?? UNKNOWN) : byName);
};
