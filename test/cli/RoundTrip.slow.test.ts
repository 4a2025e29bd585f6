import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Logger from "effect/Logger";
import { describe, expect, it } from "vitest";
import { Osascript } from "../../src/automation/Osascript.ts";
import { roundTrip } from "../../src/cli/doctor/RoundTrip.ts";
import { servicesLayer } from "../../src/Services.ts";
import { settleMail } from "../../src/simulator/Osascript.ts";
import type { Switches } from "../../src/simulator/Switches.ts";
import { ME, office } from "../operations/Office.ts";
import { settingsFor } from "../operations/World.ts";
import * as InProcessMail from "../support/InProcessMail.ts";

const USUAL = {
  pushBindsOther: false,
  draftRenumbering: false,
  draftRemovedBy: "delete",
  replyBodyIgnored: false,
  attachmentWipesReply: false,
  untouchedForward: "full",
  discardedDraftReturns: false,
  sourceLingers: false,
  draftStaysAfterSend: false,
  autosaveAfterSend: "not observed",
  gmailMove: "not observed",
};

const trip = async (switches: Switches, maySend: boolean, account?: string, arrives = true) => {
  const mail = office(switches);
  // The simulator has no server, so mail to the user's own address is put into the inbox here.
  let arrived = 0;
  const deliver = Effect.sync(() => {
    for (const { raw } of arrives ? mail.delivered().slice(arrived) : []) {
      mail.library.addMessage({ account: account ?? "Work", raw });
      arrived++;
    }
  });
  const delivering = Layer.effect(
    Osascript,
    Effect.map(Osascript, ({ run }) => ({
      run: (...args: Parameters<typeof run>) => Effect.tap(run(...args), () => deliver),
    })),
  ).pipe(Layer.provide(InProcessMail.layer));
  const services = servicesLayer(
    settingsFor(mail.folder, account === undefined ? {} : { accounts: [account] }),
    delivering,
  );
  const checks = await Effect.runPromise(Effect.provide(roundTrip(maySend), [services, Logger.layer([])]));
  settleMail(mail.folder);
  return {
    mail,
    failures: checks.filter(({ status }) => status === "failed"),
    details: Object.fromEntries(checks.map(({ name, detail }) => [name, detail])),
  };
};

const asReported = (values: object) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));

describe.each([false, true])("the round trip, with late changes %s,", (lateChanges) => {
  it.each<[Switches, object?]>([
    [{}],
    [{ pushBindsOther: true }],
    [{ draftRenumbering: true }, { discardedDraftReturns: lateChanges ? "not observed" : false }],
    [{ draftRenumbering: "sync" }],
    [{ draftRenumbering: "both" }, { discardedDraftReturns: lateChanges ? "not observed" : false }],
    [{ draftRemovedBy: "mailbox" }],
    [{ draftRemovedBy: "close" }],
    [{ replyBodyIgnored: "paragraph-works" }, { attachmentWipesReply: "not observed" }],
    [{ replyBodyIgnored: "replaced-later" }],
    [{ attachmentWipesReply: true }],
    [{ untouchedForward: "empty" }],
    [{ discardedDraftReturns: true }],
    [{ sourceLingers: true }],
    [{ draftStaysAfterSend: true }],
    [{ autosaveAfterSend: true }, { autosaveAfterSend: "not observed" }],
    [{ autosaveAfterSend: "despite-close" }],
  ])("reports %j, sends only to the user and leaves nothing but Trash", async (switches, hidden = {}) => {
    const { mail, failures, details } = await trip({ ...switches, lateChanges }, true);
    expect(failures).toEqual([]);
    expect(details).toMatchObject(asReported({ ...USUAL, ...switches, ...hidden }));
    expect(mail.delivered().map(({ to, cc, bcc }) => [...to, ...cc, ...bcc])).toEqual([[ME], [ME]]);
    expect(["INBOX", "Drafts", "Sent", "Archive"].flatMap((mailbox) => mail.subjectsIn(mailbox))).toEqual([]);
  });
});

it("fails on a Mac where no text stays in a reply, and says so", async () => {
  const { mail, failures, details } = await trip({ replyBodyIgnored: true }, false);
  expect([failures.map(({ name }) => name), details["replyBodyIgnored"]]).toEqual([["Reply"], "true"]);
  expect([mail.delivered(), details["draftStaysAfterSend"]]).toEqual([[], "not observed"]);
});

it.each(["label", "move", "bounce"] as const)("reports gmailMove %s", async (gmailMove) => {
  const { failures, details } = await trip({ gmailMove, lateChanges: true }, true, "Gmail");
  expect([failures, details["gmailMove"]]).toEqual([[], gmailMove]);
});

it("uses the copy in Sent when nothing arrives", async () => {
  const { failures, details } = await trip({}, true, "Work", false);
  expect([failures, details["Receive it"]]).toEqual([[], expect.stringContaining("Sent")]);
});
