import * as Effect from "effect/Effect";
import * as Logger from "effect/Logger";
import { describe, expect, it } from "vitest";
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

const trip = async (switches: Switches, maySend: boolean, accounts?: ReadonlyArray<string>) => {
  const mail = office(switches);
  const services = servicesLayer(settingsFor(mail.folder, accounts && { accounts }), InProcessMail.layer);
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

it("runs on Gmail", async () => {
  const { failures } = await trip({}, true, ["Gmail"]);
  expect(failures).toEqual([]);
});
