import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as TestClock from "effect/testing/TestClock";
import type { Worker } from "node:worker_threads";
import { readDocument } from "../../src/mime/Document.ts";
import { zip } from "./documents/Packages.ts";
import { sample } from "./documents/Reading.ts";
import { base64Part, bytesOf, multipart, part } from "./Mail.ts";

const open = (name: string, content: string | Uint8Array, more: { mimeType?: string; charset?: string } = {}) =>
  readDocument({ name, mimeType: "application/octet-stream", bytes: bytesOf(content), ...more });

const reads = (title: string, document: ReturnType<typeof open>, text: unknown, ...warnings: Array<string>) =>
  it.live(title, () =>
    Effect.map(document, (result) =>
      expect(result).toEqual({ _tag: "Text", text, warnings: warnings.map((cause) => expect.stringContaining(cause)) }),
    ),
  );

const refuses = (title: string, document: ReturnType<typeof open>, cause: string) =>
  it.live(title, () =>
    Effect.map(document, (result) =>
      expect(result).toEqual({ _tag: "Unreadable", reason: expect.stringContaining(cause) }),
    ),
  );

describe("text", () => {
  const gbk = Buffer.from("b7a2c6b12c31", "hex");
  reads(
    "in its declared character set",
    open("a.csv", gbk, { charset: "GBK", mimeType: "application/vnd.ms-excel" }),
    "发票,1",
  );
  reads(
    "by its byte order mark",
    open("a.csv", Buffer.from("\ufeff发票,1\r\n\r\n2", "utf16le"), { charset: "us-ascii" }),
    "发票,1\n\n2",
  );
  reads("that does not decode", open("a.csv", gbk), expect.stringMatching(/,1$/), "declares no character set");
  reads("HTML", open("a.htm", "<li>Shown<p hidden>Not</p>"), "- Shown", "Hidden text");
  reads(
    "ics",
    open(
      "a.ics",
      "BEGIN:VEVENT\nSUMMARY:Fair\nDTSTART;VALUE=DATE:20260227\nDTEND;VALUE=DATE:20260301\nDESCRIPTION:a\\nb\nEND:VEVENT",
    ),
    "Event: Fair\nStarts: 2026-02-27 (all day)\nEnds: 2026-02-28 (all day)\nNotes: a\nb",
  );
  const eml = bytesOf(
    "Subject: Offer\r\n",
    multipart("mixed", [part("text/plain", "Inner"), base64Part("image/png; name=a.png", "x")]),
  );
  reads("eml", open("a.eml", eml), "Subject: Offer\nAttachments: a.png\n\nInner");
});

describe("other files", () => {
  const jpeg = (size: number) => Buffer.alloc(size, "ffd8ff", "hex");
  it.effect("a picture has the type of its content", () =>
    Effect.map(open("a.png", jpeg(9), { mimeType: "image/png" }), (result) =>
      expect(result).toEqual({ _tag: "Picture", mimeType: "image/jpeg" }),
    ),
  );
  refuses("a large picture that is damaged", open("a.jpg", jpeg(2 ** 20)), "seems damaged");
  refuses("a HEIC picture", open("a.heic", "\0\0\0\x18ftypheic"), "open it in Mail");
  refuses("an unknown format", open("a.heic", "x"), "Only PDF");
});

describe("the worker", () => {
  reads(
    "reads a PDF",
    open("a", sample("contract.pdf")),
    expect.stringContaining("Fee ~~900~~750"),
    "ticks",
    "symbols",
  );

  const started = Effect.gen(function* () {
    const created = new Promise<Worker>((resolve) => process.once("worker", resolve));
    const fiber = yield* Effect.forkChild(open("a.docx", zip({ "word/document.xml": "<a>".repeat(1_000_000) })));
    return { fiber, worker: yield* Effect.promise(() => created) };
  });

  it.effect("is stopped at the time limit", () =>
    Effect.gen(function* () {
      const { fiber, worker } = yield* started;
      yield* TestClock.adjust("30 seconds");
      expect(yield* Fiber.join(fiber)).toEqual({ _tag: "Unreadable", reason: expect.stringContaining("30 seconds") });
      expect(worker.threadId).toBe(-1);
    }),
  );

  it.effect("is stopped on interruption", () =>
    Effect.gen(function* () {
      const { fiber, worker } = yield* started;
      expect(worker.threadId).toBeGreaterThan(0);
      yield* Fiber.interrupt(fiber);
      expect(worker.threadId).toBe(-1);
    }),
  );
});
