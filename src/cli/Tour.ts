/** The `demo` command: a real MCP client does the main job on the sample mailbox, and each call is printed. */
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import * as Schema from "effect/Schema";
import { connectToDemo } from "../mcp/DemoClient.ts";

const Found = Schema.Struct({
  message_id: Schema.String,
  subject: Schema.String,
  sender: Schema.String,
  matched_file: Schema.optionalKey(Schema.String),
});
const Results = Schema.Struct({ results: Schema.NonEmptyArray(Found) });
const Written = Schema.Struct({
  status: Schema.String,
  draft_id: Schema.NullOr(Schema.String),
  to: Schema.Array(Schema.String),
  cc: Schema.Array(Schema.String),
});

const tellWritten = ({ status, to, cc }: typeof Written.Type) =>
  `${status}, to ${to.join(", ")}${cc.length > 0 ? `, cc ${cc.join(", ")}` : ""}`;

/** These words are only in an attached contract. */
const CLAUSE = "验收后支付余款";

export const tour = Effect.gen(function* () {
  const call = yield* connectToDemo;
  const show = Effect.fnUntraced(function* <A>(
    tool: string,
    args: Record<string, unknown>,
    result: Schema.Codec<A>,
    tell: (result: A) => string,
  ) {
    yield* Console.log(`\n> ${tool} ${JSON.stringify(args)}`);
    const value = yield* Schema.decodeUnknownEffect(result)(yield* call(tool, args));
    yield* Console.log(tell(value).replace(/^/gm, "  "));
    return value;
  });
  const search = (args: Record<string, unknown>) =>
    Effect.map(
      show("mail_search_messages", args, Results, ({ results }) =>
        results
          .map(({ subject, sender, matched_file: file }) => `${subject} — ${sender}${file ? `, in ${file}` : ""}`)
          .join("\n"),
      ),
      ({ results }) => results[0].message_id,
    );
  const heading = (text: string) => Console.log(`\n# ${text}`);

  yield* Console.log("A sample mailbox, with a simulator in place of Mail. Nothing leaves this computer.");
  yield* heading("Find mail that is only half remembered");
  yield* search({ query: "plane ticket booking portugal", sort: "relevance", limit: 1 });

  // A new server reads attachments into its index in the background.
  yield* call("mail_search_messages", { query: CLAUSE }).pipe(
    Effect.flatMap(Schema.decodeUnknownEffect(Results)),
    Effect.retry({ schedule: Schedule.spaced("200 millis"), times: 150 }),
  );
  yield* heading("Find a clause inside an attachment, and read it");
  const message_id = yield* search({ query: CLAUSE });
  yield* show("mail_get_attachment", { message_id }, Schema.Struct({ text: Schema.String }), ({ text }) => text);

  yield* heading("Draft a reply, reword it, add a cc and send it");
  const draft = { message_id, body: "可以。", draft: true };
  const { draft_id } = yield* show("mail_reply_latest_in_thread", draft, Written, tellWritten);
  const reworded = { body: "可以，盖章后周五之前寄出。", cc: ["zhangmin@huaxin.example"] };
  yield* show("mail_update_draft", { draft_id, ...reworded }, Written, tellWritten);
  yield* show("mail_send_draft", { draft_id }, Written, tellWritten);

  yield* heading("Never send it twice");
  yield* show(
    "mail_reply_latest_in_thread",
    { message_id, ...reworded },
    Schema.Struct({ error_code: Schema.Literal("DUPLICATE_SEND"), message: Schema.String }),
    ({ message }) => message,
  );
}).pipe(Effect.scoped);
