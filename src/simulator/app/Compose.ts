/** Outgoing messages while they are being written, with the ways in which Mail silently loses their parts. */
import { existsSync, readFileSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { type Address, addressKey, formatAddress } from "../../domain/Address.ts";
import type { Account } from "../disk/Accounts.ts";
import type { MessageRow } from "../disk/Disk.ts";
import { privatePath, writeFile } from "../disk/Files.ts";
import { quoted } from "../message/Build.ts";
import { addressesIn, attachedFiles, messageIdsIn, plainText, splitAddresses } from "../message/Parse.ts";
import { DELAY } from "./Costs.ts";
import { fail, HANDLER_FAILED } from "./Errors.ts";
import type { Mail } from "./Mail.ts";
import { fetchIfReachable } from "./Reading.ts";
import type { Original, Outgoing, RecipientKind } from "./State.ts";

export type AnswerMode = "reply" | "reply-all" | "forward";

/** Old compose objects linger in Mail until it quits; a bound keeps long test runs quick. */
const LINGERING = 50;

/** A bare address, or `Name <address>` with the name quoted if it holds punctuation. */
const SENDER = /^(?:(?:"(?:[^"\\]|\\.)*" *|[^,";:<>()[\]@\\]*)<[^<>\s]+>|[^<>\s]+)$/;

export const accountOwning = (mail: Mail, { address }: Address): Account | undefined =>
  mail.disk.accounts.find(({ addresses }) => addresses.map(addressKey).includes(addressKey(address)));

export const senderOf = (mail: Mail, { sender }: Pick<Outgoing, "sender">): Address => {
  const account = mail.disk.accounts[0];
  return sender ?? { name: account?.fullName ?? "", address: account?.addresses[0] ?? fail(HANDLER_FAILED) };
};

/** Anything but a configured address selects the default account, without an error. */
export const setSender = (mail: Mail, outgoing: Outgoing, value: string): void => {
  if (mail.switches.senderIgnored) return;
  const [wanted] = SENDER.test(value) ? splitAddresses(value) : [];
  outgoing.sender = wanted && accountOwning(mail, wanted) ? wanted : senderOf(mail, {});
  outgoing.firstSaveLacksRecipients ||= outgoing.to.length + outgoing.cc.length + outgoing.bcc.length === 0;
};

/** With the copy that Mail adds for the user, if it is set to. */
export const recipientsOf = (mail: Mail, outgoing: Outgoing, kind: RecipientKind): ReadonlyArray<Address> => {
  const copied = { to: false, cc: mail.switches.alwaysCcMyself, bcc: mail.switches.alwaysBccMyself }[kind];
  return copied ? [{ name: "", address: senderOf(mail, outgoing).address }, ...outgoing[kind]] : outgoing[kind];
};

export const newOutgoing = ({ state }: Mail, start: Partial<Outgoing> = {}): Outgoing => {
  const outgoing: Outgoing = {
    id: ++state.lastOutgoingId,
    subject: "",
    visible: false,
    startedHidden: !start.visible,
    content: undefined,
    editorText: "",
    inserted: "",
    ignores: "nothing",
    to: [],
    cc: [],
    bcc: [],
    files: [],
    firstSaveLacksRecipients: false,
    ...start,
  };
  state.outgoing = [...state.outgoing.slice(-LINGERING), outgoing];
  return outgoing;
};

const keepCopy = (mail: Mail, content: Uint8Array) => {
  const copy = crypto.randomUUID();
  writeFile(privatePath(mail.library, "attached", copy), content);
  return copy;
};

const dropQuote = (original: Original | undefined) => Object.assign(original ?? {}, { quote: "", files: [] });

export const writeContent = (outgoing: Outgoing, content: string): void => {
  outgoing.content = content;
  if (outgoing.ignores !== "nothing") return;
  outgoing.editorText = content;
  outgoing.inserted = "";
  outgoing.files.length = 0;
  dropQuote(outgoing.original);
};

export const appendContent = (outgoing: Outgoing, text: string): void => {
  outgoing.content = (outgoing.content ?? "") + text;
  if (outgoing.ignores === "all text") return;
  outgoing.editorText += text;
  outgoing.inserted += text;
};

