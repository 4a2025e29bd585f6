/** The whole text of a reply or forward. Writing any text removes Mail's own quotation, so it is made here. */
import { type Address, formatAddress } from "../../../domain/Address.ts";
import type { MessageContent } from "../../../domain/Content.ts";
import { formatLocal } from "../../../domain/Dates.ts";
import type { Message } from "../../../domain/Mail.ts";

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

export const replyText = (body: string, original: Message, text: string): string => {
  const date = when(original);
  return below(body, `${date && `On ${date}, `}${formatAddress(original.sender)} wrote:\n\n${quoted(text)}\n`);
};

export const forwardText = (body: string, original: Message, { headers, text }: MessageContent): string => {
  const fields = {
    From: people(headers.from),
    Subject: headers.subject,
    Date: when(original),
    To: people(headers.to),
    Cc: people(headers.cc),
  };
  const head = Object.entries(fields).flatMap(([name, value]) => (value === "" ? [] : `${name}: ${value}\n`));
  return below(body, `Begin forwarded message:\n\n${quoted(`${head.join("")}\n${text}`)}\n`);
};
