/** The package as a host uses it. */
import { it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as Context from "effect/Context";
import * as Deferred from "effect/Deferred";
import * as Layer from "effect/Layer";
import * as Logger from "effect/Logger";
import * as Stream from "effect/Stream";
import * as TestClock from "effect/testing/TestClock";
import * as Tracer from "effect/Tracer";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect } from "vitest";
import * as Ai from "../src/ai.ts";
import * as Mail from "../src/index.ts";
import * as Testing from "../src/testing.ts";
import { temporaryFolder } from "./support/Temporary.ts";

const settings = { index: false, safetyProfile: "full_access" } as const;
const HELLO = { to: ["mei@family.example"], subject: "Hello" };

describe("the library", () => {
  it("keeps its exports, and importing them starts nothing and reads no setting", async () => {
    const program = `
      const read = [];
      process.env = new Proxy(process.env, { get: (env, name) => (read.push(name), env[name]) });
      const entries = ["", "/ai", "/testing"].map((entry) => "effect-apple-mail-mcp" + entry);
      const modules = await Promise.all(entries.map((entry) => import(entry)));
      const exports = Object.fromEntries(entries.map((entry, at) => [entry, Object.keys(modules[at])]));
      const running = process.getActiveResourcesInfo().filter((kind) => !/Req/.test(kind));
      console.log(JSON.stringify({ exports, running, read: read.filter((name) => /^(APPLE|HOME)/.test(name)) }));`;
    const { exports, running, read } = JSON.parse(
      execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" }),
    );
    expect({ running, read }).toEqual({ running: [], read: [] });
    await expect(`${JSON.stringify(exports, undefined, 2)}\n`).toMatchFileSnapshot("./exports.snap");
    const exported = Object.values<unknown>(Mail);
    expect(Mail.catalog.filter((tool) => !exported.includes(tool))).toEqual([]);
  });

  it.each(["README.md", "README.zh-CN.md"])("has its example in %s", (page) => {
    const code = readFileSync("docs/examples/search.mjs", "utf8").replace(/^\/\/.*\n/gm, "");
    expect(readFileSync(page, "utf8").replace(/^\/\/.*\n/gm, "")).toContain(code);
  });

  it.live("runs two instances side by side", () =>
    Effect.gen(function* () {
      const open = yield* Layer.build(Testing.sampleLayer({ settings }));
      const closed = yield* Layer.build(
        Testing.sampleLayer({ settings: { index: false, safetyProfile: "safe_readonly", accounts: ["Work"] } }),
      );
      expect((yield* Effect.provide(Mail.mailSendMessage.run(HELLO), open)).sent).toBe(true);
      expect(yield* Effect.flip(Effect.provide(Mail.mailSendMessage.run(HELLO), closed))).toBeInstanceOf(
        Mail.SafetyPolicyBlock,
      );
      expect((yield* Effect.provide(Mail.mailListMailboxes.run({}), closed)).accounts).toHaveLength(1);
      expect([open, closed].map((each) => Testing.deliveries(Context.get(each, Mail.Settings).library).length)).toEqual(
        [1, 0],
      );
    }),
  );

  it.live("obeys a host's policy, and traces with its tracer", () => {
    const spans: Array<string> = [];
    const tracer = Tracer.make({ span: (options) => (spans.push(options.name), new Tracer.NativeSpan(options)) });
    const policy = Layer.succeed(Mail.SafetyPolicy, {
      ...Mail.policyForProfile("full_access", "send"),
      reviewSend: ({ others }) => Effect.fail(new Mail.SafetyPolicyBlock({ message: `Not to ${others[0]?.address}.` })),
    });
    return Effect.gen(function* () {
      expect((yield* Effect.flip(Mail.mailSendMessage.run(HELLO))).message).toBe("Not to mei@family.example.");
      expect(Testing.deliveries((yield* Mail.Settings).library)).toEqual([]);
      expect(spans).toEqual(expect.arrayContaining(["mail_send_message", "ScriptRunner.run"]));
    }).pipe(Effect.provide(Testing.sampleLayer({ settings, policy })), Effect.withTracer(tracer));
  });

  it.effect("keeps the timeout and the duplicate guard around a host's bridge, on the host's Clock", () =>
    Effect.gen(function* () {
      const library = temporaryFolder();
      Testing.createSampleLibrary(library);
      const sending = yield* Deferred.make<void>();
      const bridge = Layer.effect(
        Mail.MailBridge,
        Effect.map(Mail.MailBridge, (inner) => ({
          ...inner,
          send: () => Effect.andThen(Deferred.succeed(sending, undefined), Effect.never),
        })),
      ).pipe(Layer.provide(Testing.simulatedBridge));
      const mail = yield* Layer.build(
        Mail.layer({ settings: { ...settings, library, stateDir: temporaryFolder() }, bridge }),
      );
      const send = Effect.flip(Effect.provide(Mail.mailSendMessage.run(HELLO), mail));
      const first = yield* Effect.forkChild(send);
      yield* Deferred.await(sending);
      yield* TestClock.adjust("120 seconds");
      expect([(yield* Fiber.join(first))._tag, (yield* send)._tag]).toEqual(["SendStatusUnknown", "DuplicateSend"]);
    }),
  );

  it.live("answers a defect as INTERNAL_ERROR", () => {
    const policy = Layer.succeed(Mail.SafetyPolicy, {
      ...Mail.policyForProfile("full_access", "send"),
      admit: () => Effect.die(new Error("Oops")),
    });
    return Mail.answer("mail_send_message", HELLO).pipe(
      Effect.map((result) => expect(result).toMatchObject({ failure: { error_code: "INTERNAL_ERROR" } })),
      Effect.provide([Testing.sampleLayer({ settings, policy }), Logger.layer([])]),
    );
  });

  it.live("is a toolkit that takes loose arguments and returns errors to the model", () =>
    Effect.gen(function* () {
      const toolkit = yield* Ai.MailToolkit;
      const call = (name: string, args: object) => Effect.flatMap(toolkit.handle(name, args), Stream.runCollect);
      expect(Object.keys(toolkit.tools)).toHaveLength(27);
      expect(yield* call("mail_search_messages", { query: "*", limit: "2" })).toMatchObject([
        { isFailure: false, encodedResult: { count: 2 } },
      ]);
      expect(yield* call("mail_get_message", { message_id: "x" })).toMatchObject([
        { isFailure: true, encodedResult: { error_code: "INVALID_MESSAGE_ID" } },
      ]);
    }).pipe(Effect.provide(Layer.provide(Ai.MailToolkitLayer, Testing.sampleLayer({ settings })))),
  );
});
