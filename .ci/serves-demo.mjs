// Starts the given command with --demo and has it do the main job, with each kind of file that ships beside the code.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "ci", version: "0" });
await client.connect(new StdioClientTransport({ command, args: [...args, "--demo"] }));

const call = async (name, args = {}) => {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, JSON.stringify(result));
  return result.structuredContent;
};

/** The one hit, which must have come from Mail's files. */
const find = async (query) => {
  const { results, coverage } = await call("mail_search_messages", { query, limit: 1 });
  assert.doesNotMatch(coverage.note ?? "", /through scripts/);
  assert.equal(results.length, 1, query);
  return results[0].message_id;
};

const built = JSON.parse(readFileSync(new URL("../dist/tools.json", import.meta.url), "utf8"));
assert.equal((await client.listTools()).tools.length, built.length);

const lacksFts5 = "WITHOUT_FTS5" in process.env;
const indexStatus = async () => (await call("mail_health")).index;
if (lacksFts5) assert.match(JSON.stringify(await indexStatus()), /"unavailable".*FTS5/);
for (let tries = 0; !lacksFts5 && (await indexStatus()).state !== "ready"; tries++) {
  assert.ok(tries < 100, "The index was not built.");
  await setTimeout(200);
}

assert.ok((await call("mail_overview")).items.length > 0);
const moved = await call("mail_move_message", { message_id: await find("subject:bakery"), target_mailbox: "Archive" });
await find("subject:bakery in:archive");
await call("mail_undo", { operation_id: moved.operation_id });

const message_id = await find(`${lacksFts5 ? "filename:发票" : "body:云服务"} has:attachment to:huaxin`);
assert.match((await call("mail_get_attachment", { message_id })).text, /价税合计/);
assert.equal((await call("mail_reply_message", { message_id, body: "收到" })).sent, true);
await client.close();
console.log(`${[command, ...args].join(" ")} serves the demo`);
