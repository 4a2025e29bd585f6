/** What a retrying agent does on the server route, and what must hold whatever broke. */
import { setTimeout } from "node:timers/promises";
import { describeMessage } from "../../src/simulator/Records.ts";
import type { Answer } from "../operations/World.ts";
import type { ServerTrial } from "./ServerTrial.ts";

const CY = "cy@client.example";
const BLIND = "blind@client.example";

/** Plants drafts of the user's that are easy to harm, and gives the check that they and the inbox are whole. */
const bystanders = ({ imap, pathOf, address, messages, check }: ServerTrial) => {
  const plant = (id: string, flags: ReadonlyArray<string>) =>
    imap.add(pathOf("drafts"), `From: ${address}\nTo: ${CY}\nSubject: News\nMessage-ID: <${id}>\n\nTheirs\n`, {
      flags,
    });
  plant("like@x", ["\\Draft"]);
  plant("marked@x", ["\\Draft", "\\Deleted"]);
  return () => {
    const ids = [...imap.messages("INBOX"), ...imap.messages(pathOf("drafts"))].map(({ headerId }) => headerId);
    for (const id of ["like@x", "marked@x", ...messages.map(({ messageId }) => messageId)]) {
      check(ids.includes(id), `mail was lost: ${id}`);
    }
  };
};

const eventually = async (holds: () => boolean) => {
  for (let left = 2_000; left > 0 && !holds(); left--) await setTimeout(2);
  return holds();
};

const isInTheDark = ({ lost, error }: Answer) => lost === true || error?._tag === "SendStatusUnknown";

const checkHistory = async (trial: ServerTrial) => {
  const { check, accepted } = trial;
  const { operations } = (await trial.call("mail_history", {})).result;
  const statuses: Array<string> = operations.map(({ status }: any) => status);
  check(
    statuses.filter((status) => status === "sent").length <= accepted.length,
    "history shows a send that never left",
  );
  check(accepted.length === 0 || statuses.some((status) => /^(?:sent|unknown)$/.test(status)), "history denies a send");
};

/** Tries to send up to three times, the first under a fault, and checks every answer against what really left. */
const sendRetrying = async (trial: ServerTrial, tool: string, argsOf: (isInTheDark: boolean) => object) => {
  const { dice, check, accepted, imap } = trial;
  const copies = () => imap.messages(trial.pathOf("sent")).filter(({ flags }) => !flags.includes("\\Deleted")).length;
  let wasDark = false;
  let wasTold = false;
  let hadDoubt = false;
  let mustHaveCopy = false;
  for (let attempt = 0, attempts = dice.chance(0.15) ? 3 : 2; attempt < attempts; attempt++) {
    const before = accepted.length;
    const answer = await trial.call(tool, argsOf(wasDark), attempt === 0 || dice.chance(0.3));
    const left = accepted.length - before;
    check(accepted.length <= 1, "mail was sent twice");
    check(answer.result?.sent !== true || left === 1, "a success was false: nothing left");
    check(left === 0 || answer.result?.sent === true || isInTheDark(answer), "a failure was false: mail left");
    mustHaveCopy ||= answer.result?.sent === true && !/Sent/.test(answer.result.note ?? "");
    await trial.letProviderFinish();
    // Only the server that filed our copy watches for the provider's, so after its death the next send must.
    check(answer.result?.sent !== true || (await eventually(() => copies() <= 1)), "Sent has two copies");
    check(copies() > 0 || !mustHaveCopy, "Sent has no copy");
    check(copies() === 0 || accepted.length === 1, "Sent shows mail that never left");
    wasTold ||= answer.result?.sent === true;
    hadDoubt ||= isInTheDark(answer);
    // A caller who was told of the send and later sends it again, or other words, does so on purpose.
    wasDark = isInTheDark(answer) && !wasTold;
    if (wasDark) trial.time.now += dice.pick([0, 20, 600]) * 60_000;
    if (answer.error?._tag === "DuplicateSend") break;
  }

  for (const { raw, to } of accepted) {
    check(to.includes(BLIND) && !raw.includes(BLIND), "the blind copy was lost or shown");
  }
  if (hadDoubt) await checkHistory(trial);
  return accepted.map(({ raw }) => describeMessage(raw))[0];
};

