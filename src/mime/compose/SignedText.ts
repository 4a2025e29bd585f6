/** Finds a signature that nothing marks but its words. */
import { signed } from "./Quoting.ts";

/** The text without the signature at its end, whose spacing may have changed. Undefined when it has none there. */
export const withoutSignature = (text: string, signature: string): string | undefined => {
  let end = text.length;
  for (let at = signature.length - 1; at >= 0; at--) {
    if (/\s/.test(signature.charAt(at))) continue;
    while (/\s/.test(text.charAt(end - 1))) end--;
    if (text[--end] !== signature[at]) return undefined;
  }
  return end < text.length && /(?:^|\n)[ \t]*$/.test(text.slice(Math.max(0, end - 80), end))
    ? text.slice(0, end).trimEnd()
    : undefined;
};

/** The writer may have typed the signature already. */
export const signedOnce = (text: string, signature: string): string =>
  withoutSignature(text, signature) === undefined ? signed(text, signature) : text;
