import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { restartMail, runOsascript, settleMail } from "../../src/simulator/Osascript.ts";
import { deliveries, describeMessage } from "../../src/simulator/Records.ts";
import { setSwitches, type Switches } from "../../src/simulator/Switches.ts";
import { simulate } from "./Harness.ts";

const attaching = (folder: string) => {
  writeFileSync(join(folder, "发票.pdf"), "%PDF");
  return `out.content.attachments.push(M.Attachment({ fileName: Path(${JSON.stringify(join(folder, "发票.pdf"))}) }));`;
};

describe("sending", () => {
  it("delivers real MIME with the body wrapped as a quotation, and keeps a copy in Sent", () => {
    const { library, folder, run } = simulate({ alwaysBccMyself: true });
    run(`const out = compose({ subject: "预算 😀", content: "a <b>\\n你好" }); ${attaching(folder)}
      out.sender = '"Wang, Wei" <sales@work.example>'; delay(1.5); out.send();`);
    const [sent] = deliveries(folder);
    expect(sent).toMatchObject({
      from: "sales@work.example",
      fromName: "Wang, Wei",
      to: ["ann@x.example"],
      bcc: ["sales@work.example"],
      subject: "预算 😀",
      text: "> a <b>\n> 你好",
      inReplyTo: undefined,
      files: [{ name: "发票.pdf", type: "application/pdf", content: Buffer.from("%PDF") }],
    });
    expect(sent?.html).toMatch(/<blockquote type="cite"[^>]*>a &lt;b&gt;<br>你好/);
    expect(library.messages({ mailbox: "sent" })).toMatchObject([{ messageId: sent?.messageId }]);
  });

  it.each(["Gmail", "Wang, Wei <sales@work.example>", "stranger@x.example"])(
    "takes %s for the default account",
    (sender) => {
      const script = `const out = compose(); out.sender = "me@gmail.example"; out.sender = "${sender}"; return out.sender()`;
      expect(simulate().run(script)).toBe('"Wang, Wei" <me@work.example>');
    },
  );

  it.each([
    ["prompt", 0],
    ["slow", 1.5],
    ["dropped", 20],
  ] as const)("reports success without a %s file after %d s", (attachments, seconds) => {
    const { folder, run } = simulate({ attachments });
    expect(run(`const out = compose(); ${attaching(folder)} delay(${seconds}); return out.send()`)).toBe(true);
    expect(deliveries(folder)).toMatchObject([{ files: [] }]);
  });

  it("keeps compose objects between scripts, sends one twice if told to, and reuses ids after a restart", () => {
    const { folder, run } = simulate();
    run("compose().send()");
    run("M.outgoingMessages.byId(1).send()");
    expect(deliveries(folder)).toHaveLength(2);
    restartMail(folder);
    expect(run("return [M.outgoingMessages.length, compose().id()]")).toEqual([0, 1]);
  });

  it("blocks on an empty subject", () => {
    const { folder, attempt } = simulate();
    expect(attempt(`compose({ subject: "" }).send()`).hangs).toBe(true);
    expect(deliveries(folder)).toEqual([]);
  });

  it("waits in the Outbox while offline", () => {
    const { library, folder, run } = simulate({ offline: true });
    expect(run("return [compose().send(), M.outbox.messages.subject()]")).toEqual([true, ["Plan"]]);
    expect(deliveries(folder)).toEqual([]);
    setSwitches(folder, {});
    settleMail(folder);
    expect([deliveries(folder).length, library.messages({ mailbox: "sent" }).length]).toEqual([1, 1]);
  });
});

