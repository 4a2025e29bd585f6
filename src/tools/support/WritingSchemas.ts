/** The arguments and results that the tools which write mail share. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type { Address } from "../../domain/Address.ts";
import { messageIdOf } from "../../domain/MessageId.ts";
import type { NewMail } from "../../operations/sending/Compose.ts";
import type { Dispatched } from "../../operations/sending/Dispatch.ts";
import { reply } from "../../operations/sending/Reply.ts";
import { flag, messageId, optionalText, text, withDefault } from "./Arguments.ts";
import { NullableString, Strings } from "./Summary.ts";

export const recipients = Strings.annotate({ description: "Addresses" });

export const fromAccount = optionalText("Account name, or the exact From address");

export const allowDuplicate = flag(false, "Only if the user wants it sent again");

export const asDraft = flag(false, "Save it for review and do not send");

const attachments = Schema.optionalKey(Strings.annotate({ description: "Paths in the attachment folder" }));

export const newMailArguments = {
  to: recipients,
  cc: Schema.optionalKey(Strings),
  bcc: Schema.optionalKey(Strings),
  subject: withDefault(Schema.String, ""),
  body: withDefault(Schema.String, "", "Plain text"),
  attachments,
  from_account: fromAccount,
};

export const replyArguments = {
  message_id: messageId,
  body: text("Plain text; the original is quoted below it"),
  reply_all: flag(false),
  from_account: fromAccount,
  draft: asDraft,
  attachments,
  allow_duplicate: allowDuplicate,
};

export const newMailOf = (
  tool: string,
  args: Schema.Struct.Type<typeof newMailArguments> & { readonly allow_duplicate?: boolean },
): NewMail => ({
  tool,
  to: args.to,
  cc: args.cc,
  bcc: args.bcc,
  subject: args.subject,
  body: args.body,
  attachments: args.attachments,
  fromAccount: args.from_account,
  allowDuplicate: args.allow_duplicate ?? false,
});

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
  operation_id: Schema.String,
});

const addresses = (list: ReadonlyArray<Address>) => list.map(({ address }) => address);

/** `from_account` repeats the caller's word for the account, which has been checked against what Mail holds. */
export const writtenOf = (dispatched: Dispatched, fromAccountGiven: string | undefined): typeof Written.Type => {
  const { operationId, held, account, outcome, notes } = dispatched;
  const kept = typeof outcome === "string" ? undefined : outcome;
  return {
    sent: kept === undefined,
    status: typeof outcome === "string" ? outcome : "draft",
    draft: kept !== undefined,
    draft_id: kept === undefined ? null : messageIdOf(kept.draft),
    visible: kept?.visible ?? false,
    note: notes.join(" ") || null,
    subject: held.subject,
    from: held.from.address,
    from_account: fromAccountGiven ?? account?.name ?? null,
    to: addresses(held.to),
    cc: addresses(held.cc),
    bcc: addresses(held.bcc),
    operation_id: operationId,
  };
};

export const Replied = Schema.Struct({ ...Written.fields, reply_all: Schema.Boolean, replied_to: Schema.String });

export const replyWith = (tool: string, latest: boolean) => (args: Schema.Struct.Type<typeof replyArguments>) =>
  Effect.map(
    reply({
      tool,
      latest,
      messageId: args.message_id,
      body: args.body,
      replyAll: args.reply_all,
      fromAccount: args.from_account,
      draft: args.draft,
      attachments: args.attachments,
      allowDuplicate: args.allow_duplicate,
    }),
    (replied) => ({
      ...writtenOf(replied, args.from_account),
      reply_all: args.reply_all,
      replied_to: messageIdOf(replied.original),
    }),
  );
