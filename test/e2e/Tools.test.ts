import { ResourceListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { realpathSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { runs } from "../../src/simulator/Records.ts";
import { setSwitches } from "../../src/simulator/Switches.ts";
import { sampleLibrary, startServer } from "../support/Server.ts";
import { JOBS } from "./Jobs.ts";
import { throughTheCommand } from "./Macs.ts";

describe("through the built command", () => {
  it("sends and drafts", () => throughTheCommand(JOBS.write));

  it("reads from the store without a script, and runs none for a blocked call", async () => {
    const library = sampleLibrary({ switches: { running: false } });
    const { call, fail, idOf } = await startServer(library, { SAFETY_PROFILE: "safe_readonly" });
    const message_id = await idOf("bakery");
    await call("mail_list_mailboxes");
    await call("mail_get_thread", { message_id, include_bodies: true });
    await call("mail_organize", { action: "delete", query: "from:designweekly" });
    const blocked = {
      mail_compose_draft: { to: "a@example.com" },
      mail_reply_message: { message_id, body: "x" },
      mail_reply_latest_in_thread: { message_id, body: "x" },
      mail_forward_message: { message_id, to: "a@example.com" },
      mail_mark_message: { message_id, is_read: true },
      mail_move_message: { message_id, target_mailbox: "archive" },
      mail_delete_message: { message_id },
      mail_archive_thread: { message_id },
      mail_organize: { action: "flag", message_ids: [message_id] },
      mail_undo: { operation_id: "op_0" },
      mail_get_attachment: { message_id, attachment: "1", save: true },
      mail_send_message: { to: "a@example.com", subject: "x" },
    };
    for (const [tool, args] of Object.entries(blocked)) {
      const least = tool === "mail_send_message" ? "full_access" : "safe_manage";
      expect(await fail(tool, args)).toMatchObject({
        ok: false,
        error_code: "SAFETY_POLICY_BLOCK",
        message: expect.stringMatching(/^SAFETY_POLICY_BLOCK/),
        suggestion: expect.stringContaining(`APPLE_MAIL_MCP_SAFETY_PROFILE to ${least}`),
      });
    }
    expect(runs(library)).toEqual([]);
  });

  it("reports a denied permission, guides to it, and sees the grant without a restart", async () => {
    const library = sampleLibrary({ switches: { automation: "denied" } });
    const { call, fail, idOf, client } = await startServer(library, { SCRIPT_TIMEOUT_SECONDS: "2" });
    expect(await call("mail_health")).toMatchObject({
      ok: true,
      demo: false,
      safety_profile: "safe_manage",
      script_timeout_seconds: 120,
      warnings: [expect.stringContaining("APPLE_MAIL_MCP_SCRIPT_TIMEOUT_SECONDS")],
      store: { state: "ready" },
      automation: { state: "denied" },
    });
    const mark = { message_id: await idOf("bakery"), is_read: true };
    expect(await fail("mail_mark_message", mark)).toMatchObject({
      error_code: "PERMISSION_DENIED",
      details: { permission: "automation" },
    });
    const { steps } = await call("mail_permission_guide");
    expect(steps.find((step: string) => step.startsWith("Full Disk Access"))).toContain(realpathSync(process.execPath));

    const changed = vi.fn<() => void>();
    client.setNotificationHandler(ResourceListChangedNotificationSchema, changed);
    setSwitches(library, {});
    expect((await call("mail_recheck_permissions")).automation.state).toBe("granted");
    expect(changed).toHaveBeenCalledOnce();
    await call("mail_mark_message", mark);
  });

  it("serves prompts, resources, discovery and pictures", async () => {
    const { call, fail, idOf, client } = await startServer(sampleLibrary());
    const names = ["mail_inbox_triage", "mail_draft_reply"];
    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(names);
    expect(await call("mail_list_prompts")).toMatchObject({ count: 2, prompts: names.map((name) => ({ name })) });
    for (const name of names) {
      expect((await call("mail_get_prompt", { name })).messages).toEqual((await client.getPrompt({ name })).messages);
    }
    const prompt = await call("mail_get_prompt", { name: names[0], arguments_json: { topic: "发票" } });
    expect(prompt.messages[0].content.text).toContain('topic: "发票"');
    expect((await fail("mail_get_prompt", { name: names[0], arguments_json: "[1]" })).error_code).toBe("INVALID_INPUT");

    const resource = async (uri: string) => JSON.parse(((await client.readResource({ uri })).contents[0] as any).text);
    const message_id = await idOf("birthday");
    expect(await resource("mail://mailboxes")).toEqual(await call("mail_list_mailboxes"));
    expect((await resource(`mail://message/${message_id}`)).body_text).toContain("terrace");
    await expect(resource("mail://message/nothing")).rejects.toThrow("INVALID_MESSAGE_ID");

    expect((await call("search_tools", { query: "撤销" })).results[0].name).toBe("mail_undo");
    expect((await call("get_tool_info", { name: "mail_undo" })).input_schema.required).toEqual(["operation_id"]);
    expect((await fail("get_tool_info", { name: "mail_serch" })).details.candidates[0]).toBe("mail_search_messages");

    const { content, structuredContent } = await client.callTool({
      name: "mail_get_attachment",
      arguments: { message_id },
    });
    expect(content).toMatchObject([{ type: "text" }, { type: "image", mimeType: "image/png" }]);
    expect(structuredContent).not.toHaveProperty("picture");
  });
});
