import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { letTimePass, settleMail } from "../../src/simulator/Osascript.ts";
import { deliveries } from "../../src/simulator/Records.ts";
import { simulate } from "./Harness.ts";

const DISCARD = `out.close({ saving: "no" })`;

describe("a message that was sent", () => {
  it.each([
    [true, false, "", 1],
    [true, false, DISCARD, 0],
    [true, false, `M.draftsMailbox.messages.id(); ${DISCARD}`, 1],
    [true, true, "", 0],
    ["despite-close", false, DISCARD, 1],
    [false, false, "", 0],
  ] as const)(
    "with autosaveAfterSend %s, visible %s and then `%s` leaves %i in Drafts",
    (autosaveAfterSend, visible, next, left) => {
      const script = `const out = compose({ visible: ${visible} }); out.send(); ${next};
      const after = (seconds) => { delay(seconds); return M.draftsMailbox.messages.length; };
      return [after(5), after(2)];`;
      expect(simulate({ autosaveAfterSend }).run(script)).toEqual([0, left]);
    },
  );
});

describe("a compose", () => {
  it("that is pushed can stand for another open one, while its id still leads to it", () => {
    const { run } = simulate({ pushBindsOther: true });
    expect(
      run(`const theirs = compose({ subject: "Theirs" }), ours = compose({ subject: "Ours" });
        return [ours.subject(), theirs.toRecipients.length, M.outgoingMessages.byId(2).subject()];`),
    ).toEqual(["Theirs", 2, "Ours"]);
  });

  it.each([
    [false, 1],
    [true, 0],
  ])("that began with visible %s leaves %i in Drafts 15 s after it is shown and closed", (visible, left) => {
    const script = `const out = compose({ visible: ${visible} }); out.visible = true; ${DISCARD};
      delay(14); const early = M.draftsMailbox.messages.length; delay(1); return [early, M.draftsMailbox.messages.length];`;
    expect(simulate({ discardedDraftReturns: true }).run(script)).toEqual([0, left]);
  });

  it("has a space for a CR in its subject", () => {
    expect(simulate().run(`return compose({ subject: "a\\rb" }).subject()`)).toBe("a b");
  });

  it("holds a pushed file above the text, and one made after the last paragraph below it", () => {
    const { folder, run } = simulate();
    const file = (name: string) => {
      writeFileSync(join(folder, name), name);
      return `{ fileName: Path(${JSON.stringify(join(folder, name))}) }`;
    };
    const content = run(`const out = compose();
      const attachLast = (to) => M.make({ new: "attachment", withProperties: ${file("b.txt")}, at: to.content.paragraphs.at(-1).after });
      attachLast(out); out.content.attachments.push(M.Attachment(${file("a.txt")}));
      delay(2); out.send(); return [out.content(), numberOf(() => attachLast(compose({ content: "" })))];`);
    expect(content).toEqual(["\uFFFCHello\uFFFC", -1719]);
    expect(deliveries(folder)).toMatchObject([
      { body: "Hello", files: [{ name: "a.txt" }, { name: "b.txt" }], filesAboveText: ["a.txt"] },
    ]);
  });
});

describe("a draft", () => {
  it("is renumbered by the server without a sender, keeps its Message-ID, and is still replaced by the next save", () => {
    const { library, run } = simulate({ draftRenumbering: "sync" });
    const [first, second] = run(`const out = compose(), drafts = M.draftsMailbox.messages; out.save();
      const after = (seconds) => { delay(seconds); return [drafts.id(), drafts.messageId()]; };
      const seen = [after(3), after(5)]; out.save(); return seen;`);
    expect([first[0], second]).toEqual([[1], [[2], first[1]]]);
    expect(library.messages({ mailbox: "drafts" })).toHaveLength(1);
  });

  it("can obey neither delete nor move, only a new mailbox", () => {
    const { library, run } = simulate({ draftRemovedBy: "mailbox" });
    library.addMessage({ mailbox: "drafts" });
    const draft = `box("WORK", "Drafts").messages.byId(1)`;
    expect(run(`${draft}.delete(); return numberOf(() => ${draft}.move({ to: box("WORK", "Trash") }))`)).toBe(-10000);
    expect(library.messages({ mailbox: "drafts" })).toHaveLength(1);
    run(`${draft}.mailbox = box("WORK", "Trash")`);
    expect([library.messages({ mailbox: "drafts" }), library.messages({ mailbox: "trash" }).length]).toEqual([[], 1]);
  });
});

describe("a message that was filed", () => {
  it.each([
    ["WORK", "Archive", 0],
    ["GMAIL", "Trash", 1],
  ])("by setting its mailbox on %s to %s leaves %i in the inbox", (account, target, left) => {
    const { library, run } = simulate();
    library.addMessage({ account });
    run(`M.inbox.messages.byId(1).mailbox = box("${account}", "${target}")`);
    expect(library.messages({ account })).toHaveLength(left);
  });

  it("can stay in its IMAP source for two minutes, with its file, but not on Exchange", () => {
    const { library, folder, run } = simulate({ sourceLingers: true });
    library.addMessage({ text: "Hello" });
    library.addMessage({ account: "EWS" });
    run(`box("WORK", "INBOX").messages.byId(1).delete(); box("EWS", "收件箱").messages.byId(2).delete()`);
    letTimePass(folder, 100_000);
    expect(
      run("return [M.inbox.messages.id(), M.inbox.messages.content(), M.trashMailbox.messages.content()]"),
    ).toEqual([[1], ["Hello"], ["Hello"]]);
    letTimePass(folder, 25_000);
    expect([library.messages(), library.messages({ mailbox: "trash" }).length]).toEqual([[], 1]);
  });

  it("into All Mail can leave the Gmail inbox, and be back under a new id with its other labels", () => {
    const { library, folder, run } = simulate({ gmailMove: "bounce", lateChanges: true });
    library.addMailbox("Gmail", "Trips");
    const { messageId } = library.addMessage({ account: "Gmail", labels: ["Trips"] });
    expect(
      run(`const inbox = box("GMAIL", "INBOX").messages;
        inbox.byId(1).move({ to: box("GMAIL", "All Mail") }); delay(2); return inbox.id();`),
    ).toEqual([]);
    settleMail(folder);
    for (const mailbox of ["inbox", "Trips", "archive"])
      expect(library.messages({ account: "Gmail", mailbox })).toMatchObject([{ id: 2, messageId }]);
  });
});

it("can refuse to save attachments anywhere while drafts are saved", () => {
  const { library, folder, run } = simulate({
    faults: [{ on: "save", of: "mailAttachment", kind: { error: -10004 } }],
  });
  library.addMessage({ files: [{ name: "a.txt", content: "a" }] });
  expect(
    run(`const file = M.inbox.messages.byId(1).mailAttachments[0];
      return [file.downloaded(), numberOf(() => file.save({ in: Path(${JSON.stringify(join(folder, "a.txt"))}) })), numberOf(() => compose().save())];`),
  ).toEqual([true, -10004, 0]);
});

it.each(["WORK", "GMAIL"])("lists filler in %s behind real mail, at 0.07 ms a row", (account) => {
  const { library, run } = simulate();
  const { id } = library.addMessage({ account });
  library.addFiller({ account }, 1000);
  expect(
    run(`const inbox = box("${account}", "INBOX"), start = Date.now(), ids = inbox.messages.id();
      return [Math.round((Date.now() - start) / 5) * 5, ids.length, ids[0], inbox.unreadCount(), new Set(inbox.messages.messageId()).size];`),
  ).toEqual([85, 1001, id, 1, 1001]);
});
