/** A message that is itself a file: `.eml`, or a page that Word saved as MIME. */
import { headerLines } from "../PartTexts.ts";
import { Refusal } from "../documents/Formats.ts";
import { readMessage, readPart } from "../MessageParser.ts";
import { fromBytes } from "../MessageSource.ts";
import type { ContainerReader } from "./Container.ts";

export const readAttachedMessage: ContainerReader = async (bytes, { charset }, warnings) => {
  const source = { ...fromBytes(bytes), charset };
  const { headers, text, attachments, ...message } = await readMessage(source);
  for (const warning of message.warnings) warnings.add(warning);
  const entries = attachments.map(({ part, sizeBytes, ...file }) => ({
    ...file,
    size: sizeBytes,
    unpack: async () => {
      const content = await readPart(source, part, Infinity);
      if (content === undefined) throw new Refusal("The attached message was saved without this file.");
      return content;
    },
  }));
  return { head: headerLines(headers.all), body: text, entries };
};
