import { extract } from "../../../src/mime/documents/Extract.ts";
import { formatOf } from "../../../src/mime/documents/Formats.ts";

/** Gives `Text`, or the reason for a refusal. */
export default async (bytes: Uint8Array, name: string): Promise<string> => {
  const format = formatOf({ name, mimeType: "", bytes })!;
  const result = await extract({ format, bytes, charset: undefined });
  if (result._tag === "Text") return "Text";
  // The engine's words for a fault in a reader, which tell a person nothing.
  if (/undefined|null|not a function|not iterable|call stack|Invalid \w+ length|offset|bounds/.test(result.reason))
    throw new Error(result.reason);
  return result.reason;
};
