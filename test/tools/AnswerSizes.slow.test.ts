/** Answers that arrive whole, on a library in which everything is too large. */
import * as Effect from "effect/Effect";
import { describe, expect, it } from "vitest";
import { PartialFailure } from "../../src/domain/Errors.ts";
import { answer } from "../../src/mcp/Answer.ts";
import { errorWithin } from "../../src/mcp/CutToFit.ts";
import { errorResult } from "../../src/mcp/ErrorResult.ts";
import { catalog } from "../../src/tools/Catalog.ts";
import { bytesOf, USUAL_ROOM } from "../../src/tools/support/Room.ts";
import { startOnSample } from "../support/Instance.ts";
import { deliver, withLibrary } from "../support/Mailboxes.ts";
import type { Caller } from "../support/Server.ts";

const MOST = 40_000;
const times = <A>(length: number, make: (n: number) => A) => Array.from({ length }, (_, n) => make(n));
const CONTRACT = times(1500, (n) => `第${n}条 乙方应当按照"附件"的约定交付全部成果。`).join("\n");
const LONG = "关于合同的补充说明".repeat(300);

const HUGE = {
  subject: `Huge ${LONG.repeat(6)}`,
  from: `${LONG} <big@example.com>`,
  to: times(450, (n) => `${"a-long-name-".repeat(4)}${n}@${"department.".repeat(5)}example.com`),
  text: CONTRACT,
  html: `<pre>${CONTRACT}</pre>${times(500, (n) => `<a href="https://example.com/${n}/${"x".repeat(200)}">链接</a>`).join("")}`,
  headers: Object.fromEntries(times(300, (n) => [`X-Hop-${n}`, "relay ".repeat(50)])),
  files: times(990, (n) => ({ name: `合同附件第${n}号.txt`, content: n === 0 ? CONTRACT : "x" })),
};

const longThread = (library: string, length: number) =>
  withLibrary(library, ({ addMessage }) =>
    times(length, (n) =>
      addMessage({
        subject: `Marathon ${LONG}`,
        from: `${LONG.slice(0, 400)} <runner${n}@example.com>`,
        messageId: `lap-${n}@example.com`,
        ...(n > 0 && { inReplyTo: `lap-${n - 1}@example.com` }),
        receivedAt: new Date(Date.now() - (length - n) * 1000),
        text: times(200, (word) => `第${n}圈第${word}步`).join("，"),
      }),
    ),
  );

/** Every page, each of which must fit. */
const pagesOf = async (call: Caller["call"], tool: string, args: object, by: "cursor" | "offset") => {
  const pages = [await call(tool, args)];
  while (pages.at(-1)[`next_${by}`] !== null)
    pages.push(await call(tool, { ...args, [by]: pages.at(-1)[`next_${by}`] }));
  expect(pages.length).toBeGreaterThan(1);
  expect(Math.max(...pages.map(bytesOf))).toBeLessThanOrEqual(MOST);
  return pages;
};