export const serverSendScene = async (trial: ServerTrial) => {
  const { dice, check } = trial;
  const checkOthers = bystanders(trial);
  const { id: message_id } = dice.pick(trial.messages);
  const [tool, args] = dice.pick<[string, object]>([
    ["mail_send_message", { from_account: trial.address, to: CY, subject: "News" }],
    ["mail_reply_message", { message_id, reply_all: dice.chance(0.5) }],
    ["mail_forward_message", { message_id, to: CY }],
  ]);
  let body = "Wording";
  // A caller in the dark rewrites the message.
  const sent = await sendRetrying(trial, tool, (isDark) => ({
    ...args,
    bcc: BLIND,
    body: (body += isDark && dice.chance(0.7) ? " anew" : ""),
  }));
  check(sent === undefined || sent.text.includes("Wording"), "the wrong message was sent");
  checkOthers();
};

export const draftScene = async (trial: ServerTrial) => {
  const { dice, check, imap } = trial;
  const checkOthers = bystanders(trial);
  const original = dice.pick(trial.messages);
  const [tool, args] = dice.pick<[string, object]>([
    ["mail_compose_draft", { from_account: trial.address, to: CY, subject: "News" }],
    ["mail_reply_message", { message_id: original.id, draft: true }],
    ["mail_forward_message", { message_id: original.id, to: CY, draft: true }],
  ]);
  /** The version of each copy in Drafts. */
  const versions = () =>
    imap
      .messages(trial.pathOf("drafts"))
      .filter(({ flags }) => !flags.includes("\\Deleted"))
      .flatMap(({ raw }) => /^Version (\d)/.exec(describeMessage(raw).text)?.[1] ?? []);
  const step = dice.pick(["save", "update", "update", "send", "send"]);

  const saved = await trial.call(tool, { ...args, bcc: BLIND, body: "Version 1" }, step === "save");
  check(versions().length <= 1, "a draft was saved twice");
  check(saved.result === undefined || versions().length === 1, "a success was false: no draft");
  const mayBeSaved = saved.error === undefined || /may be/.test(saved.error.message);
  check(mayBeSaved || versions().length === 0, "a failure was false: a draft is left");
  if (saved.result === undefined) return checkOthers();

  const { draft_id } = saved.result;
  let acknowledged = "1";
  let isTidy = true;
  for (const version of step === "update" ? ["2", "3"] : []) {
    const { result, error } = await trial.call(
      "mail_update_draft",
      { draft_id, body: `Version ${version}` },
      version === "2",
    );
    if (result !== undefined) acknowledged = version;
    check(version === "2" || result !== undefined, "the draft's id was lost");
    check(
      versions().some((held) => held >= acknowledged),
      "a draft was lost",
    );
    isTidy &&= result ? !/may still be/.test(result.note ?? "") : error !== undefined && !/may be/.test(error.message);
    check(!isTidy || versions().join() === acknowledged, "Drafts holds another version than was said");
    if (result !== undefined && isTidy) break;
  }
  // After an update that went wrong, the send must still find the right copy.
  if (step === "save" || (step === "update" && isTidy)) return checkOthers();

  const sent = await sendRetrying(trial, "mail_send_draft", () => ({ draft_id }));
  check(sent !== undefined || versions().includes(acknowledged), "a draft was lost");
  check(sent === undefined || sent.text.startsWith(`Version ${acknowledged}`), "the wrong version was sent");
  check(
    sent === undefined || tool !== "mail_reply_message" || sent.inReplyTo === original.messageId,
    "the thread was lost",
  );
  checkOthers();
};
