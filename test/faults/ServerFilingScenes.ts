/** Filing on the server route by an agent that retries and then undoes, and what must hold whatever broke. */
import { claimedBy } from "./Claims.ts";
import type { ServerTrial } from "./ServerTrial.ts";

/** Undoes every change, the first time under a fault. */
const undoAll = async ({ call, check }: ServerTrial, checkNothingLost: () => void) => {
  const { operations } = (await call("mail_history", {})).result;
  for (const { operation_id } of operations.filter(({ status }: any) => status !== "draft")) {
    let { result } = await call("mail_undo", { operation_id }, true);
    checkNothingLost();
    // One call finishes what a dead one left, and the next tries again what had failed.
    for (let repeat = 0; repeat < 2 && (result?.remaining !== 0 || result.skipped.length > 0); repeat++) {
      ({ result } = await call("mail_undo", { operation_id }));
    }
    check(result?.remaining === 0, "undo did not finish on a healthy server");
  }
};

export const labelScene = async (trial: ServerTrial) => {
  const { dice, check, imap, messages, call } = trial;
  // Some have the target's label already, which an undo must leave.
  imap.reset();
  for (const { raw, receivedAt } of messages) {
    imap.add("INBOX", raw, { date: new Date(receivedAt * 1000), labels: dice.chance(0.25) ? ["Projects"] : [] });
  }
  const labels = () =>
    new Map(imap.messages("[Gmail]/All Mail").map((one) => [one.headerId, one.labels.toSorted().join()]));
  const before = labels();

  const one = dice.pick(messages);
  const toProjects = { target_mailbox: "Projects" };
  const [tool, given, named] = dice.pick<[string, object, typeof messages]>([
    ["mail_move_message", { message_id: one.id, ...toProjects }, [one]],
    ["mail_archive_thread", { message_id: one.id }, [one]],
    ["mail_organize", { action: "archive", message_ids: messages.map(({ id }) => id) }, messages],
    ["mail_organize", { action: "move", ...toProjects, query: "in:inbox", account: "Gmail" }, messages],
  ]);
  const args = "query" in given ? { plan_id: (await call(tool, given)).result.plan_id } : given;
  const checkOthers = () => {
    const now = labels();
    for (const message of messages) {
      const held = now.get(message.messageId);
      check(held !== undefined, `mail was lost: ${message.messageId}`);
      check(named.includes(message) || held === before.get(message.messageId), "an unnamed message changed");
      check(!("target_mailbox" in given) || held !== "", "a message was left in neither mailbox");
    }
  };

  for (let attempt = 0; attempt < 2; attempt++) {
    const answer = await call(tool, args, attempt === 0 || dice.chance(0.3));
    checkOthers();
    const claimed = claimedBy(
      answer,
      named.map(({ id }) => id),
    );
    for (const { id, messageId } of named.filter(({ id }) => claimed.includes(id))) {
      const held = labels().get(messageId)!;
      const isDone = !held.includes("\\Inbox") && (!("target_mailbox" in given) || held.includes("Projects"));
      check(isDone, `a success was false: ${messageId}`);
      check((await call("mail_get_message", { message_id: id })).error !== undefined, "it still shows where it was");
    }
    if (claimed.length === named.length) break;
  }

  await undoAll(trial, checkOthers);
  const after = labels();
  for (const { messageId } of messages) {
    check(after.get(messageId) === before.get(messageId), `undo did not restore ${messageId}: ${after.get(messageId)}`);
  }
  const { results } = (await call("mail_search_messages", { query: "in:inbox", account: "Gmail" })).result;
  check(results.length === messages.length, "restored mail is hidden");
};

/** A draft that only the server has, beside a message that another client has marked as deleted. */
export const deleteDraftScene = async (trial: ServerTrial) => {
  const { dice, check, imap, call, pathOf } = trial;
  imap.add(pathOf("drafts"), "Subject: Theirs\nMessage-ID: <marked@x>\n\n", { flags: ["\\Deleted"] });
  const draft = { from_account: trial.address, to: "cy@client.example", subject: "News" };
  const { draft_id: message_id } = (await call("mail_compose_draft", draft)).result;
  const copiesIn = (role: "drafts" | "trash") =>
    imap.messages(pathOf(role)).filter(({ flags }) => !flags.includes("\\Deleted")).length;
  const checkNothingLost = () => {
    check(copiesIn("drafts") + copiesIn("trash") > 0, "a draft was lost");
    check(
      imap.messages(pathOf("drafts")).some(({ headerId }) => headerId === "marked@x"),
      "mail was lost: marked@x",
    );
  };

  for (let attempt = 0; attempt < 2; attempt++) {
    const { result, error } = await call("mail_delete_message", { message_id }, attempt === 0 || dice.chance(0.3));
    checkNothingLost();
    check(result === undefined || copiesIn("drafts") === 0, "a success was false: the draft is still in Drafts");
    check(error?._tag !== "InvalidInput", "the delete was refused");
    if (result !== undefined) break;
  }
  await undoAll(trial, checkNothingLost);
  check(copiesIn("drafts") > 0, "undo did not restore the draft");
};