describe("with default arguments", () => {
  it("no tool's result or error passes 40 KB", async () => {
    const { library, runtime, idOf } = startOnSample({ safetyProfile: "full_access" });
    deliver(library, HUGE);
    const message_id = await idOf("from:big@example.com");
    const written = { to: "a@example.com", subject: LONG.slice(0, 900), body: "好", from_account: "Work" };
    const calls: Record<string, object> = {
      mail_search_messages: { query: "*", include_bodies: true },
      mail_get_message: { message_id, include: ["headers", "links", "html"] },
      mail_get_thread: { message_id, include_bodies: true },
      mail_compose_draft: { ...written, cc: HUGE.to },
      mail_send_message: { ...written, from_account: LONG.repeat(9) },
      mail_update_draft: { draft_id: message_id, body: "好" },
      mail_send_draft: { draft_id: message_id },
      mail_reply_message: { message_id, body: "好", draft: true, reply_all: true },
      mail_reply_latest_in_thread: { message_id, body: "好", to: LONG.repeat(9) },
      mail_forward_message: { message_id, to: LONG.repeat(9) },
      mail_mark_message: { message_id, is_read: true },
      mail_move_message: { message_id, target_mailbox: LONG.repeat(9) },
      mail_organize: { action: "delete", query: "from:example" },
      mail_undo: { operation_id: LONG.repeat(9) },
      mail_get_prompt: { name: LONG.repeat(9) },
      search_tools: { query: "mail", mode: "full" },
      get_tool_info: { name: "mail_overview" },
    };
    for (const { name, inputSchema } of catalog) {
      const args = calls[name] ?? (inputSchema().required?.includes("message_id") ? { message_id } : {});
      const given = await runtime.runPromise(
        Effect.flatMap(answer(name, args), Effect.fromResult).pipe(Effect.catch(Effect.succeed)),
      );
      expect(bytesOf(given), name).toBeLessThanOrEqual(MOST);
      expect(given, name).not.toMatchObject({ error_code: "INTERNAL_ERROR" });
    }
  });

  it("pages of Chinese join up beside lists that are cut, and a larger request is honoured", async () => {
    const { library, call, idOf } = startOnSample();
    deliver(library, { ...HUGE, html: undefined });
    const message_id = await idOf("from:big@example.com");
    const pages = await pagesOf(call, "mail_get_message", { message_id }, "offset");
    expect(pages.map(({ body_text }) => body_text).join("")).toBe(CONTRACT);
    expect(pages[0].warnings.join()).toContain(`the last ${990 - pages[0].attachments.length} of 990 attachments`);
    const file = await pagesOf(call, "mail_get_attachment", { message_id, attachment: "2" }, "offset");
    expect(file.map(({ text }) => text).join("")).toBe(CONTRACT);
    const whole = await call("mail_get_message", { message_id, max_chars: 100_000 });
    expect([whole.body_text, whole.attachments.length, whole.to]).toEqual([CONTRACT, 990, HUGE.to]);
  });

  it("one offset pages the text and the HTML", async () => {
    const { library, call, idOf } = startOnSample();
    const html = `<pre>${CONTRACT}</pre>`;
    deliver(library, { subject: "Marked", html });
    const pages = await pagesOf(
      call,
      "mail_get_message",
      { message_id: await idOf("subject:marked"), include: ["html"] },
      "offset",
    );
    expect(pages.map(({ body_text }) => body_text).join("")).toBe(CONTRACT);
    expect(
      pages
        .map((page) => page.html)
        .join("")
        .trim(),
    ).toBe(html);
  });

  it("cursors skip nothing in a search, a view, a thread and the history", async () => {
    const { library, call, idOf } = startOnSample();
    longThread(library, 14);
    const message_id = await idOf("subject:marathon");
    const idsIn = async (tool: string, args: object, list: string) => {
      const items = (await pagesOf(call, tool, args, "cursor")).flatMap((page) => page[list]);
      const ids = items.map((item) => item.message_id ?? item.operation_id);
      expect([ids.length, new Set(ids).size], tool).toEqual([14, 14]);
      return ids;
    };
    await idsIn("mail_search_messages", { query: "subject:marathon" }, "results");
    await idsIn("mail_search_messages", { query: "subject:marathon", limit: 10 }, "results");
    await idsIn("mail_search_messages", { query: "marathon", sort: "relevance" }, "results");
    for (let n = 0; n < 14; n++) deliver(library, { subject: `Sprint ${n} ${LONG}` });
    await idsIn("mail_overview", { view: "new", query: "subject:sprint" }, "items");
    const ids = await idsIn("mail_get_thread", { message_id, include_bodies: true }, "messages");
    for (const id of ids) await call("mail_mark_message", { message_id: id, is_read: true });
    await idsIn("mail_history", {}, "operations");
    expect((await call("mail_get_thread", { message_id, include_bodies: true, limit: 100 })).count).toBe(14);
  });

  it("many mailboxes come in pages, and the nearest are offered", async () => {
    const { library, call, fail } = startOnSample();
    const paths = times(300, (n) => `客户资料与往来邮件存档/${"很长的名字".repeat(6)}${n}`);
    withLibrary(library, ({ addMailbox }) => [...paths, "Zebra"].map((path) => addMailbox("Work", path)));
    const pages = await pagesOf(call, "mail_list_mailboxes", {}, "cursor");
    const { mailboxes } = await call("mail_list_mailboxes", { limit: 5000 });
    expect(pages.flatMap((page) => page.mailboxes)).toEqual(mailboxes);
    expect(mailboxes.map(({ name }: any) => name)).toEqual(expect.arrayContaining(paths));
    const { message, details } = await fail("mail_search_messages", { query: "*", mailbox: "Zebar" });
    expect(message).toContain("100 nearest");
    expect(details.candidates[0]).toBe("Work: Zebra");
  });

  it("a large partial failure keeps its operation and says what is left out", () => {
    const ids = times(200, (n) => `m4k1v0s2c9q7e3b8d${n}`);
    const failed = ids.map((messageId) => ({ messageId, reason: LONG.slice(0, 200) }));
    const error = new PartialFailure({
      message: "Some failed.",
      operationId: "op_1",
      done: ids,
      failed,
      notAttempted: ids,
    });
    const shown = errorWithin(errorResult(error), USUAL_ROOM);
    expect(bytesOf(shown)).toBeLessThanOrEqual(MOST);
    expect(shown).toMatchObject({
      message: expect.stringMatching(/the last \d+ of 200 details.failed/),
      details: { operation_id: "op_1", done: ids, not_attempted: ids },
    });
  });
});
