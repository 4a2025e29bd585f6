/** `mail_list_mailboxes` */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { mailboxesOf, resolveAccount } from "../../domain/Names.ts";
import * as Arguments from "../support/Arguments.ts";
import { mailboxCursorAt, mailboxIndexOf } from "../support/Cursor.ts";
import { NullableString, Strings } from "../support/Summary.ts";
import { defineTool } from "../support/Tool.ts";

const Count = Schema.NullOr(Schema.Int);

export const mailListMailboxes = defineTool({
  name: "mail_list_mailboxes",
  title: "List mailboxes",
  description:
    "Lists accounts with their addresses, and mailboxes with full path, role and counts. Use before naming a target mailbox or a sender.",
  keywords: ["folders", "labels", "accounts", "aliases", "文件夹", "邮箱列表", "账户", "账号", "标签"],
  impact: "reads",
  failureCode: "MAILBOX_LIST_FAILED",
  input: Schema.Struct({
    account: Arguments.account,
    cursor: Arguments.cursor,
    limit: Schema.optionalKey(Arguments.atLeast(1)),
  }),
  output: Schema.Struct({
    mailboxes: Schema.Array(
      Schema.Struct({ account: Schema.String, name: Schema.String, role: NullableString, total: Count, unread: Count }),
    ),
    count: Schema.Int,
    accounts: Schema.Array(Schema.Struct({ id: Schema.String, name: Schema.String, addresses: Strings })),
    next_cursor: NullableString,
  }),
  examples: [{}, { account: "Work" }],
  itemsOf: ({ mailboxes }) => mailboxes,
  run: Effect.fnUntraced(function* ({ account, cursor, limit = Infinity }) {
    const directory = yield* (yield* MailBridge).directory;
    const accounts = account === undefined ? directory.accounts : [yield* resolveAccount(directory.accounts, account)];
    const all = accounts.flatMap((owner) => mailboxesOf(directory, owner));
    const start = yield* mailboxIndexOf(all, cursor);
    const mailboxes = all.slice(start, start + limit);
    const next = all[start + mailboxes.length];
    return {
      mailboxes: mailboxes.map((mailbox) => ({
        account: mailbox.account.name,
        name: mailbox.path,
        role: mailbox.role ?? null,
        total: mailbox.total ?? null,
        unread: mailbox.unread ?? null,
      })),
      count: mailboxes.length,
      accounts: accounts.map(({ id, name, addresses }) => ({ id, name, addresses })),
      next_cursor: next === undefined ? null : mailboxCursorAt(next),
    };
  }),
});