describe("drafts", () => {
  it("are listed late, cannot be read or deleted at first, and survive a patient close", () => {
    const { library, run } = simulate();
    expect(
      run(`const out = compose(), drafts = M.draftsMailbox.messages; out.save();
        const early = drafts.id(); delay(2); const draft = drafts.byId(drafts.id()[0]);
        const thrown = numberOf(() => draft.source()); draft.delete(); delay(3); out.close({ saving: "yes" });
        return [early, thrown, /^Subject: Plan$/m.test(draft.source()), M.outgoingMessages.length];`),
    ).toEqual([[], -10000, true, 0]);
    expect(library.messages({ mailbox: "drafts" })).toHaveLength(1);
  });

  it("are lost by closing at once, while an invisible one cannot be got rid of", () => {
    const { library, run } = simulate();
    run(`const out = compose(); out.save(); out.close({ saving: "yes" });`);
    expect(
      run(`compose({ subject: "Ghost", visible: false }).close({ saving: "no" }); return M.outgoingMessages.length`),
    ).toBe(1);
    expect(library.messages({ mailbox: "drafts" })).toMatchObject([{ subject: "Ghost" }]);
  });

  it("lose their recipients if the sender came first, and can be renumbered", () => {
    const { library, run } = simulate({ draftRenumbering: true });
    const [id, source] = run(`compose({ sender: "me@work.example" }).save(); delay(6);
      const draft = M.draftsMailbox.messages[0]; return [draft.id(), draft.source()];`);
    expect(describeMessage(Buffer.from(source)).to).toEqual([]);
    expect(library.messages({ mailbox: "drafts" }).map((draft) => draft.id)).toEqual([id + 1]);
  });

  it.each([false, true])("stay after the send when draftStaysAfterSend is %s", (draftStaysAfterSend) => {
    const { library, run } = simulate({ draftStaysAfterSend });
    run("const out = compose(); out.save(); delay(3); out.send();");
    expect(library.messages({ mailbox: "drafts" })).toHaveLength(Number(draftStaysAfterSend));
  });
});

describe("the From pop-up", () => {
  const CHOOSE = `const out = compose(); out.sender = "me@gmail.example"; M.activate();
    const events = Application("System Events");
    const thrown = numberOf(() => {
      for (const button of events.processes.byName("Mail").windows.byName("Plan").popUpButtons()) {
        button.click(); delay(0.25);
        const index = button.menus[0].menuItems.name().indexOf("me@gmail.example");
        if (index < 0) events.keyCode(53); else button.menus[0].menuItems[index].click();
      }
    });
    return thrown || out.sender().includes("me@gmail.example");`;

  it.each([
    ["works", true],
    ["ignored", false],
    ["no-accessibility", -25211],
    ["no-automation", -1743],
  ] as const)("%s", (fromPopUp, result) => {
    expect(simulate({ senderIgnored: true, fromPopUp }).run(CHOOSE)).toBe(result);
  });
});

const RECIPE = `-- content is mentioned here
on run argv
  set body to read POSIX file (item 6 of argv) as «class utf8»
  tell application "Mail"
    set original to «class mssg» id (item 3 of argv) of mailbox 1
    if message id of original is not item 4 of argv then error "wrong content" number 9001
    if mode is "forward" then
      set out to forward original without opening window
    else
      set out to reply original reply to all toAll without opening window
    end if
    set content of out to body
    return id of out
  end tell
end run`;

