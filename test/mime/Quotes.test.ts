import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { newTextOf } from "../../src/mime/Quotes.ts";
import { mailers, quoted, topPosted } from "./Threads.ts";

const ASKED =
  "Hi Bo,\n\nThe budget for the spring launch is 4,500 euros, and the venue needs an answer by Friday.\n\nAnn";
const 问 =
  "陈波你好：\n\n春季发布会的预算是四万五千元，场地方要求本周五之前给出答复，请尽快确认是否可以按这个方案执行。\n\n李安";
const SIGNATURE = "Bo Chen\nHead of Events, Example Ltd\n12 Harbour Road, Springfield";
const last = (...bodies: ReadonlyArray<string>) => newTextOf(bodies).at(-1);

describe("newTextOf", () => {
  describe.each(Object.entries(mailers))("%s", (_, quote) => {
    it("drops the quote and what introduces it", () => {
      expect(newTextOf([ASKED, `Agreed.\n\n${quote(ASKED)}`])).toEqual([ASKED, "Agreed."]);
      expect(last(问, `同意。\n\n${quote(问)}`)).toBe("同意。");
    });

    it("keeps a quote of mail that is not in the thread, with its introduction", () => {
      const forward = `See below.\n\n${quote("Hi Bo,\n\nThe caterer has cancelled.\n\nAnn")}`;
      expect(last(ASKED, forward)).toBe(forward);
    });

    it("keeps a short answer that is said again, and drops a quote of one", () => {
      expect(last(问, `好的\n\n${quote(问)}`, `好的\n\n${quote(问)}`)).toBe("好的");
      expect(last("Thanks", `Thanks\n\n${quote("Thanks")}`)).toBe("Thanks");
    });
  });

  it("keeps answers between quotes, each after the end of its question", () => {
    const first = "Can you make it on Tuesday morning?\n\nShall we invite the auditors as well?";
    const reply =
      "On 5 Mar 2026, Ann wrote:\n> Can you make it on Tuesday morning?\n\nYes\n\n> Shall we invite the auditors as well?\nNo";
    expect(last(first, reply)).toBe("> …on Tuesday morning?\nYes\n\n> …the auditors as well?\nNo");
  });

  it("keeps answers typed into an unmarked quote, even ones that were said before", () => {
    const first = "Yes\n\nPlease confirm that the whole delivery reached the warehouse on time.\nIs the invoice right?";
    const answered = first.replace("time.", "time.\nYes").replace("right?", "right? No, it is 20 too high.");
    expect(last(first, `Inline.\n\n${mailers.outlook(answered)}`)).toBe(
      "Inline.\n\nYes\nIs the invoice right? No, it is 20 too high.",
    );
  });

  it.each(["5,400", "4.500", "-4,500"])("keeps a quoted line that was changed to %s", (amount) => {
    expect(last(ASKED, `As you said:\n\n${quoted(ASKED.replace("4,500", amount), 200)}`)).toContain(
      `is ${amount} euros`,
    );
  });

  it("keeps scripted mail that Mail wrapped as a quote", () => {
    expect(last(ASKED, `> I will book it today.\n\n${mailers.gmail(ASKED)}`)).toBe("> I will book it today.");
    expect(last("好的", `> 好的\n\n${mailers.gmail("好的")}`)).toBe("> 好的");
  });

  it("drops a repeated signature but not the thanks above it", () => {
    expect(last(`Thanks\n\n${SIGNATURE}`, `Thanks\n\n${SIGNATURE}`)).toBe("Thanks");
    expect(last(`Thanks\n${SIGNATURE}`, `Thanks\n${SIGNATURE}`)).toBe("Thanks");
  });

  it("leaves no hole in a new paragraph", () => {
    const reply =
      "I do not accept that\nthe venue needs an answer by Friday.\nThe budget for the spring launch is 4,500 euros,\nor was.";
    expect(last(ASKED, reply)).toBe(reply);
  });

  it.each([
    "From: London\nTo: Paris\nDate: 3 May",
    "Contact: Ann <ann@example.com>\nWhen: 5 March 2026 09:00\nWhere: Leeds\nWhat: Launch\n\nPlease come.",
    "I cannot agree with what Ann wrote:",
    "On 3 May 2026 we sign.\nThat is not what Ann wrote:",
    "我不同意她写道：",
  ])("does not take %j for an introduction", (own) => {
    expect(last(ASKED, `${own}\n\n${quoted(ASKED)}`)).toBe(own);
  });

  it.each([
    "Fra: Ann Lee <ann@example.com>\nSendt: 5. marts 2026 09:14\nTil: Bo Chen <bo@example.com>;\nCy <cy@example.com>\nEmne: Budget",
    "-----Oprindelig meddelelse-----\nFra: Ann Lee\nSendt: 5. marts 2026 09.14\nTil: Bo Chen\nEmne: Budget",
    "*От:* Ann Lee\n*Отправлено:* 5 марта 2026 г. 9:14\n*Кому:* Bo Chen\n*Тема:* Budget",
    "De: Ann Lee\nEnviado: 5 de março de 2026 09:14\nPara: bo@example.com\nAssunto: Budget",
    "Lähettäjä: ann@example.com\nAihe: Budget\nPäivämäärä: 5.3.2026 klo 9.14\nVastaanottaja: Bo",
  ])("drops the header block %j by its shape, with its quote", (block) => {
    expect(last(ASKED, `PS: yes\n${block}\n\n${ASKED}`)).toBe("PS: yes");
    expect(last("Other", `Agreed.\n\n${block}\n\n${ASKED}`)).toContain(block);
  });

  it("keeps details that look like a header block, above a repeated signature", () => {
    const details = "Contact: Ann <ann@example.com>\nWhen: 5 March 2026 09:00\nWhere: Leeds\nWhat: Launch";
    expect(last(`Hello\n\n${SIGNATURE}`, `${details}\n\n${SIGNATURE}`)).toBe(details);
  });

  it("finds a trimmed quote, and one that was turned from HTML into plain text", () => {
    expect(last(ASKED, "> the venue needs an answer by Friday.\n\nMonday?")).toBe("Monday?");
    expect(last(问, "> 场地方要求本周五之前给出答复\n\n下周一行吗？")).toBe("下周一行吗？");
    const plain = "Fine.\n\n> * Read the *new* plan <https://example.com/plan>\n> * It’s due";
    expect(last("- Read the new plan\n- It's due", plain)).toBe("Fine.");
  });

  const word = fc.oneof(
    fc.stringMatching(/^[a-z]{2,9}$/),
    fc.constantFrom("预算", "发票", "请确认", "the", "Thanks", "🎉"),
  );
  const paragraph = fc.array(word, { minLength: 1, maxLength: 30 }).map((words) => words.join(" "));
  const messages = fc.array(fc.array(paragraph, { minLength: 1, maxLength: 3 }), { minLength: 2, maxLength: 7 });

  it("reduces any top-posted thread to exactly its new text", () => {
    fc.assert(
      fc.property(messages, fc.array(fc.nat(), { minLength: 7, maxLength: 7 }), (written, picks) => {
        const texts = written.map((paragraphs, i) => paragraphs.map((text, j) => `${text} #${i}.${j}.`).join("\n\n"));
        expect(newTextOf(topPosted(texts, (index) => picks[index]!))).toEqual(texts);
      }),
      { seed: 3, numRuns: 150 },
    );
  });

  it("keeps a new line wherever it is put", () => {
    fc.assert(
      fc.property(messages, fc.nat(), fc.nat(), fc.constantFrom("", "> ", "> > "), (written, pick, at, marks) => {
        const bodies = topPosted(
          written.map((paragraphs) => paragraphs.join("\n\n")),
          (index) => pick + index,
        );
        const lines = bodies.pop()!.split("\n");
        lines.splice(at % (lines.length + 1), 0, `${marks}Make it 42`);
        expect(last(...bodies, lines.join("\n"))).toContain("Make it 42");
      }),
      { seed: 4, numRuns: 150 },
    );
  });

  it("copes with long and repetitive bodies", () => {
    const long = Array.from(
      { length: 20_000 },
      (_, index) => `the same start of a line, again and again ${index}`,
    ).join("\n");
    expect(last(long, `New.\n\n${long.replace(/^/gm, "> ")}`)).toBe("New.");
    const fields = "To: a@example.com\n".repeat(20_000) + ">".repeat(100_000) + "<http:".repeat(50_000);
    expect(last("a ".repeat(30_000), fields)).toBe(fields);
  });
});

