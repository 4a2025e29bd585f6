import { expect, it } from "vitest";
import { deliver } from "../support/Mailboxes.ts";
import { sampleLibrary, startServer } from "../support/Server.ts";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";

const TEXT = "乙方应当交付全部成果。".repeat(40_000);

it.each([
  { name: "codex-mcp-client", pages: [30_000, 40_000], structured: false },
  { name: "claude-code", pages: [30_000, 40_000], structured: true },
  { name: "claude-ai", pages: [300_000, 333_000], structured: true },
  { name: "another", pages: [1_320_000, Infinity], structured: true },
])("$name gets as much as it takes, and a picture", async ({ name, pages: [least, most], structured }) => {
  const library = sampleLibrary();
  deliver(library, { subject: "Endless", text: TEXT });
  const { call, idOf, client } = await startServer(library, { INDEX: "off" }, name);
  const page = await call("mail_get_message", { message_id: await idOf("subject:endless"), max_chars: 500_000 });
  const bytes = Buffer.byteLength(JSON.stringify(page));
  expect(bytes > least! && bytes < most!, `${bytes} bytes`).toBe(true);
  expect(page.body_text).toBe(TEXT.slice(0, page.next_offset ?? undefined));

  const params = { name: "mail_get_attachment", arguments: { message_id: await idOf("filename:terrace") } };
  const result = await client.request({ method: "tools/call", params }, CallToolResultSchema);
  expect(result.content.map(({ type }) => type)).toEqual(["text", "image"]);
  expect("structuredContent" in result).toBe(structured);
});
