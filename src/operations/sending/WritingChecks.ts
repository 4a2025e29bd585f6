/** The checks on what a caller writes. They run before Mail or a server is asked anything. */
import * as Effect from "effect/Effect";
import { parseAddressList } from "../../domain/Address.ts";
import { distinctRecipients, everyone, type Format, RECIPIENT_FIELDS, type Recipients } from "../../domain/Changes.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { Limits } from "../../domain/Limits.ts";
import { checkFiles } from "../../safety/CheckFiles.ts";
import { plainTextOf } from "./Outgoing.ts";

/** Each entry is one address or a list of them, as a person would type it. */
export type RecipientLists = { readonly [Field in keyof Recipients]?: ReadonlyArray<string> | undefined };

/** What every call that writes a message gives. */
export interface Writing extends RecipientLists {
  readonly tool: string;
  readonly body: string;
  readonly format: Format;
  readonly signature: boolean;
  readonly attachments: ReadonlyArray<string> | undefined;
  readonly fromAccount: string | undefined;
  readonly allowDuplicate: boolean;
}

const HOW_TO_WRITE =
  'Put commas between addresses and quotes around a name with punctuation: "Wang, Wei" <w@x.example>, b@y.example. ' +
  "The people view of mail_overview finds the address for a name.";

export const invalid = (message: string) => Effect.fail(new InvalidInput({ message }));

const tooMany = invalid(`The message is past the limit of ${Limits.recipients} recipients.`);

export const checkBody = (body: string): Effect.Effect<void, InvalidInput> =>
  Buffer.byteLength(body) > Limits.bodyBytes
    ? invalid(`The body is past the limit of ${Limits.bodyBytes / 2 ** 20} MB.`)
    : Effect.void;

export const checkSubject = (subject: string): Effect.Effect<string, InvalidInput> =>
  /[\p{Cc}\u2028\u2029]/u.test(subject.trim().replaceAll("\t", ""))
    ? invalid("The subject must be one line, without control characters.")
    : Effect.succeed(subject.trim());

export const checkRecipients = (given: Recipients): Effect.Effect<Recipients, InvalidInput> => {
  const recipients = distinctRecipients(given);
  return everyone(recipients).length > Limits.recipients ? tooMany : Effect.succeed(recipients);
};

const parseField = (field: string, lists: ReadonlyArray<string> = []) =>
  Effect.forEach(
    lists.filter((list) => list.trim() !== ""),
    (list) => {
      const addresses = parseAddressList(list);
      const shown = JSON.stringify(list.slice(0, 200));
      return addresses === undefined
        ? invalid(`${shown} in ${field} is not an address or a list of addresses. ${HOW_TO_WRITE}`)
        : Effect.succeed(addresses);
    },
  ).pipe(Effect.map((parsed) => parsed.flat()));

export const parseRecipients = Effect.fnUntraced(function* (lists: RecipientLists) {
  // Counted before parsing, which is slow on a huge list. A name may repeat its address, so each may show twice.
  const typed = RECIPIENT_FIELDS.flatMap((field) => lists[field] ?? []).join("");
  if (typed.split(/[@＠]/).length - 1 > 2 * Limits.recipients) return yield* tooMany;
  return yield* checkRecipients({
    to: yield* parseField("to", lists.to),
    cc: yield* parseField("cc", lists.cc),
    bcc: yield* parseField("bcc", lists.bcc),
  });
});

/** Gives `written` for the composition, and `facts` for the outgoing message. */
export const checkWriting = Effect.fnUntraced(function* (request: Writing, { needsTo }: { readonly needsTo: boolean }) {
  const { tool, body, format, signature, allowDuplicate } = request;
  const recipients = yield* parseRecipients(request);
  if (needsTo && recipients.to.length === 0) return yield* invalid("to needs at least one address.");
  yield* checkBody(body);
  const files = yield* checkFiles(request.attachments ?? []);
  return {
    written: { ...recipients, body, format, signature, files: files.map(({ path }) => path) },
    facts: { tool, text: yield* plainTextOf(body, format), files, allowDuplicate },
  };
});
