import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { describe, expect, it } from "vitest";
import { catalog, searchTools } from "../../src/tools/Catalog.ts";
import { toolsPage } from "./ToolsPage.ts";

describe("the catalog", () => {
  it("fits the names, descriptions and input schemas of 27 tools in 27,000 characters", () => {
    expect(new Set(catalog.map(({ name }) => name)).size).toBe(27);
    const listed = catalog.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema: inputSchema(),
    }));
    expect(JSON.stringify(listed).length).toBeLessThanOrEqual(27_000);
  });

  it("is what docs/tools.md says; `npx vitest run Catalog -u` rewrites the page", async () => {
    await expect(toolsPage(catalog)).toMatchFileSnapshot("../../docs/tools.md");
  });

  it.each(catalog)("describes $name", (tool) => {
    expect(tool.description).toMatch(/\bUse\b/);
    expect(tool.description.length).toBeLessThan(500);
    expect(tool.keywords.join()).toMatch(/\p{sc=Han}/u);
    expect(tool.annotations.title).toMatch(/\S/);
    expect(JSON.stringify([tool.inputSchema(), tool.outputSchema()])).not.toMatch(/\$ref|draft-07/);
    expect(JSON.stringify(tool.outputSchema())).not.toContain('"additionalProperties":false');
    expect(tool.examples).not.toEqual([]);
    for (const example of tool.examples)
      Schema.decodeUnknownSync(tool.input as any)(example, { onExcessProperty: "error" });
  });

  it.each([
    ["find an email about the budget", "mail_search_messages"],
    ["搜索邮件", "mail_search_messages"],
    ["read this message", "mail_get_message"],
    ["catch me up on the conversation", "mail_get_thread"],
    ["what does the invoice pdf say", "mail_get_attachment"],
    ["查看附件", "mail_get_attachment"],
    ["send an email", "mail_send_message"],
    ["给王伟发邮件", "mail_send_message"],
    ["reply", "mail_reply_message"],
    ["回复这封邮件", "mail_reply_message"],
    ["转发", "mail_forward_message"],
    ["send the draft", "mail_send_draft"],
    ["add a cc to the draft", "mail_update_draft"],
    ["write a draft", "mail_compose_draft"],
    ["deleting a message", "mail_delete_message"],
    ["删除邮件", "mail_delete_message"],
    ["archive a conversation", "mail_archive_thread"],
    ["mark as read", "mail_mark_message"],
    ["批量清理", "mail_organize"],
    ["what needs my reply", "mail_overview"],
    ["check for new mail", "mail_overview"],
    ["any new email?", "mail_overview"],
    ["export a message as eml", "mail_get_message"],
    ["list folders", "mail_list_mailboxes"],
    ["permission denied", "mail_permission_guide"],
    ["undo", "mail_undo"],
  ])("finds the tool for %j", (query, name) => {
    expect(Effect.runSync(searchTools.run({ query })).results[0]?.name).toBe(name);
  });
});
