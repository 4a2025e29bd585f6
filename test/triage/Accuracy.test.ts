/** Precision and recall of the two views on the labelled threads. `TRIAGE_SCORES=1` prints them. */
import { expect, it } from "vitest";
import type { Library } from "../../src/simulator/Library.ts";
import { newLibrary } from "../store/Fixtures.ts";
import { startInstance } from "../support/Instance.ts";
import { type Thread, THREADS, USER, USER_ZH } from "./LabelledThreads.ts";

const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000);

const deliver = (library: Library, { subject, turns, known }: Thread) => {
  const { name: account, fullName, address } = /\p{sc=Han}/u.test(subject) ? USER_ZH : USER;
  const user = `${fullName} <${address}>`;
  const sentTo = (to: string) => ({ account, mailbox: "sent", from: user, to, read: true });
  if (known) library.addMessage({ ...sentTo(turns[0]!.other), subject: "Earlier", receivedAt: hoursAgo(2000) });
  const references: Array<string> = [];
  for (const [at, { mine, other, copyOf, ...fields }] of turns.entries()) {
    const { messageId } = library.addMessage({
      ...(mine ? sentTo(other) : { account, from: other, to: copyOf ?? user, ...(copyOf && { cc: user }) }),
      ...(at > 0 && { inReplyTo: references.at(-1)!, references }),
      subject: at > 0 ? `Re: ${subject}` : subject,
      receivedAt: hoursAgo(72 - at),
      ...fields,
    });
    references.push(messageId);
  }
};

it.each([
  ["tuning", 0],
  ["held-out", 1],
])("is at least 90 percent precise and complete on the %s half", async (half, parity) => {
  const threads = THREADS.filter((_, at) => at % 2 === parity);
  const library = newLibrary({ accounts: [USER, USER_ZH] });
  library.transaction(() => {
    for (const { name } of [USER, USER_ZH]) library.addMailbox(name, "Clients");
    for (const thread of threads) deliver(library, thread);
  });
  const { call } = startInstance(library.folder, { index: false });

  for (const view of ["needs_reply", "waiting_on"]) {
    const { items } = await call("mail_overview", { view, limit: 100 });
    const listed: Array<string> = items.map(({ subject }: any) => subject.replace(/^Re: /, ""));
    const wanted = threads.filter(({ label }) => label === view).map(({ subject }) => subject);
    const right = listed.filter((subject) => wanted.includes(subject)).length;
    const wrong = [...listed, ...wanted].filter((subject) => listed.includes(subject) !== wanted.includes(subject));
    if (process.env["TRIAGE_SCORES"])
      console.log(`${half} ${view}: precision ${right}/${listed.length}, recall ${right}/${wanted.length}`);
    expect.soft(Math.min(right / listed.length, right / wanted.length), wrong.join("; ")).toBeGreaterThanOrEqual(0.9);
  }
});
