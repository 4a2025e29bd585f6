/** The rules that go by a message's text, its folder and the user's history. */
import { expect, it } from "vitest";
import type { Library, NewMessage } from "../../src/simulator/Library.ts";
import { GMAIL, newLibrary, WORK } from "../store/Fixtures.ts";
import { startInstance } from "../support/Instance.ts";

const ANN = "Ann Lee <ann@x.example>";
const LONG_AGO = { receivedAt: "2020-01-01" };

/** Each message is a minute newer than the one before. */
const mailroom = (library: Library = newLibrary(), store = true) => {
  let minutesAgo = 600;
  const received = (subject: string, message: NewMessage = {}) => {
    const receivedAt = new Date(Date.now() - 60_000 * minutesAgo--);
    return library.addMessage({ from: ANN, to: WORK.address, text: "Ready?", receivedAt, subject, ...message });
  };
  const sent = (subject: string, message: NewMessage = {}) =>
    received(subject, { from: WORK.address, to: ANN, mailbox: "sent", read: true, ...message });
  const { call } = startInstance(library.folder, { index: false, store });
  const items = async (view: string, more = {}): Promise<Array<any>> =>
    (await call("mail_overview", { view, ...more })).items;
  const listed = async (view: string, more = {}) =>
    (await items(view, more)).map(({ subject }): string => subject).toSorted();
  return { library, received, sent, call, items, listed };
};

it("leaves out robots without bulk headers, until the user has written to the address", async () => {
  const { received, sent, listed } = mailroom();
  for (const name of ["shipment-tracking", "invoice+statements", "service"])
    received(name, { from: `${name}@x.example` });
  received("receipt", { from: "service@x.example", text: "Your payment has been received." });
  received("surname", { from: "j.border@x.example" });
  expect(await listed("needs_reply")).toEqual(["surname"]);
  sent("old", { ...LONG_AGO, account: "Gmail", from: GMAIL.address, to: "SERVICE@x.example" });
  expect(await listed("needs_reply")).toEqual(["service", "surname"]);
});

it("leaves out thanks, but not the question before them, nor thanks with more to say", async () => {
  const { received, sent, listed } = mailroom();
  for (const text of ["Thanks!", "好的，谢谢！", "Thanks, the total is off by 40.", "收到，合同第三条有误。"])
    received(text, { text, inReplyTo: sent("Quote").messageId });
  received("Re: asked", { text: "Thanks!", inReplyTo: received("asked").messageId });
  received("only a file", { text: "" });
  received("not on disk", { text: "Thanks!", storage: "absent" });
  expect(await listed("needs_reply")).toEqual([
    "Thanks, the total is off by 40.",
    "asked",
    "not on disk",
    "only a file",
    "收到，合同第三条有误。",
  ]);
});

it("takes in a copy only when it asks the user by name", async () => {
  const { received, listed } = mailroom();
  const asking = ["Hi Lin,\nThe plan is attached. Does it work?", "Lin, send me the plan.", "What do you think, Lin?"];
  const others = [
    "Bob, did Lin send it?",
    "Linda, is it done?",
    "Hi Lin,\nFYI.\nBob, is it done?",
    "Is Lin's plan in?",
  ];
  for (const text of [...asking, ...others])
    received(text.replaceAll("\n", " "), { text, to: "bob@x.example", cc: WORK.address });
  expect(await listed("needs_reply")).toEqual(asking.map((text) => text.replaceAll("\n", " ")).toSorted());
});

it("waits on a request without a question mark", async () => {
  const { sent, listed } = mailroom();
  const requests = ["Send me the wire details when you get a chance.", "麻烦把营业执照发我一下"];
  for (const text of requests) sent(text, { text });
  sent("a promise", { text: "I'll send you the wire details." });
  expect(await listed("waiting_on")).toEqual(requests);
});

it.each([true, false])("counts what a rule filed, and not what the user put away (store: %s)", async (store) => {
  const { library, received, listed } = mailroom(newLibrary(), store);
  for (const path of ["Clients", "Archive/2026"]) library.addMailbox("Work", path);
  for (const path of ["Clients", "[Gmail]/Important"]) library.addMailbox("Gmail", path);
  const byHand = received("filed by hand", { read: true });
  received("by a rule", { mailbox: "Clients" });
  received("by a rule, and read", { mailbox: "Clients", read: true });
  library.moveMessage(received("by Mail's own rule").id, { mailbox: "Clients" });
  library.moveMessage(byHand.id, { mailbox: "Clients" });
  for (const mailbox of ["archive", "Archive/2026", "junk", "trash"]) received(mailbox, { mailbox });
  const gmail = { account: "Gmail", to: GMAIL.address, mailbox: "[Gmail]/Important" };
  received("by a filter", { ...gmail, labels: ["Clients"] });
  received("archived in Gmail", gmail);
  received("labelled and archived", { ...gmail, mailbox: "Clients", read: true });
  const filed = ["by Mail's own rule", "by a filter", "by a rule", ...(store ? ["by a rule, and read"] : [])];
  expect(await listed("needs_reply")).toEqual(filed);
  expect(await listed("new")).toEqual(filed);
});

it("has mail that a rule files after a token as new, once", async () => {
  const { library, received, call, listed } = mailroom();
  library.addMailbox("Work", "Clients");
  const seen = received("seen");
  const since = (await call("mail_overview", { view: "new" })).next_since;
  library.moveMessage(seen.id, { mailbox: "Clients" });
  received("filed", { mailbox: "Clients" });
  expect(await listed("new", { since })).toEqual(["filed"]);
});

