/** Replies: which message is answered, and who counts as being in its thread. */
import * as Effect from "effect/Effect";
import { MailBridge, type Thread } from "../../bridge/MailBridge.ts";
import { addressKey } from "../../domain/Address.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { type Message, onePerMail } from "../../domain/Mail.ts";
import { ownAddresses } from "../../domain/Names.ts";
import { authorByEnvelope, authorByHeaders } from "../../domain/triage/Authors.ts";
import { checkFiles } from "../../safety/AttachmentRoot.ts";
import { openGate } from "../Gate.ts";
import { filedUnder } from "../ThreadCopies.ts";
import { checkBody, type Writing } from "./Compose.ts";
import { dispatch, untilAnswered } from "./Dispatch.ts";
import { keysOf } from "./Mismatch.ts";
import type { Reply } from "./Outgoing.ts";
import { chooseSender } from "./FromAddress.ts";

export interface ReplyRequest extends Writing {
  readonly messageId: string;
  /** Whether to answer the thread's newest message rather than this one. */
  readonly latest: boolean;
  readonly replyAll: boolean;
  readonly draft: boolean;
  readonly attachments: ReadonlyArray<string> | undefined;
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
  return yield* new InvalidInput({
    message:
      "The thread has no message from another person outside Junk and Trash, and none in Sent. mail_reply_message answers a particular one.",
  });
});

export const reply = Effect.fn("Reply.reply")(function* (request: ReplyRequest) {
  const gate = yield* openGate(request.draft ? "draft" : "reply");
  yield* checkBody(request.body);
  const files = yield* checkFiles(request.attachments ?? []);
  if (request.body.trim() === "" && files.length === 0 && !request.draft) {
    return yield* new InvalidInput({ message: "The body of the reply is empty." });
  }
  const bridge = yield* MailBridge;
  const anchor = yield* bridge.find(request.messageId);
  const thread = yield* bridge.thread(anchor, { forActing: true });
  if (filedUnder(thread.messages, "drafts")(anchor)) {
    return yield* new InvalidInput({ message: "That message is a draft, and a draft cannot be answered." });
  }
  const directory = yield* bridge.directoryFromMail;
  const own = ownAddresses(directory);
  const original = request.latest
    ? yield* newestToAnswer(thread, own)
    : { message: anchor, headers: yield* headersOf(anchor) };
  const { message, headers } = original;
  const sender = yield* chooseSender(directory, request.fromAccount, original);

  const { fromOthers, sent } = genuineMail(thread, own);
  const replyTo = keysOf(headers?.replyTo ?? []);
  // The caller saw the anchor, not the message chosen here: anybody can join a thread by answering into it.
  const expected = new Set([
    ...[anchor, ...sent].flatMap(peopleOn),
    ...(message.mailKey === anchor.mailKey ? replyTo : []),
  ]);
  const chosen: Reply["chosen"] = {
    landmarks: [anchor, ...thread.messages.slice(0, 1)],
    doubt: (others) => {
      if (!thread.coverage.complete) return "the thread could not be read in full, so it may hold a newer message";
      const newcomer = others.find(({ address }) => !expected.has(addressKey(address)));
      return newcomer && `${newcomer.address} is on neither the given message nor the user's own replies`;
    },
  };
  const kind: Reply = {
    _tag: "Reply",
    original: message,
    replyAll: request.replyAll,
    named:
      headers &&
      new Set([
        ...peopleOn(message),
        ...replyTo,
        ...keysOf([...headers.from, ...headers.to, ...headers.cc, ...headers.bcc]),
      ]),
    inThread: new Set([...fromOthers, ...sent].flatMap(peopleOn)),
    chosen: request.latest ? chosen : undefined,
  };
  return { ...(yield* dispatch(gate, { ...request, kind, sender, files, own }, directory)), original: message };
}, untilAnswered);
