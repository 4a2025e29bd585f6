/** A reply or forward in plain text, and the lines that introduce the original in either form. */
import { type Address, formatAddress } from "../../domain/Address.ts";
import type { MessageContent, MessageHeaders } from "../../domain/Content.ts";
import { formatLocal } from "../../domain/Dates.ts";
import type { Message } from "../../domain/Mail.ts";

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n");

const quoted = (text: string) =>
  text
    .split("\n")
    .map((line) => (line === "" ? ">" : `> ${line}`))
    .join("\n");

const people = (addresses: ReadonlyArray<Address>) => addresses.map(formatAddress).join(", ");

/** Such as `2026-03-01 09:30 +08:00`, which reads the same in any language. */
const when = ({ receivedAt }: Message) =>
  receivedAt === 0 ? "" : formatLocal(receivedAt).replace(/T(\d\d:\d\d):\d\d/, " $1 ");

const below = (body: string, rest: string) =>
  body.trim() === "" ? rest : `${withLineFeeds(body).trimEnd()}\n\n${rest}`;

/** The user's text with the signature below it. */
export const signed = (body: string, signature: string): string => (signature === "" ? body : below(body, signature));

export const attribution = (original: Message): string => {
  const date = when(original);
  return `${date && `On ${date}, `}${formatAddress(original.sender)} wrote:`;
};

export const FORWARDED = "Begin forwarded message:";

export const forwardedFields = (original: Message, headers: MessageHeaders): ReadonlyArray<[string, string]> =>
  Object.entries({
    From: people(headers.from),
    Subject: headers.subject,
    Date: when(original),
    To: people(headers.to),
    Cc: people(headers.cc),
  }).filter(([, value]) => value !== "");

export const replyText = (body: string, original: Message, text: string): string =>
  below(body, `${attribution(original)}\n\n${quoted(text)}\n`);

export const forwardText = (body: string, original: Message, { headers, text }: MessageContent): string => {
  const head = forwardedFields(original, headers).map(([name, value]) => `${name}: ${value}\n`);
  return below(body, `${FORWARDED}\n\n${quoted(`${head.join("")}\n${text}`)}\n`);
};
