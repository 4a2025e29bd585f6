/** The scripts that only read, each with the schema that its answer must pass. */
import * as Schema from "effect/Schema";
import { ROLES } from "../domain/Mail.ts";
import { readingScript } from "./Script.ts";
import type { MessageTarget } from "./scripts/lib/Resolve.ts";
import type { DirectoryOutput } from "./scripts/listMailboxes.ts";
import type { ListInput, ListOutput } from "./scripts/listMessages.ts";
import type { TextsInput } from "./scripts/readTexts.ts";
import type { SaveInput, SaveOutput } from "./scripts/saveAttachment.ts";

const Texts = Schema.Array(Schema.String);

export const listMailboxes = readingScript<null, DirectoryOutput>(
  "listMailboxes",
  Schema.Struct({
    accounts: Schema.Array(
      Schema.Struct({
        id: Schema.String,
        name: Schema.String,
        fullName: Schema.String,
        addresses: Texts,
        mailboxes: Schema.Array(Schema.Struct({ path: Schema.String, unread: Schema.NullOr(Schema.Int) })),
      }),
    ),
    announced: Schema.Array(
      Schema.Struct({ accountId: Schema.String, role: Schema.Literals(ROLES), name: Schema.String }),
    ),
    elapsedMillis: Schema.Finite,
  }),
);

const Row = Schema.Struct({
  number: Schema.Int,
  subject: Schema.optionalKey(Schema.String),
  receivedAt: Schema.optionalKey(Schema.Int),
  messageId: Schema.optionalKey(Schema.String),
  sender: Schema.optionalKey(Schema.String),
  size: Schema.optionalKey(Schema.Finite),
  isRead: Schema.optionalKey(Schema.Boolean),
  isFlagged: Schema.optionalKey(Schema.Boolean),
  flagIndex: Schema.optionalKey(Schema.Int),
  toAddresses: Schema.optionalKey(Texts),
  toNames: Schema.optionalKey(Texts),
  ccAddresses: Schema.optionalKey(Texts),
  ccNames: Schema.optionalKey(Texts),
  headers: Schema.optionalKey(Schema.String),
});

export const listMessages = readingScript<ListInput, ListOutput>(
  "listMessages",
  Schema.Struct({
    listed: Schema.Array(
      Schema.Union([
        Schema.Struct({
          numbers: Schema.Array(Schema.Int),
          rows: Schema.Array(Row),
          cutShort: Schema.optionalKey(Schema.Literal(true)),
        }),
        Schema.Struct({ leftOut: Schema.Literals(["time", "missing", "unreadable", "changing"]) }),
      ]),
    ),
    elapsedMillis: Schema.Finite,
  }),
);

export const readTexts = readingScript<TextsInput, ReadonlyArray<string | null>>(
  "readTexts",
  Schema.Array(Schema.NullOr(Schema.String)),
);

export const readSource = readingScript<MessageTarget, string | null>("readSource", Schema.NullOr(Schema.String));

export const saveAttachment = readingScript<SaveInput, SaveOutput>(
  "saveAttachment",
  Schema.Literals(["saved", "noMessage", "notListed", "ambiguous", "refused", "notAllowed"]),
);
