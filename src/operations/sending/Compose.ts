/** New mail and forwards, and the checks on what a caller writes. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { type Address, addressKey, parseAddressList } from "../../domain/Address.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { Limits } from "../../domain/Limits.ts";
import { ownAddresses } from "../../domain/Names.ts";
import { checkFiles } from "../../safety/AttachmentRoot.ts";
import { type Gate, openGate } from "../Gate.ts";
import { dispatch, saveDraft, untilAnswered } from "./Dispatch.ts";
import { chooseSender } from "./FromAddress.ts";

export interface Writing {
  readonly tool: string;
  readonly body: string;
  readonly fromAccount: string | undefined;
  readonly allowDuplicate: boolean;
}

const HOW_TO_WRITE =
  'Put commas between addresses and quotes around a name with punctuation: "Wang, Wei" <w@x.example>, b@y.example. ' +
  "The people view of mail_overview finds the address for a name.";

type Lists = ReadonlyArray<string>;

const invalid = (message: string) => Effect.fail(new InvalidInput({ message }));

export const checkBody = (body: string): Effect.Effect<void, InvalidInput> =>
  Buffer.byteLength(body) > Limits.bodyBytes
    ? invalid(`The body is past the limit of ${Limits.bodyBytes / 2 ** 20} MB.`)
    : Effect.void;

const parseRecipients = Effect.fnUntraced(function* (to: Lists, cc: Lists = [], bcc: Lists = []) {
  // Counted before parsing, which is slow on a huge list. A name may repeat its address, so each may show twice.
  const roughly = [...to, ...cc, ...bcc].join("").split(/[@＠]/).length - 1;
  const tooMany = invalid(`The message is past the limit of ${Limits.recipients} recipients.`);
  if (roughly > 2 * Limits.recipients) return yield* tooMany;

  // Somebody who is named twice gets the message once, in the first field that names them.
  const seen = new Set<string>();
  const isNew = ({ address }: Address) => seen.size < seen.add(addressKey(address)).size;
  const parse = Effect.fnUntraced(function* (field: string, lists: Lists) {
    const parsed = yield* Effect.forEach(
      lists.filter((list) => list.trim() !== ""),
      (list) => {
        const addresses = parseAddressList(list);
        return addresses === undefined
          ? invalid(
              `${JSON.stringify(list.slice(0, 200))} in ${field} is not an address or a list of addresses. ${HOW_TO_WRITE}`,
            )
          : Effect.succeed(addresses);
      },
    );
    return parsed.flat().filter(isNew);
  });
  const recipients = { to: yield* parse("to", to), cc: yield* parse("cc", cc), bcc: yield* parse("bcc", bcc) };
  if (recipients.to.length === 0) return yield* invalid("to needs at least one address.");
  return seen.size > Limits.recipients ? yield* tooMany : recipients;
});

export interface NewMail extends Writing {
  readonly to: Lists;
  readonly cc: Lists | undefined;
  readonly bcc: Lists | undefined;
  readonly subject: string;
  readonly attachments: ReadonlyArray<string> | undefined;
}

const newMail = Effect.fnUntraced(function* (gate: Gate, request: NewMail) {
  const subject = request.subject.trim();
  if (/[\p{Cc}\u2028\u2029]/u.test(subject.replaceAll("\t", ""))) {
    return yield* invalid("The subject must be one line, without control characters.");
  }
  if (subject === "" && gate.action === "send") {
    return yield* invalid("The subject is empty, and Mail would stop the send with a dialog.");
  }
  const recipients = yield* parseRecipients(request.to, request.cc, request.bcc);
  yield* checkBody(request.body);
  const files = yield* checkFiles(request.attachments ?? []);
  const directory = yield* MailBridge.use((bridge) => bridge.directoryFromMail);
  const sender = yield* chooseSender(directory, request.fromAccount);
  const kind = { _tag: "New", ...recipients, subject } as const;
  return [{ ...request, kind, sender, files, own: ownAddresses(directory) }, directory] as const;
});

export const composeDraft = Effect.fn("Compose.composeDraft")(function* (request: NewMail) {
  const gate = yield* openGate("draft");
  return yield* saveDraft(gate, ...(yield* newMail(gate, request)));
}, Effect.scoped);

export const sendMessage = Effect.fn("Compose.sendMessage")(function* (request: NewMail) {
  const gate = yield* openGate("send");
  return yield* dispatch(gate, ...(yield* newMail(gate, request)));
}, untilAnswered);

export const forwardMessage = Effect.fn("Compose.forwardMessage")(function* (
  request: Writing & { readonly messageId: string; readonly to: Lists; readonly draft: boolean },
) {
  const gate = yield* openGate(request.draft ? "draft" : "forward");
  const { to } = yield* parseRecipients(request.to);
  yield* checkBody(request.body);
  const bridge = yield* MailBridge;
  const original = yield* bridge.find(request.messageId);
  const directory = yield* bridge.directoryFromMail;
  const sender = yield* chooseSender(directory, request.fromAccount, { message: original, headers: undefined });
  const kind = { _tag: "Forward", original, to } as const;
  return yield* dispatch(gate, { ...request, kind, sender, files: [], own: ownAddresses(directory) }, directory);
}, untilAnswered);
