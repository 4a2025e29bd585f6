/** The rules that say which conversations are new, need the user's reply, or wait for somebody else's. */
import { type Address, addressKey } from "../Address.ts";
import { groupBy } from "../Groups.ts";
import type { Message } from "../Mail.ts";
import { byPosition } from "../Search.ts";
import { isForward, topicOf } from "../Subject.ts";
import { type Author, isBounce, isRobotAddress, jobOf, withoutAutoReplyPrefix } from "./Authors.ts";
import { isIncoming } from "./Incoming.ts";
import type { Entry, Gist, MailItem } from "./Overview.ts";

/** Newest first, without drafts. */
export type Conversation = ReadonlyArray<Entry>;

/** What the rules may ask. `author`, `question` and `gist` can cost a file or a script, so they are asked last. */
export interface Knowledge {
  readonly now: number;
  readonly isOwn: (address: Address) => boolean;
  /** Whether the message is in an account that was asked about. */
  readonly isWanted: (message: Message) => boolean;
  readonly author: (entry: Entry) => Author;
  /** Of a message that the user sent. */
  readonly question: (message: Message) => string | undefined;
  /** Of a message that the user received; undefined when its text is out of reach. */
  readonly gist: (message: Message) => Gist | undefined;
  /** Whether the user has ever written to the sender of an incoming message. */
  readonly isCorrespondent: (sender: Address) => boolean;
  readonly isPutToUser: (request: Gist["requests"][number]) => boolean;
  readonly hasDraft: (thread: string) => boolean;
}

/** Mail to `lin+shop@` reaches `lin@`. */
export const ownAddressTest =
  (own: ReadonlySet<string>) =>
  ({ address }: Address): boolean => {
    const key = addressKey(address);
    return own.has(key) || (key.includes("+") && own.has(key.replace(/\+[^@]*/, "")));
  };

export const conversationsOf = (entries: ReadonlyArray<Entry>): ReadonlyArray<Conversation> => {
  const sorted = entries.filter(({ isDraft }) => !isDraft).toSorted((a, b) => byPosition(a.message, b.message));
  return [...groupBy(sorted, ({ thread }) => thread).values()];
};

/** Where Mail's conversations are out of reach: one subject, and somebody besides the user in common. */
export const threadedBySubject = (
  messages: ReadonlyArray<Message>,
  isOwn: Knowledge["isOwn"],
): ReadonlyArray<Entry> => {
  const threads = new Map<string, string>();
  return messages
    .toSorted((a, b) => byPosition(b, a))
    .map((message) => {
      const subject = topicOf(withoutAutoReplyPrefix(message.subject));
      const keys = [message.sender, ...message.to, ...message.cc]
        .filter((person) => !isOwn(person))
        .map(({ address }) => `${addressKey(address)} ${subject}`);
      const thread = keys.map((key) => threads.get(key)).find(Boolean) ?? message.mailKey;
      for (const key of keys) threads.set(key, thread);
      const isDraft = message.mailbox.role === "drafts";
      return { message, thread, list: undefined, isAnswered: false, isDraft, isWhereItArrived: false };
    });
};

const plural = (count: number, unit: string) => `${count} ${unit}${count === 1 ? "" : "s"}`;

const ago = (now: number, { receivedAt }: Message) => {
  const hours = Math.floor((now - receivedAt) / 3600);
  if (hours < 1) return "within the last hour";
  return `${hours < 48 ? plural(hours, "hour") : plural(Math.floor(hours / 24), "day")} ago`;
};

const isFromUser = ({ message }: Entry, { isOwn }: Knowledge) =>
  message.mailbox.role === "sent" || isOwn(message.sender);

/** The threads in which the user has begun an answer. */
export const draftedThreads = (entries: ReadonlyArray<Entry>): ReadonlySet<string> =>
  new Set(
    entries
      .filter(({ message }) => message.mailbox.role === "drafts" && !isForward(message.subject))
      .map(({ thread }) => thread),
  );

/** Expects only incoming mail that is new. */
export const arrival = (conversation: Conversation): MailItem | undefined => {
  const message = conversation[0]?.message;
  if (message === undefined) return undefined;
  const mails = [...groupBy(conversation, (entry) => entry.message.mailKey).values()];
  const unread = mails.filter((copies) => copies.every((copy) => !copy.message.isRead)).length;
  const reason =
    mails.length === 1
      ? `New, ${unread === 1 ? "unread" : "already read"}.`
      : `${mails.length} new messages, ${unread} unread.`;
  return { _tag: "Mail", section: "new", message, position: message, reason };
};

/** Many programs send no header that gives them away. When the text is out of reach, the address decides. */
const isFromPerson = (entry: Entry, known: Knowledge) => {
  const { message } = entry;
  const [job, isStranger] = [jobOf(message.sender.address), !known.isCorrespondent(message.sender)];
  if ((job === "service" && isStranger) || known.author(entry) !== "person") return false;
  const gist = known.gist(message);
  if (gist?.kind === "automatic") return false;
  if (gist?.kind === "notice") return !isStranger && job === undefined;
  return job === undefined || !isStranger || gist === undefined || gist.question !== undefined;
};