/** Mail loads its own quotation late, over what was written to `content`. True if that changed the message. */
export const restoreQuote = (outgoing: Outgoing): boolean => {
  const { original, returningQuote, editorText, inserted } = outgoing;
  if (original === undefined || returningQuote === undefined) return false;
  Object.assign(original, returningQuote);
  outgoing.returningQuote = undefined;
  outgoing.editorText = inserted;
  outgoing.ignores = "content";
  return editorText !== inserted;
};

/** Reading an answer's content before writing it empties the message, and later writes are ignored. */
export const readContent = (outgoing: Outgoing): string => {
  if (outgoing.original !== undefined && outgoing.content === undefined) {
    dropQuote(outgoing.original);
    outgoing.ignores = "all text";
    outgoing.returningQuote = undefined;
  }
  const above = outgoing.files.filter(({ aboveText }) => aboveText).length;
  return "\uFFFC".repeat(above) + (outgoing.content ?? "") + "\uFFFC".repeat(outgoing.files.length - above);
};

export const attachFile = (mail: Mail, outgoing: Outgoing, path: string, aboveText: boolean): void => {
  const { attachments, attachmentWipesReply } = mail.switches;
  if (attachmentWipesReply && outgoing.original !== undefined && outgoing.content !== undefined)
    outgoing.content = outgoing.editorText = outgoing.inserted = "";
  if (attachments === "dropped" || !isAbsolute(path) || !existsSync(path)) return;
  const busyUntil = Math.max(mail.state.clock, ...outgoing.files.map((file) => file.listedAt));
  const listedAt = busyUntil + (attachments === "slow" ? DELAY.slowAttachmentListed : DELAY.attachmentListed);
  const copy = keepCopy(mail, readFileSync(path));
  outgoing.files.push({ name: basename(path), copy, listedAt, loadedAt: listedAt + DELAY.attachmentLoaded, aboveText });
};

/** Mail chooses the recipients, and sends from the default account rather than the one that was written to. */
export const answer = (mail: Mail, row: MessageRow, mode: AnswerMode, visible: boolean): Outgoing => {
  const { disk, switches } = mail;
  const message = fetchIfReachable(mail, row);
  const isForward = mode === "forward";
  const isOwn = accountOwning(mail, row.sender) !== undefined;
  const replyTo = message ? addressesIn(message, "reply-to") : [];
  const to = isOwn ? disk.recipients(row, "to") : replyTo.length > 0 ? replyTo : [row.sender];
  const everyone = mode === "reply-all" ? [...disk.recipients(row, "to"), ...disk.recipients(row, "cc")] : [];
  const isFirstMention = (person: Address, index: number) =>
    ![...to, ...everyone.slice(0, index)].some(({ address }) => addressKey(address) === addressKey(person.address));

  const kept = switches.untouchedForward === "empty" ? undefined : message;
  const sender = formatAddress(row.sender);
  const lead = isForward ? `Begin forwarded message:\n\nFrom: ${sender}\nSubject: ${row.subject}` : `${sender} wrote:`;
  const prefix = isForward ? "Fwd: " : "Re: ";
  const quotation = {
    quote: kept ? quoted(`${lead}\n\n${plainText(kept)}`) : "",
    files: (kept && isForward ? attachedFiles(kept) : []).map(({ name, type, content }) => ({
      name,
      type,
      copy: keepCopy(mail, content),
      listedAt: 0,
      loadedAt: 0,
    })),
  };
  const { replyBodyIgnored } = switches;
  return newOutgoing(mail, {
    subject: row.subject.toLowerCase().startsWith(prefix.toLowerCase()) ? row.subject : prefix + row.subject,
    visible,
    ignores: replyBodyIgnored === true ? "all text" : replyBodyIgnored === "paragraph-works" ? "content" : "nothing",
    returningQuote: replyBodyIgnored === "replaced-later" ? quotation : undefined,
    to: isForward ? [] : to.filter(({ address }) => address !== ""),
    cc: everyone.filter((person, index) => isFirstMention(person, index) && !accountOwning(mail, person)),
    original: {
      id: row.id,
      mode: isForward ? "forward" : "reply",
      messageId: disk.messageId(row),
      references: message ? messageIdsIn(message, "references") : [],
      conversationId: row.conversationId,
      ...quotation,
    },
  });
};
