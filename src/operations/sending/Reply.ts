/** Replies: which message is answered, and who counts as being in its thread. */
import * as Effect from "effect/Effect";
import { MailBridge, type Thread } from "../../bridge/MailBridge.ts";
import { addressKey, keysOf } from "../../domain/Address.ts";
import { type Message, onePerMail } from "../../domain/Mail.ts";
import { ownAddresses } from "../../domain/Names.ts";
import { authorByEnvelope, authorByHeaders } from "../../domain/triage/Authors.ts";
import { openGate } from "../Gate.ts";
import { filedUnder } from "../ThreadCopies.ts";
import { untilAnswered } from "./Answered.ts";
import { dispatch } from "./Dispatch.ts";
import { departureFrom, identitiesFor, type Original } from "./FromAddress.ts";
import type { ThreadFacts } from "./Outgoing.ts";
import { checkWriting, invalid, type Writing } from "./WritingChecks.ts";

export interface ReplyRequest extends Writing {
  readonly messageId: string;
  /** Whether to answer the thread's newest message rather than this one. */
  readonly latest: boolean;
  readonly replyAll: boolean;
  readonly draft: boolean;
}

const peopleOn = ({ sender, to, cc }: Message) => keysOf([sender, ...to, ...cc]);

const headersOf = (message: Message) =>
  MailBridge.use((bridge) => Effect.map(bridge.headers([message]), ([headers]) => headers));

/** Splits a thread into the mail that an agent cannot have planted: what others wrote, and what is in Sent. */
const genuineMail = ({ messages }: Thread, own: ReadonlySet<string>) => {
  const isDraft = filedUnder(messages, "drafts");
  const real = messages.filter((message) => !isDraft(message));
  return {
    fromOthers: real.filter(({ sender }) => !own.has(addressKey(sender.address))),
    sent: real.filter(({ mailbox }) => mailbox.role === "sent"),
  };
};

const newestToAnswer = Effect.fnUntraced(function* (thread: Thread, own: ReadonlySet<string>) {
  const { fromOthers, sent } = genuineMail(thread, own);
  const isDiscarded = filedUnder(thread.messages, "junk", "trash");
  for (const message of onePerMail(fromOthers.filter((one) => !isDiscarded(one))).toReversed()) {
    // Bounces and auto-replies are passed over. Lists and notifications are not: people do answer those.
    if (authorByEnvelope(message) === "auto_reply") continue;
    const headers = yield* headersOf(message);
    if (headers === undefined || authorByHeaders(headers) !== "auto_reply") return { message, headers };
  }
  const message = sent.at(-1);
  if (message !== undefined) return { message, headers: yield* headersOf(message) };
  return yield* invalid(
    "The thread has no message from another person outside Junk and Trash, and none in Sent. mail_reply_message answers a particular one.",
  );
});

/** The addresses that count as in the thread. */
export const membersOf = (thread: Thread, own: ReadonlySet<string>): ReadonlySet<string> =>
  new Set(Object.values(genuineMail(thread, own)).flat().flatMap(peopleOn));

const namedBy = ({ message, headers }: Original): ThreadFacts["named"] =>
  headers &&
  new Set([
    ...peopleOn(message),
    ...keysOf([...headers.replyTo, ...headers.from, ...headers.to, ...headers.cc, ...headers.bcc]),
  ]);

/** The caller saw the anchor, not the message chosen here: anybody can join a thread by answering into it. */
const choiceOf = (thread: Thread, anchor: Message, { message, headers }: Original, own: ReadonlySet<string>) => {
  const expected = new Set([
    ...[anchor, ...genuineMail(thread, own).sent].flatMap(peopleOn),
    ...(message.mailKey === anchor.mailKey ? keysOf(headers?.replyTo ?? []) : []),
  ]);
  return {
    landmarks: [anchor, ...thread.messages.slice(0, 1)],
    doubt: (others) => {
      if (!thread.coverage.complete) return "the thread could not be read in full, so it may hold a newer message";
      const newcomer = others.find(({ address }) => !expected.has(addressKey(address)));
      return newcomer && `${newcomer.address} is on neither the given message nor the user's own replies`;
    },
  } satisfies ThreadFacts["chosen"];
};

export const reply = Effect.fn("Reply.reply")(function* (request: ReplyRequest) {
  const { fromAccount, latest, replyAll } = request;
  const gate = yield* openGate(request.draft ? "draft" : "reply");
  const { written, facts } = yield* checkWriting(request, { needsTo: false });
  if (request.body.trim() === "" && facts.files.length === 0 && !request.draft) {
    return yield* invalid("The body of the reply is empty.");
  }
  const bridge = yield* MailBridge;
  const anchor = yield* bridge.find(request.messageId);
  const thread = yield* bridge.thread(anchor, { forActing: true });
  if (filedUnder(thread.messages, "drafts")(anchor)) {
    return yield* invalid("That message is a draft, and a draft cannot be answered.");
  }
  const given = { message: anchor, headers: yield* headersOf(anchor) };
  const known = yield* identitiesFor(gate, fromAccount, given);
  const own = ownAddresses(known.directory);
  const original = latest ? yield* newestToAnswer(thread, own) : given;
  const departure = yield* departureFrom(gate, known, fromAccount, original);

  const dispatched = yield* dispatch(gate, {
    ...facts,
    ...departure,
    composition: { ...written, _tag: "Reply", sender: departure.identity, original: original.message, replyAll },
    thread: {
      named: namedBy(original),
      replyTo: original.headers && keysOf(original.headers.replyTo),
      members: membersOf(thread, own),
      ...(latest && { chosen: choiceOf(thread, anchor, original, own) }),
    },
  });
  return { ...dispatched, original: original.message };
}, untilAnswered);
