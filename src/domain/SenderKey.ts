/** The form in which two readings of one sender are compared. Scripts use it too, so it needs no parser. */

/**
 * Takes an address, alone or after a name, and gives the empty string if there is none. Quotes and invisible characters
 * do not count, nor does an international part of the domain, which one reader may give in Punycode.
 */
export const senderKey = (sender: string): string => {
  const address = sender
    .slice(sender.lastIndexOf("<") + 1)
    .normalize("NFC")
    .toLowerCase();
  const plain = address.replace(/[^\p{L}\p{N}@.+=_-]/gu, "");
  const at = plain.lastIndexOf("@");
  if (at < 0) return "";
  const labels = plain.slice(at + 1).split(".");
  return `${plain.slice(0, at)}@${labels.map((label) => (/^xn--|\P{ASCII}/u.test(label) ? "" : label)).join(".")}`;
};

/** A sender that one side does not know contradicts nothing. */
export const mayBeOneSender = (a: string | undefined, b: string | undefined): boolean => {
  const [first, second] = [senderKey(a ?? ""), senderKey(b ?? "")];
  return first === "" || second === "" || first === second;
};
