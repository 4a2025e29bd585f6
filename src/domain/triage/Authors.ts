/** Whether a person or a program wrote a message, from its sender, subject and headers. */
import type { MessageHeaders } from "../Content.ts";
import type { Message } from "../Mail.ts";

/** A bounce is an `auto_reply` too. A `list` carries people's posts as well as newsletters. */
export type Author = "person" | "list" | "robot" | "auto_reply";

// Only as a prefix with its punctuation: "Out of office next week?" comes from a person.
const AUTO_REPLY_PREFIX =
  /^\s*[[【(]?(?:auto(?:matic)?[ -]?(?:reply|response)|out of (?:the )?office(?: auto-?reply| reply)?|automatische antwort|réponse automatique|respuesta automática|自[动動](?:回[复覆]|答[复覆]|応答|返信)|已读)\s*[:：\]】)]\s*/i;
const AUTO_REPLY_SUBJECT = /^(?:来自.*的|qq邮箱)?自动回复$/i;
const BOUNCE_PREFIX = /^\s*[[【(]?(?:undeliverable|未送达|(?:系统)?退信)\s*[:：\]】)]\s*/i;
const BOUNCE_SUBJECT =
  /^(?:(?:来自.*的|qq邮箱|系统)?退信|delivery status notification.*|undelivered mail returned to sender)$/i;
// Outlook sends the answer to an invitation from the person's own address, with no header that marks it.
const INVITATION_ANSWER = /^\s*(?:accepted|declined|tentative|已接受|已拒绝|暂定)\s*[:：]/i;
const BOUNCE_SENDER = /^(?:mailer-daemon|postmaster)@/i;
const ROBOT_SENDER =
  /^(?:[^@]*[._+-])?(?:no[._-]?reply|do[._-]?not[._-]?reply|notifications?|notify|alerts?|bounces?|newsletters?)(?:[._+-][^@]*|\d*)@|@(?:no-?reply|bounces?)\./i;

export const withoutAutoReplyPrefix = (subject: string): string =>
  subject.replace(AUTO_REPLY_PREFIX, "").replace(BOUNCE_PREFIX, "");

type Envelope = Pick<Message, "sender" | "subject">;

export const isBounce = ({ sender, subject }: Envelope): boolean =>
  BOUNCE_SENDER.test(sender.address) || BOUNCE_PREFIX.test(subject) || BOUNCE_SUBJECT.test(subject.trim());

export const isRobotAddress = (address: string): boolean => ROBOT_SENDER.test(address) || BOUNCE_SENDER.test(address);

const named = (words: string) => new RegExp(`^(?:[^@]*[._+-])?(?:${words})s?(?:[._+-][^@]*|\\d*)@`, "i");

const SERVICE_SENDER = named(
  "service|shipment|shipping|tracking|delivery|order|invoice|e?statement|receipt|billing|payment|account(?!s)|security|verify|verification|confirm|confirmation|update|reminder|renewal|news|digest|marketing|promo|offer|survey|feedback|system|mailer|automated|robot|bot|fapiao|calendar|login|appleid",
);
const DESK_SENDER = named(
  "support|help|helpdesk|info|hello|contact|team|sales|admin|accounts|booking|reservation|kefu",
);

/** An address that names a job. Programs write from a `service`; people and programs share a `desk`. */
export const jobOf = (address: string): "service" | "desk" | undefined => {
  if (SERVICE_SENDER.test(address)) return "service";
  return DESK_SENDER.test(address) ? "desk" : undefined;
};

/** What can be told without opening the message. Only `person` can still be wrong. */
export const authorByEnvelope = (envelope: Envelope): Author => {
  const { sender, subject } = envelope;
  if (isBounce(envelope) || AUTO_REPLY_PREFIX.test(subject) || AUTO_REPLY_SUBJECT.test(subject.trim())) {
    return "auto_reply";
  }
  return sender.address === "" || ROBOT_SENDER.test(sender.address) || INVITATION_ANSWER.test(subject)
    ? "robot"
    : "person";
};

const SIGNS: ReadonlyArray<readonly [Author, header: string, value: RegExp]> = [
  ["auto_reply", "auto-submitted", /^auto-replied/i],
  ["auto_reply", "precedence", /^auto[_-]reply/i],
  ["auto_reply", "x-autoreply", /^(?!no|false)/i],
  ["auto_reply", "x-autorespond", /^/],
  ["auto_reply", "x-qq-auto-reply", /^true/i],
  ["auto_reply", "return-path", /^<\s*>/],
  ["auto_reply", "content-type", /^multipart\/report/i],
  ["robot", "auto-submitted", /^auto/i],
  ["list", "list-id", /^/],
  ["list", "list-unsubscribe", /^/],
  ["list", "precedence", /^list/i],
  ["robot", "precedence", /^(?:bulk|junk)/i],
  // Exchange also puts this header, with a list of values, on people's mail to a group.
  ["robot", "x-auto-response-suppress", /^all/i],
];

export const authorByHeaders = ({ all }: Pick<MessageHeaders, "all">): Author =>
  SIGNS.find(([, header, sign]) => all.some(({ name, value }) => name === header && sign.test(value)))?.[0] ?? "person";

const LONGEST_UNSUBSCRIBE = 500;

/** The web address from `List-Unsubscribe`, else its mail address. */
export const unsubscribeAddress = ({ all }: MessageHeaders): string | undefined => {
  const header = all.find(({ name }) => name === "list-unsubscribe")?.value ?? "";
  const offered = (header.match(/(?<=<)[^<>]+(?=>)/g) ?? header.split(","))
    .map((address) => address.replace(/\s/g, ""))
    .filter((address) => address.length <= LONGEST_UNSUBSCRIBE);
  return offered.find((address) => /^https?:/i.test(address)) ?? offered.find((address) => /^mailto:/i.test(address));
};
