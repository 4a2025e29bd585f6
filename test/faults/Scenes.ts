/** What a retrying agent does in a run of the fault test, and what must hold whatever went wrong. */
import { deliveries, runs } from "../../src/simulator/Records.ts";
import { claimedBy, isComplete } from "./Claims.ts";
import { MAILBOXES, OUTSIDER, type Trial } from "./Trial.ts";

interface Standing {
  readonly places: Array<string>;
  readonly read: boolean;
  readonly flag: number | false;
}

/** Where each of the original messages is, by Message-ID. */
const snapshot = ({ library, messages }: Trial) => {
  const all = new Map<string, Standing>();
  for (const [account, mailboxes] of Object.entries(MAILBOXES)) {
    for (const mailbox of mailboxes) {
      for (const { messageId, read, flagged, colour } of library.messages({ account, mailbox })) {
        all.set(messageId, {
          places: [...(all.get(messageId)?.places ?? []), `${account}:${mailbox}`],
          read,
          flag: flagged && colour,
        });
      }
    }
  }
  return new Map(messages.map(({ messageId }) => [messageId, all.get(messageId)]));
};

type Snapshot = ReturnType<typeof snapshot>;

const same = (a: Snapshot, b: Snapshot, key: string) => JSON.stringify(a.get(key)) === JSON.stringify(b.get(key));

const checkOthers = (trial: Trial, before: Snapshot, named: ReadonlyArray<string>) => {
  const now = snapshot(trial);
  for (const [key, standing] of now) {
    trial.check(standing !== undefined, `mail was lost: ${key}`);
    trial.check(named.includes(key) || same(before, now, key), `an unnamed message changed: ${key}`);
  }
  return now;
};

const checkReadonly = ({ check, profile, folder }: Trial) => {
  const changes = () => runs(folder).flatMap(({ events }) => events.filter((event) => !event.startsWith("get")));
  check(profile !== "safe_readonly" || changes().length === 0, "the profile was exceeded");
};

export const sendScene = async (trial: Trial) => {
  const { dice, check, profile } = trial;
  const { id: message_id } = dice.pick(trial.messages);
  const [tool, args] = dice.pick<[string, object]>([
    ["mail_send_message", { to: "cy@client.example", subject: "News" }],
    ["mail_reply_message", { message_id, reply_all: dice.chance(0.5) }],
    ["mail_reply_latest_in_thread", { message_id }],
    ["mail_forward_message", { message_id, to: "cy@client.example" }],
  ]);
  const before = snapshot(trial);
  let body = "Wording";
  let wasToldSent = false;
  let mayHaveGone = false;
  let isInTheDark = false;
  for (let attempt = 0; attempt < 2; attempt++) {
    // A retry on a healthy Mail is the one most likely to send twice.
    const { result, error, lost } = await (attempt > 0 && dice.chance(0.7)
      ? trial.call(tool, { ...args, body })
      : trial.callWithFaults(tool, { ...args, body }, "send"));
    wasToldSent ||= result?.sent === true;
    isInTheDark = lost === true || error?._tag === "SendStatusUnknown";
    mayHaveGone ||= wasToldSent || isInTheDark;
    // A caller in the dark rewrites the message and takes its time; any other repeats itself at once.
    if (isInTheDark && dice.chance(0.7)) body += " anew";
    if (isInTheDark) trial.time.now += dice.pick([0, 20, 600]) * 60_000;
  }
  trial.letMailFinish();

  const delivered = deliveries(trial.folder);
  check(delivered.length <= 1, "mail was sent twice");
  check(!wasToldSent || delivered.length === 1, "a success was false: nothing left");
  check(mayHaveGone || delivered.length === 0, "a failure was false: mail left");
  for (const { to, cc, bcc, text } of delivered) {
    const isAllowed = tool.includes("reply") && ![...to, ...cc, ...bcc].includes(OUTSIDER);
    check(profile === "full_access" || (profile === "safe_manage" && isAllowed), "the profile was exceeded");
    check(text.includes("Wording"), "the wrong message was sent");
  }
  const statuses: Array<string> = (await trial.call("mail_history", {})).result.operations.map(
    ({ status }: any) => status,
  );
  check(
    statuses.filter((status) => status === "sent").length <= delivered.length,
    "history shows a send that never left",
  );
  check(
    delivered.length === 0 || statuses.some((status) => status !== "not_sent" && status !== "draft"),
    "history denies a send",
  );
  checkOthers(trial, before, []);
  checkReadonly(trial);
};

