/** A draft that is made through Mail, then updated and sent while things go wrong, beside a twin that must not suffer. */
import { deliveries, describeMessage } from "../../src/simulator/Records.ts";
import { MAILBOXES, type Trial } from "./Trial.ts";

const CY = "cy@client.example";

export const mailDraftScene = async (trial: Trial) => {
  const { dice, check, library } = trial;
  const original = dice.pick(trial.messages);
  const [tool, args] = dice.pick<[string, object]>([
    ["mail_compose_draft", { from_account: original.account, to: CY, subject: "News" }],
    ["mail_reply_message", { message_id: original.id, draft: true }],
    ["mail_forward_message", { message_id: original.id, to: CY, draft: true }],
  ]);
  /** The first word of each copy in Drafts. */
  const versions = () => {
    trial.letMailFinish();
    return Object.keys(MAILBOXES)
      .flatMap((account) => library.messages({ account, mailbox: "drafts" }))
      .map(({ id }) => /\w*/.exec(describeMessage(library.source(id)!).body.trim())![0]);
  };
  const own = () => versions().filter((version) => version !== "Twin");

  const hasTwin = dice.chance(0.3) && (await trial.call(tool, { ...args, body: "Twin" })).result !== undefined;
  const { result: saved } = await trial.call(tool, { ...args, body: "First" });
  if (saved === undefined) return check(trial.profile === "safe_readonly", "a healthy Mail saved no draft");
  const { draft_id } = saved;

  const event = dice.pick(["save", "close", "delete", "make"] as const);
  const update = await trial.callWithFaults("mail_update_draft", { draft_id, body: "Second" }, event);
  const isTidy = update.result !== undefined && !/may (still )?be/.test(update.result.note ?? "");
  const expected = update.result === undefined ? ["First", "Second"] : ["Second"];
  check(
    own().some((version) => expected.includes(version)),
    "a draft was lost",
  );
  check(!isTidy || own().join() === "Second", `an update left ${own().join()}`);

  let isClean = false;
  for (let attempt = 0; attempt < 2; attempt++) {
    const { result } = await (attempt === 0
      ? trial.callWithFaults("mail_send_draft", { draft_id }, "send")
      : trial.call("mail_send_draft", { draft_id }));
    if (result?.sent !== true) continue;
    trial.letMailFinish();
    check(deliveries(trial.folder).length === 1, "a success was false: nothing left");
    isClean = isTidy && attempt === 0 && !/left a copy|may still be/.test(result.note ?? "");
  }
  const left = own();
  const [sent, ...more] = deliveries(trial.folder);
  check(more.length === 0, "mail was sent twice");
  check(
    sent === undefined || expected.some((version) => sent.body.trim().startsWith(version)),
    "the wrong version was sent",
  );
  check(sent !== undefined || left.some((version) => expected.includes(version)), "a draft was lost");
  check(!isClean || left.length === 0, "a sent draft is still in Drafts");
  check(versions().filter((version) => version === "Twin").length === Number(hasTwin), "another draft was touched");
};
