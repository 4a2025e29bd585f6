/** What every Filer promises, whichever way it reaches the mail. */
import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import type { Change, Outcome, Relocation } from "../../../src/domain/Changes.ts";
import type { Mailbox, MessageRef, MessageState } from "../../../src/domain/Mail.ts";
import { type Gate, openGate } from "../../../src/operations/Gate.ts";
import type { startInstance } from "../../support/Instance.ts";
import { HOSTILE } from "./mail/World.ts";

/** The mailboxes that every rig has: `home` is where mail starts, and `folder` is nested and has a Chinese name. */
export type Place = "home" | "folder" | "trash";

export const FOLDER = "Clients/发票";

export interface NewMail {
  readonly subject: string;
  readonly place?: Place;
  readonly read?: boolean;
}

export interface Rig {
  readonly instance: ReturnType<typeof startInstance>;
  readonly box: (place: Place) => Promise<Mailbox>;
  readonly add: (mail: NewMail) => Promise<MessageRef>;
  /** The truth, once everything has settled: each place that holds mail of this subject, once for each copy. */
  readonly placesOf: (subject: string) => Promise<ReadonlyArray<Place>>;
  readonly stateOf: (subject: string) => Promise<MessageState>;
  /** Has every later change accepted and not made. A real server cannot be made to. */
  readonly ignoreChanges?: () => void;
}

export const BUDGET = 45_000;
export const READ = { _tag: "Mark", isRead: true } as const;
export const DELETE = { _tag: "Delete" } as const;

export const tags = (outcomes: ReadonlyArray<Outcome>) =>
  outcomes.map((outcome) => (outcome._tag === "Failed" ? outcome.error._tag : outcome._tag));

export const nowOf = (outcome: Outcome | undefined) => (outcome as Extract<Outcome, { _tag: "Done" }>).now!;

export const filerContract = (setUp: () => Promise<Rig>, { canIgnore = true } = {}) => {
  const start = async () => {
    const rig = await setUp();
    const run = <A>(use: (filer: Gate) => Effect.Effect<A, unknown, any>) =>
      rig.instance.runtime.runPromise(Effect.flatMap(openGate("move"), use));
    return {
      ...rig,
      toFolder: { _tag: "Move", target: await rig.box("folder") } as const,
      change: (change: Change, messages: ReadonlyArray<MessageRef>, budget = BUDGET) =>
        run((filer) => filer.change(change, messages, budget)),
      recall: (change: Relocation, messages: ReadonlyArray<MessageRef>) => {
        const moves = messages.map((message) => ({ message, state: "unconfirmed" }) as const);
        return run((filer) => filer.recall(change, moves, { claimed: new Set(), isPatient: true }));
      },
    };
  };

  it("marks and flags, and tells the state before", async () => {
    const { add, change, stateOf } = await start();
    const [one, read] = [await add({ subject: "One" }), await add({ subject: "Read", read: true })];
    expect(await change(READ, [one, read])).toMatchObject([
      { _tag: "Done", message: one, before: { isRead: false, isFlagged: false }, now: { number: one.number } },
      { _tag: "Done", message: read, before: { isRead: true } },
    ]);
    expect(tags(await change({ _tag: "Flag", isFlagged: true, color: "green" }, [one, read]))).toEqual([
      "Done",
      "Done",
    ]);
    expect(await change({ _tag: "Flag", isFlagged: false, color: undefined }, [read])).toMatchObject([
      { _tag: "Done", before: { isFlagged: true, flagColor: "green" } },
    ]);
    expect([await stateOf("One"), await stateOf("Read")]).toEqual([
      { isRead: true, isFlagged: true, flagColor: "green" },
      { isRead: true, isFlagged: false, flagColor: undefined },
    ]);
  });

  it("moves each named message once, recalls that, and moves it back from where it says that it is", async () => {
    const { add, box, change, placesOf, recall, toFolder } = await start();
    const [odd, twice, stays] = [
      await add({ subject: HOSTILE }),
      await add({ subject: "Twice" }),
      await add({ subject: "Stays" }),
    ];
    expect(tags(await change(toFolder, [odd], 0))).toEqual(["NotAttempted"]);
    const outcomes = await change(toFolder, [odd, twice, twice]);
    expect(tags(outcomes)).toEqual(["Done", "Done", "Done"]);
    expect(await recall(toFolder, [odd, stays])).toMatchObject([
      { _tag: "Done", now: { number: nowOf(outcomes[0]).number, mailbox: { path: FOLDER } } },
      { _tag: "Unseen" },
    ]);
    expect(tags(await change(toFolder, [odd]))).toEqual(["MessageNotFound"]);
    expect(tags(await change({ _tag: "Move", target: await box("home") }, [nowOf(outcomes[1])]))).toEqual(["Done"]);
    expect([await placesOf(HOSTILE), await placesOf("Twice"), await placesOf("Stays")]).toEqual([
      ["folder"],
      ["home"],
      ["home"],
    ]);
  });

  it("deletes into Trash, and refuses what would be erased", async () => {
    const { add, change, placesOf } = await start();
    const [named, trashed] = [await add({ subject: "Named" }), await add({ subject: "Trashed", place: "trash" })];
    await add({ subject: "Stays" });
    expect(await change(DELETE, [trashed, named])).toMatchObject([
      { error: { _tag: "InvalidInput" } },
      { _tag: "Done", now: { mailbox: { role: "trash" } } },
    ]);
    expect([await placesOf("Named"), await placesOf("Trashed"), await placesOf("Stays")]).toEqual([
      ["trash"],
      ["trash"],
      ["home"],
    ]);
  });

  it("touches nothing that is not the named message in the named mailbox", async () => {
    const { add, box, change, placesOf, stateOf, toFolder } = await start();
    const [real, filed] = [await add({ subject: "Real" }), await add({ subject: "Filed", place: "folder" })];
    const wrong = [
      { ...real, headerId: "other@example.com" },
      { ...real, subject: "Another", receivedAt: real.receivedAt + 2 },
      { ...real, sender: { name: "", address: "thief@evil.example" } },
      { ...filed, mailbox: await box("home") },
    ];
    for (const message of wrong) expect(tags(await change(READ, [message]))).toEqual(["MessageNotFound"]);
    for (const one of [toFolder, DELETE]) {
      for (const message of wrong) expect(tags(await change(one, [message]))).toEqual(["MessageNotFound"]);
    }
    expect([await placesOf("Real"), await placesOf("Filed")]).toEqual([["home"], ["folder"]]);
    expect([(await stateOf("Real")).isRead, (await stateOf("Filed")).isRead]).toEqual([false, false]);
  });

  it.skipIf(!canIgnore)("does not believe a change that was accepted and not made", async () => {
    const { add, change, ignoreChanges, placesOf, toFolder } = await start();
    const message = await add({ subject: "Stays" });
    ignoreChanges!();
    for (const one of [toFolder, DELETE, READ]) {
      expect(await change(one, [message])).toMatchObject([
        { error: { _tag: "ChangeNotConfirmed", nowIn: [message.mailbox.path], labelAdded: false } },
      ]);
    }
    expect(await placesOf("Stays")).toEqual(["home"]);
  });
};