/** How the message turns to the user, if it does. */
const approachOf = (entry: Entry, known: Knowledge): string | undefined => {
  const { message } = entry;
  const writtenTo = message.to.find(known.isOwn);
  if ((writtenTo === undefined && !message.cc.some(known.isOwn)) || !isFromPerson(entry, known)) return undefined;
  if (writtenTo === undefined) {
    const isAsked = known.gist(message)?.requests.some(known.isPutToUser);
    return isAsked ? "Asked you by name in a copy" : undefined;
  }
  const isAlias = addressKey(writtenTo.address) !== addressKey(message.mailbox.account.addresses[0] ?? "");
  return `Written to ${isAlias ? writtenTo.address : "you"}`;
};

/** Whether a message that wants no reply itself leaves an earlier one as open as it was. */
const leavesOpen = (later: Entry, earlier: Message, known: Knowledge): boolean => {
  if (!isFromPerson(later, known)) return true;
  const isSameWriter = addressKey(earlier.sender.address) === addressKey(later.message.sender.address);
  // Thanks to the user take nothing back, while turning to somebody else does.
  if (isSameWriter) return later.message.to.some(known.isOwn);
  // Others may have dealt with what was asked of several.
  const gist = known.gist(earlier);
  const isForUserAlone = earlier.to.length > 0 && earlier.to.every(known.isOwn);
  return gist?.question !== undefined && (isForUserAlone || gist.requests.some(known.isPutToUser));
};

/** Each message that is passed over can cost a read. */
const MOST_PASSED_OVER = 4;

export const needsReply = (conversation: Conversation, known: Knowledge, passedOver = 0): MailItem | undefined => {
  const isOpen = (entry: Entry) => isIncoming(entry) && known.isWanted(entry.message);
  if (!conversation.some((entry) => isOpen(entry) && !isFromUser(entry, known))) return undefined;

  // Nobody is answered by a forward or by an absence notice, not even the user's own.
  const last = conversation.find((entry) => {
    const { mailbox, subject, to } = entry.message;
    if (mailbox.role === "junk") return false;
    if (isFromUser(entry, known)) return !isForward(subject) && known.author(entry) !== "auto_reply";
    return !to.some(known.isOwn) || known.author(entry) !== "auto_reply";
  });
  if (last === undefined || isFromUser(last, known)) return undefined;
  const copies = conversation.filter(({ message }) => message.mailKey === last.message.mailKey);
  const shown = copies.find(isOpen) ?? last;
  const { message } = shown;
  if (message.mailbox.role === "trash" || !known.isWanted(message)) return undefined;
  if (copies.some(({ isAnswered }) => isAnswered)) return undefined;
  const approach = approachOf(shown, known);
  if (approach === undefined || known.gist(message)?.kind === "closing") {
    const before = conversation.slice(conversation.indexOf(last)).filter((entry) => !copies.includes(entry));
    const earlier = passedOver < MOST_PASSED_OVER ? needsReply(before, known, passedOver + 1) : undefined;
    return earlier && leavesOpen(shown, earlier.message, known) ? earlier : undefined;
  }
  const reason = `${approach} ${ago(known.now, message)}, with no reply from you since.`;
  const hasDraft = known.hasDraft(last.thread);
  return { _tag: "Mail", section: "needs_reply", message, position: message, reason, hasDraft };
};

const outcomeOf = (automatic: Conversation) => {
  if (automatic.some(({ message }) => isBounce(message))) return "A delivery notice came, so it may not have arrived.";
  return automatic.length > 0 ? "Only an automatic reply came." : "No answer yet.";
};

const AT_ONCE_SECONDS = 15 * 60;

/** An absence notice or a ticket's receipt can have no header that marks it. People use their words too, but later. */
const isAnswer = (entry: Entry, before: Entry | undefined, known: Knowledge): boolean => {
  if (isFromUser(entry, known)) return false;
  const author = known.author(entry);
  if (author !== "person") return author === "list";
  const cameAtOnce = before !== undefined && entry.message.receivedAt - before.message.receivedAt <= AT_ONCE_SECONDS;
  return !cameAtOnce || known.gist(entry.message)?.kind !== "automatic";
};

export const waitingOn = (conversation: Conversation, known: Knowledge): MailItem | undefined => {
  const oldestOwn = conversation.findLastIndex((entry) => isFromUser(entry, known));
  const answer = conversation
    .slice(0, oldestOwn + 1)
    .findIndex((entry, at) => isAnswer(entry, conversation[at + 1], known));
  const sinceAnswer = conversation.slice(0, answer < 0 ? oldestOwn + 1 : answer);

  const asking = sinceAnswer.findLast((entry) => {
    const { message } = entry;
    if (!isFromUser(entry, known) || !known.isWanted(message)) return false;
    // Spam often bears the user's own address, and a question in Trash has been given up.
    if (message.mailbox.role === "junk" || message.mailbox.role === "trash") return false;
    const canAnswer = (person: Address) => !known.isOwn(person) && !isRobotAddress(person.address);
    if (!message.to.some(canAnswer) && !message.cc.some(canAnswer)) return false;
    return known.question(message) !== undefined && known.author(entry) !== "auto_reply";
  });
  if (asking === undefined) return undefined;

  const { message } = asking;
  const outcome = outcomeOf(
    sinceAnswer.slice(0, sinceAnswer.indexOf(asking)).filter((entry) => !isFromUser(entry, known)),
  );
  return {
    _tag: "Mail",
    section: "waiting_on",
    message,
    position: { receivedAt: -message.receivedAt, number: message.number },
    reason: `You asked ${ago(known.now, message)}: “${known.question(message)}” ${outcome}`,
  };
};
