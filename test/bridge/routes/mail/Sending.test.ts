import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as TestClock from "effect/testing/TestClock";
import { restartMail } from "../../../../src/simulator/Osascript.ts";
import { BOB, fresh, person, reply } from "./Compositions.ts";
import { HOSTILE, world } from "./World.ts";

describe("sending", () => {
  it.effect("refuses a message that is no longer the checked one", () =>
    Effect.gen(function* () {
      const mail = yield* world();
      const prepared = yield* mail.prepare(fresh());
      const others = {
        sender: { from: person("lin@work.example") },
        recipients: { to: [], bcc: [BOB] },
        subject: { subject: "Other" },
      };
      for (const [field, other] of Object.entries(others)) {
        expect(yield* Effect.flip(mail.send({ ...prepared, ...other }))).toMatchObject({
          _tag: "ComposeMismatch",
          field,
        });
      }
      restartMail(mail.folder);
      expect(yield* Effect.flip(mail.send(prepared))).toMatchObject({ _tag: "MailUnavailable" });
      const untitled = yield* mail.prepare(fresh({ subject: " " }));
      expect(untitled.handle).toBe(prepared.handle);
      for (const message of [prepared, untitled])
        expect(yield* Effect.flip(mail.send(message))).toMatchObject({ field: "subject" });
      yield* mail.discard(prepared);
      expect([mail.count("send"), mail.open().length]).toEqual([0, 1]);
    }),
  );

  it.effect.each([
    [{ error: -1712, after: true }, 1],
    [{ error: -10000 }, 0],
    ["die-after", 1],
    ["garbage", 1],
    ["ignore", 0],
    ["hang-after", 1],
  ] as const)("is unknown, and tried once, after %j", ([kind, delivered]) =>
    Effect.gen(function* () {
      const mail = yield* world({ faults: [{ on: "send", kind }] });
      const sending = yield* Effect.forkChild(Effect.flip(mail.send(yield* mail.prepare(fresh()))));
      yield* TestClock.adjust("121 seconds");
      const error = yield* Fiber.join(sending);
      expect([error._tag, mail.count("send"), mail.deliveries().length]).toEqual(["SendStatusUnknown", 1, delivered]);
      expect(error.message).not.toMatch(/nothing was sent/i);
    }),
  );

  it.effect("tells an error before the send from one after it", () =>
    Effect.gen(function* () {
      const mail = yield* world();
      yield* mail.prepareAndSend(fresh());
      const sendAt = mail
        .runs()
        .at(-1)!
        .events.findIndex((event) => event.startsWith("send"));
      const prepared = yield* mail.prepare(fresh());
      mail.switchTo({ faults: [{ on: "any", skip: sendAt - 1, kind: { error: -1712 } }] });
      expect(yield* Effect.flip(mail.send(prepared))).toMatchObject({ _tag: "ScriptTimeout", mayHaveChanged: false });
      mail.switchTo({ faults: [{ on: "any", skip: sendAt + 1, kind: { error: -609 } }] });
      expect(yield* mail.send(prepared)).toMatchObject({
        status: "queued",
        notes: [expect.stringContaining("could not be read")],
      });
      expect(mail.deliveries()).toHaveLength(2);
    }),
  );

  it.effect("reports what waits in the Outbox, without launching Mail to look", () =>
    Effect.gen(function* () {
      const mail = yield* world({ offline: true });
      expect(yield* mail.outbox).toEqual([]);
      expect((yield* mail.prepareAndSend(fresh({ subject: HOSTILE }))).sent.status).toBe("queued");
      expect(yield* mail.outbox).toMatchObject([
        { subject: HOSTILE, from: person("me@home.example", "Mei Lin"), to: [BOB] },
      ]);
      mail.switchTo({ running: false });
      expect([yield* mail.outbox, mail.runs().at(-1)!.events, mail.deliveries()]).toEqual([undefined, [], []]);
    }),
  );

  it.live("answers through a real process", () =>
    Effect.gen(function* () {
      const mail = yield* world({}, { throughProcess: true });
      const { delivery } = yield* mail.prepareAndSend(
        reply(yield* mail.add({ messageId: "-x@example.com" }), { body: HOSTILE }),
      );
      expect([delivery.inReplyTo, delivery.body]).toEqual(["-x@example.com", expect.stringContaining(HOSTILE)]);
    }),
  );
});
