/** The arguments and results that the tools which write mail share. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { ROUTE_NAMES } from "../../bridge/routes/Routes.ts";
import type { Address } from "../../domain/Address.ts";
import { FORMATS } from "../../domain/Changes.ts";
import { messageIdOf } from "../../domain/MessageId.ts";
import type { Dispatched } from "../../operations/sending/Attempt.ts";
import { reply } from "../../operations/sending/Reply.ts";
import type { RecipientLists, Writing } from "../../operations/sending/WritingChecks.ts";
import { flag, messageId, optionalText, text, withDefault } from "./Arguments.ts";
import { NullableString, Strings } from "./Summary.ts";

export const EXAMPLE_DRAFT_ID = "draft_5c1e8a90b7d24f36";

export const draftId = text("A draft_id, or the message_id of anything in Drafts");

export const recipients = Strings.annotate({ description: "Addresses" });

export const copies = { cc: Schema.optionalKey(Strings), bcc: Schema.optionalKey(Strings) };

export const allowDuplicate = flag(false, "Only if the user wants it sent again");

export const asDraft = flag(false, "Save it for review and do not send");

/** What every tool that writes a message takes. */
export const writingArguments = {
  ...copies,
  format: withDefault(Schema.Literals(FORMATS), "text"),
  signature: flag(true),
  attachments: Schema.optionalKey(Strings.annotate({ description: "Paths in the attachment folder" })),
  from_account: optionalText("Account name, or the exact From address"),
};

export const newMailArguments = {
  subject: withDefault(Schema.String, ""),
  body: withDefault(Schema.String, ""),
  ...writingArguments,
};

export const replyArguments = {
  message_id: messageId,
  body: text("The original is quoted below it"),
  reply_all: flag(false),
  draft: asDraft,
  to: Schema.optionalKey(Strings.annotate({ description: "Added to the reply's recipients, as are cc and bcc" })),
  ...writingArguments,
  allow_duplicate: allowDuplicate,
};

type WritingArguments = Schema.Struct.Type<typeof writingArguments> &
  RecipientLists & { readonly body: string; readonly allow_duplicate?: boolean };

export const writingOf = (tool: string, args: WritingArguments): Writing => {
  const { to, cc, bcc, body, format, signature, attachments, from_account, allow_duplicate = false } = args;
  return {
    tool,
    to,
    cc,
    bcc,
    body,
    format,
    signature,
    attachments,
    fromAccount: from_account,
    allowDuplicate: allow_duplicate,
  };
};

export const Written = Schema.Struct({
  sent: Schema.Boolean,
  status: Schema.Literals(["sent", "queued", "draft"]),
  draft: Schema.Boolean,
  draft_id: NullableString,
  visible: Schema.Boolean,
  note: NullableString,
  subject: Schema.String,
  from: Schema.String,
  from_account: NullableString,
  to: Strings,
  cc: Strings,
  bcc: Strings,
  route: Schema.Literals(ROUTE_NAMES),
  operation_id: Schema.String,
});

const addresses = (list: ReadonlyArray<Address>) => list.map(({ address }) => address);

/** `from_account` repeats the caller's word for the account, which has been checked against the staged message. */
export const writtenOf = (dispatched: Dispatched, fromAccountGiven?: string): typeof Written.Type => {
  const { operationId, route, envelope, account, outcome, notes } = dispatched;
  const kept = typeof outcome === "string" ? undefined : outcome;
  return {
    sent: kept === undefined,
    status: typeof outcome === "string" ? outcome : "draft",
    draft: kept !== undefined,
    draft_id: kept?.draftId ?? null,
    visible: kept?.visible ?? false,
    note: notes.join(" ") || null,
    subject: envelope.subject,
    from: envelope.from.address,
    from_account: fromAccountGiven ?? account?.name ?? null,
    to: addresses(envelope.to),
    cc: addresses(envelope.cc),
    bcc: addresses(envelope.bcc),
    route,
    operation_id: operationId,
  };
};

export const Replied = Schema.Struct({ ...Written.fields, reply_all: Schema.Boolean, replied_to: Schema.String });

export const replyWith = (tool: string, latest: boolean) => (args: Schema.Struct.Type<typeof replyArguments>) =>
  Effect.map(
    reply({
      ...writingOf(tool, args),
      latest,
      messageId: args.message_id,
      replyAll: args.reply_all,
      draft: args.draft,
    }),
    (replied) => ({
      ...writtenOf(replied, args.from_account),
      reply_all: args.reply_all,
      replied_to: messageIdOf(replied.original),
    }),
  );