interface Job {
  readonly tool: string;
  readonly args: object;
  readonly named: Trial["messages"];
  readonly event: "set" | "move" | "delete";
  readonly isDone: (standing: Standing) => boolean;
}

const jobFor = ({ dice, messages }: Trial): Job => {
  const one = dice.pick(messages);
  const message_id = one.id;
  const some = messages.filter((message) => message === one || dice.chance(0.4));
  const message_ids = some.map(({ id }) => id);
  const fromAna = messages.filter(({ from }) => from === "ana@client.example");
  const query = "from:ana@client.example";
  const thread = messages.filter(
    (other) => other === one || [one, other].every(({ subject }) => subject.endsWith("Budget")),
  );
  const movedTo =
    (place: RegExp) =>
    ({ places }: Standing) =>
      places.some((path) => place.test(path)) && !places.some((path) => path.endsWith("INBOX"));
  const [filed, archived, trashed] = [movedTo(/Projects/), movedTo(/Archive|All Mail/), movedTo(/Trash/)];
  const job = (tool: string, args: object, named: Job["named"], event: Job["event"], isDone: Job["isDone"]) => ({
    tool: `mail_${tool}`,
    args,
    named,
    event,
    isDone,
  });
  return dice.pick([
    job("mark_message", { message_id, is_read: true }, [one], "set", ({ read }) => read),
    job(
      "move_message",
      { message_id, target_mailbox: "Projects", target_account: dice.pick(["Work", one.account]) },
      [one],
      "move",
      filed,
    ),
    job("delete_message", { message_id }, [one], "delete", trashed),
    job("archive_thread", { message_id }, thread, "move", archived),
    job("organize", { action: "flag", flag_color: "green", message_ids }, some, "set", ({ flag }) => flag === 3),
    job("organize", { action: "delete", message_ids }, some, "delete", trashed),
    job("organize", { action: "mark_unread", query }, fromAna, "set", ({ read }) => !read),
    job("organize", { action: "move", target_mailbox: "Projects", query }, fromAna, "move", filed),
  ]);
};

export const filingScene = async (trial: Trial) => {
  const { check } = trial;
  const { tool, named, event, isDone, ...job } = jobFor(trial);
  const keys = named.map(({ messageId }) => messageId);
  const before = snapshot(trial);
  const args = "query" in job.args ? { plan_id: (await trial.call(tool, job.args)).result.plan_id } : job.args;
  const claims: Array<string> = [];
  const checkClaims = (now: Snapshot) => {
    for (const key of claims) check(isDone(now.get(key)!), `a success was false: ${key}`);
  };
  for (let attempt = 0; attempt < 2; attempt++) {
    const answer = await trial.callWithFaults(tool, args, event);
    const now = checkOthers(trial, before, keys);
    const claimed = named.filter(({ id }) => claimedBy(answer, [id]).length > 0);
    claims.push(...claimed.map(({ messageId }) => messageId));
    if (!trial.switches.sourceLingers) checkClaims(now);
    if (isComplete(answer)) break;
  }
  // By now a lingering copy has gone, and what Gmail hands back is back.
  trial.letMailFinish();
  checkClaims(snapshot(trial));
  checkReadonly(trial);

  const skipped = new Map<string, string>();
  for (const { operation_id } of (await trial.call("mail_history", {})).result.operations) {
    let { result } = await trial.callWithFaults("mail_undo", { operation_id }, event === "set" ? "set" : "move");
    // One call finishes what a dead one left, and the next tries again what had failed.
    for (let repeat = 0; repeat < 2 && (result?.remaining !== 0 || result.skipped.length > 0); repeat++) {
      trial.letMailFinish();
      ({ result } = await trial.call("mail_undo", { operation_id }));
    }
    check(result?.remaining === 0, "undo did not finish on a healthy Mail");
    for (const { message_id, reason } of result.skipped)
      skipped.set(message_id, `${skipped.get(message_id)} ${reason}`);
  }
  trial.letMailFinish();
  const now = checkOthers(trial, before, keys);
  for (const { id, messageId, account } of named) {
    const keepsLabel = account === "Gmail" && /Gmail label/.test(skipped.get(id) ?? "");
    const isBack = keepsLabel ? now.get(messageId)!.places.includes("Gmail:INBOX") : same(before, now, messageId);
    check(isBack, `undo did not restore ${messageId}: ${JSON.stringify(now.get(messageId))}`);
  }
};