describe("answers", () => {
  const setUp = (switches: Switches = {}) => {
    const simulation = simulate(switches);
    const { folder, library } = simulation;
    library.addMessage({
      account: "EWS",
      from: "ann@x.example",
      to: "me@corp.example, bo@x.example",
      subject: "Plan",
      text: "original",
      files: [{ name: "a.txt", content: "a" }],
      messageId: "two@x",
      inReplyTo: "one@x",
    });
    writeFileSync(join(folder, "body"), "好的", { mode: 0o600 });
    const answer = (mode: string, { body = join(folder, "body"), expected = "two@x", recipe = RECIPE } = {}) => {
      writeFileSync(join(folder, "answer.applescript"), recipe);
      return runOsascript({
        library: folder,
        args: [join(folder, "answer.applescript"), "EWS", "1", "1", expected, mode, body],
      });
    };
    const send = (steps = "") => {
      simulation.run(`const out = M.outgoingMessages.byId(1); ${steps}; out.send();`);
      return deliveries(folder)[0];
    };
    return { ...simulation, answer, send };
  };
  const ADDRESS = `out.toRecipients.push(M.ToRecipient({ address: "c@x.example" }))`;

  it("are threaded, addressed by Mail, and leave from the default account", () => {
    const { answer, send } = setUp();
    expect(answer("reply-all").stdout).toBe("1\n");
    expect(send()).toMatchObject({
      from: "me@work.example",
      to: ["ann@x.example"],
      cc: ["bo@x.example"],
      subject: "Re: Plan",
      body: "好的",
      inReplyTo: "two@x",
      references: ["one@x", "two@x"],
    });
  });

  it("refuse another message with 9001, and do not compile with Mail closed", () => {
    expect(setUp().answer("reply", { expected: "other@x" })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("(9001)"),
    });
    expect(setUp({ running: false }).answer("reply").stderr).toContain("(-2741)");
  });

  it.each([
    ["set content of out to body", "set content of out to body & content of out"],
    ["set content of out to body", "set visible of out to true\nset content of out to body"],
    ["return id", "set old to content of out\nreturn id"],
    ["return id", "delay 1\nreturn id"],
    ["toAll without", "toAll with"],
    ["«class mssg» id", "message id"],
    ["9001", "1"],
  ])("are refused when the recipe's `%s` becomes `%s`", (good, bad) => {
    expect(setUp().answer("reply", { recipe: RECIPE.replace(good, bad) }).run?.outcome).toBe("refused");
  });

  it("can report a body that the editor does not hold", () => {
    const { answer, run, send } = setUp({ replyBodyIgnored: true });
    answer("reply");
    expect(run("return M.outgoingMessages.byId(1).content()")).toBe("好的");
    expect(send()?.body).not.toContain("好的");
  });

  it("can ignore `content` and still take a paragraph, above Mail's own quotation", () => {
    const { answer, send } = setUp({ replyBodyIgnored: "paragraph-works" });
    answer("reply");
    expect(send(`M.make({ new: "paragraph", withData: "Fine", at: out.content })`)?.body).toBe(
      "Fine\n\nann@x.example wrote:\n\noriginal",
    );
  });

  it.each(["out.visible = true", `out.close({ saving: "yes" })`])("can lose their saved text at %s", (step) => {
    const { answer, run } = setUp({ replyBodyIgnored: "replaced-later" });
    answer("reply");
    const sources: Array<string> = run(`const out = M.outgoingMessages.byId(1);
      const saved = () => { delay(6); return M.draftsMailbox.messages[0].source(); };
      M.make({ new: "paragraph", withData: "Fine", at: out.content }); out.save();
      const first = saved(); ${step}; return [first, saved()];`);
    const [first, second] = sources.map((source) => describeMessage(Buffer.from(source)).html);
    expect(first).toContain(">好的Fine<");
    expect(second).toMatch(/>Fine<.*original/);
  });

  it("go out empty if the content was read first, and take no content from JXA", () => {
    const { run, send } = setUp();
    const steps = `const out = M.reply(M.inbox.messages.byId(1), { openingWindow: true });
      return [out.content(), numberOf(() => { out.content = "new"; })];`;
    expect(run(steps)).toEqual(["", -1700]);
    expect(send(`M.make({ new: "paragraph", withData: "new", at: out.content })`)?.text).toBe("");
  });

  it.each([
    [false, "好的!"],
    [true, "!"],
  ])("with attachmentWipesReply %s hold %s after a file and a paragraph", (attachmentWipesReply, body) => {
    const { folder, answer, send } = setUp({ attachmentWipesReply });
    answer("reply");
    expect(send(`${attaching(folder)} M.make({ new: "paragraph", withData: "!", at: out.content })`)?.body).toBe(body);
  });

  it.each([
    ["full", "", 1],
    ["empty", "", 0],
    ["full", "body", 0],
  ] as const)("forward the original only when %s and untouched (%s)", (untouchedForward, note, files) => {
    const { folder, answer, send } = setUp({ untouchedForward });
    answer("forward", { body: note && join(folder, note) });
    const sent = send(ADDRESS);
    expect([sent?.files.length, sent?.text.includes("original"), sent?.inReplyTo]).toEqual([
      files,
      files === 1,
      undefined,
    ]);
  });
});