it("gives the summary's slots to people the user writes to", async () => {
  const { received, sent, items } = mailroom();
  sent("old", LONG_AGO);
  received("client");
  for (const name of ["a", "b", "c"]) received(name, { from: `${name}@y.example` });
  expect((await items("summary")).map(({ subject }) => subject)).toEqual(["client", "c", "b", "client", "c", "b"]);
});

it("takes no forward for an answer, whatever language its prefix is in", async () => {
  const { received, sent, items } = mailroom();
  const prefixes = ["Fwd:", "转发：", "RV:", "Enc:", "전달:"];
  for (const prefix of prefixes) {
    const forward = { to: "bob@x.example", inReplyTo: received(prefix).messageId };
    for (const mailbox of ["sent", "drafts"]) sent(`${prefix} plan`, { ...forward, mailbox });
  }
  expect((await items("needs_reply")).map(({ subject, has_draft }) => [subject, has_draft])).toEqual(
    prefixes.toReversed().map((prefix) => [prefix, false]),
  );
});

it("says which threads have a draft", async () => {
  const { received, sent, items } = mailroom();
  sent("Re: drafted", { mailbox: "drafts", inReplyTo: received("drafted").messageId });
  sent("Re: discarded", { mailbox: "trash", draft: true, inReplyTo: received("discarded").messageId });
  sent("Fwd: passed on", { mailbox: "drafts", inReplyTo: received("passed on").messageId });
  expect((await items("needs_reply")).map(({ subject, has_draft }) => [subject, has_draft])).toEqual([
    ["passed on", false],
    ["discarded", false],
    ["drafted", true],
  ]);
});

it("keeps a question open past a robot and past what others add, unless it was put to them too", async () => {
  const { received, listed } = mailroom();
  const byBob = { from: "bob@x.example", to: ANN, cc: WORK.address };
  const followed = (subject: string, first: NewMessage, later: NewMessage) =>
    received(`Re: ${subject}`, { ...later, inReplyTo: received(subject, first).messageId });
  const toBoth = { to: [WORK.address, byBob.from] };
  followed("remark", {}, { ...byBob, text: "The courier comes at 5." });
  followed("thanks", {}, { ...byBob, to: WORK.address, text: "Thanks!" });
  followed("robot", { text: "The deed is attached." }, { from: "noreply@sign.example", text: "Envelope viewed." });
  followed("by name", { ...toBoth, text: "Lin, can you sign?" }, { ...byBob, text: "The courier comes at 5." });
  followed("to both", toBoth, { ...byBob, text: "It went out this morning." });
  followed("withdrawn", {}, { to: byBob.from, cc: WORK.address, text: "Bob has just sent it." });
  expect(await listed("needs_reply")).toEqual(["by name", "remark", "robot", "thanks"]);
});

it("takes neither a postscript for a signature, nor a correspondent's question for a robot's", async () => {
  const { received, sent, listed } = mailroom();
  sent("old", LONG_AGO);
  const footer = "\n\nYou are receiving this email because you are a client.";
  const open = {
    away: "I am out of the office until Monday. Could you approve the invoice?",
    footer: `Can you send the quote?${footer}`,
    go: "👍 Go ahead and order 200 of them",
    list: "Thanks for the call.\n\nNext Steps\n1. Countersign the NDA",
    postscript: "Thanks Lin.\n\nBest,\nAnn\n\nP.S. The total is wrong",
    单独: "报价单今天发我一下。请勿回复全部。",
  };
  for (const [subject, text] of Object.entries(open)) received(subject, { text });
  received("advert", { from: "kim@shop.example", text: `Ready for summer?${footer}` });
  received("thumb", { text: "👍" });
  received("absent", { text: "I am out of the office until 5 January. Is it urgent? Contact Bob." });
  expect(await listed("needs_reply")).toEqual(Object.keys(open));
});

it("goes on waiting after an automatic reply that only its words give away", async () => {
  const { received, sent, items } = mailroom();
  for (const text of ["I am out of the office until 5 January.", "Here it is."])
    received("Re: Contract", { text, inReplyTo: sent(text).messageId });
  const byHand = { text: "I am out of the office until Monday, but here it is.", receivedAt: new Date() };
  received("Re: Contract", { ...byHand, inReplyTo: sent("answered later").messageId });
  expect(await items("waiting_on")).toMatchObject([
    { subject: expect.stringContaining("office"), reason: expect.stringContaining("Only an automatic reply") },
  ]);
});

it("knows that what it filed itself was not filed by a rule", async () => {
  const { library, received, call, items, listed } = mailroom();
  library.addMailbox("Work", "Done");
  received("by a rule", { mailbox: "Done" });
  library.addMailbox("Gmail", "Lists");
  const { messageId } = received("put away");
  const [{ message_id }] = await items("needs_reply");
  await call("mail_archive_thread", { message_id, archive_mailbox: "Done" });
  for (const view of ["needs_reply", "new"]) expect(await listed(view)).toEqual(["by a rule"]);
  received("put away", { messageId, account: "Gmail", mailbox: "Lists" });
  expect(await listed("new", { account: "Gmail" })).toEqual(["put away"]);
});

it("takes no reply from a hidden account for an answer", async () => {
  const { library, received, call, items } = mailroom();
  const { messageId } = received("to both");
  received("to both", { messageId, account: "Gmail", to: GMAIL.address });
  const [{ message_id }] = (await call("mail_search_messages", { query: "*", account: "Gmail" })).results;
  await call("mail_reply_message", { message_id, body: "Yes." });
  expect(await items("needs_reply")).toEqual([]);
  const atWork = startInstance(library.folder, { index: false, accounts: ["Work"] });
  expect((await atWork.call("mail_overview", { view: "needs_reply" })).total).toBe(1);
});