describe("the lines right above a quote", () => {
  const first = "Can we move the delivery to Tuesday morning? The warehouse is closed on Monday.";
  const added = (lines: string) => newTextOf([first, `Yes.\n\n${lines}\n\n${first}`])[1];

  it.each([
    "من: Ann <a@a.example>\nتم الإرسال: ٥ مارس ٢٠٢٦ ٠٩:١٠\nإلى: Bo\nالموضوع: X",
    "-----Oprindelig meddelelse-----\nFra: Ann\nSendt: 5. marts 2026 09:10\nTil: Bo\nEmne:",
    "Den 5. mar. 2026 kl. 09.10 skrev Ann <a@a.example>:",
    "Em qui., 5 de mar. de 2026 às 09:10, Ann <a@a.example> escreveu:",
  ])("go when a mailer wrote them: %j", (lines) => expect(added(lines)).toBe("Yes."));

  it.each([
    "Venue: Hall 3\nWhen: 5 March 2026 09:10\nDress: formal",
    "Contact: ann@a.example\nDeadline: 5 March 2026\nBudget: 400",
    "Host: Ann <a@a.example>\nWhen: 5 March 2026 09:10\nRoom: 4",
  ])("stay when the sender did: %j", (lines) => expect(added(lines)).toBe(`Yes.\n\n${lines}`));

  it("stay when only the quote is marked as one", () => {
    const details = "Venue: Hall 3\nWhen: 5 March 2026 09:10\nDress: formal\nCost: 40";
    expect(newTextOf([first, `${details}\n\n> ${first}`])[1]).toBe(details);
  });
});
