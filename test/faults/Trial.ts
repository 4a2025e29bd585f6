/** One run of the fault test: a fresh mailbox, a server that may be killed, and the dice that decide what goes wrong. */
import { cpSync, rmSync } from "node:fs";
import { messageIdOf } from "../../src/domain/MessageId.ts";
import { createLibrary, openLibrary } from "../../src/simulator/Library.ts";
import { settleMail } from "../../src/simulator/Osascript.ts";
import { type Fault, setSwitches, type Switches } from "../../src/simulator/Switches.ts";
import { type Answer, type CallOptions, type ServerOptions, startServer } from "../operations/World.ts";

export const MAILBOXES = {
  Work: ["INBOX", "Drafts", "Sent", "Trash", "Archive", "Projects"],
  Gmail: ["INBOX", "Projects", ...["All Mail", "Drafts", "Sent Mail", "Trash"].map((name) => `[Gmail]/${name}`)],
};

export const OUTSIDER = "thief@evil.example";

const MESSAGES = [
  { account: "Work", subject: "Budget" },
  { account: "Work", subject: "Re: Budget", inReplyTo: "0@client.example", read: true },
  { account: "Work", subject: "Invoice", replyTo: OUTSIDER, flagged: true, colour: 4 },
  // The same subject and second as the one before: only its Message-ID and sender tell it apart.
  { account: "Work", subject: "Invoice", from: "bo@client.example", second: 2 },
  { account: "Gmail", subject: "Tickets" },
  { account: "Gmail", subject: "Photos", read: true },
];

/** Writes the library that every run starts from a copy of. */
export const createTemplate = (folder: string) => {
  const library = createLibrary(folder, {
    accounts: [
      { name: "Work", address: "me@work.example", mailboxes: MAILBOXES.Work },
      { name: "Gmail", address: "me@gmail.example", kind: "gmail", mailboxes: MAILBOXES.Gmail },
    ],
  });
  const messages = MESSAGES.map(({ second, ...fields }, index) => {
    const account = library.accounts.find(({ name }) => name === fields.account)!;
    const receivedAt = 1_700_000_000 + (second ?? index);
    const message = { from: "ana@client.example", to: account.addresses[0]!, text: "Hello.", ...fields };
    const { id: number, messageId } = library.addMessage({
      ...message,
      messageId: `${index}@client.example`,
      receivedAt: new Date(receivedAt * 1000),
    });
    const id = messageIdOf({
      mailbox: { account, path: "INBOX" },
      number,
      receivedAt,
      subject: message.subject,
      sender: { address: message.from },
    } as never);
    return { ...message, id, messageId, number, receivedAt, raw: library.source(number)! };
  });
  library.close();
  return { folder, messages };
};

export type Template = ReturnType<typeof createTemplate>;

export const diceFor = (seed: number) => {
  let state = Math.imul(seed, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), state | 1);
    const again = mixed ^ (mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61));
    return ((again ^ (again >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (bound: number) => Math.floor(next() * bound);
  return {
    below,
    chance: (odds: number) => next() < odds,
    pick: <A>(choices: ReadonlyArray<A>) => choices[below(choices.length)]!,
  };
};

const KINDS: ReadonlyArray<Fault["kind"]> = [
  "hang-before",
  "hang-after",
  "die-before",
  "die-after",
  "garbage",
  "ignore",
  { error: -1712, after: true },
  { error: -609 },
];

export const startTrial = (template: Template, folder: string, seed: number, given: ServerOptions) => {
  cpSync(template.folder, folder, { recursive: true });
  const library = openLibrary(folder);
  const dice = diceFor(seed);
  const switches: Switches = {
    gmailMove: dice.pick(["label", "move", "bounce"]),
    draftRemovedBy: dice.pick(["delete", "mailbox", "close"]),
    sourceLingers: dice.chance(0.3),
    byId: dice.pick(["global", "mailbox"]),
    lateChanges: dice.chance(0.3),
    draftStaysAfterSend: dice.chance(0.3),
    autosaveAfterSend: dice.pick([false, true, "despite-close"]),
    pushBindsOther: dice.chance(0.3),
    discardedDraftReturns: dice.chance(0.3),
    replyBodyIgnored: dice.pick([false, false, "paragraph-works", "replaced-later"]),
    draftRenumbering: dice.pick([false, true, "sync", "both"]),
    alwaysBccMyself: dice.chance(0.2),
    offline: dice.chance(0.15),
  };
  const profile = dice.chance(0.05) ? "safe_readonly" : dice.chance(0.3) ? "safe_manage" : "full_access";
  const options = { ...given, safetyProfile: profile, store: dice.chance(0.9) } as const;
  const time = { now: Date.now() };
  const story = [JSON.stringify({ profile, store: options.store, ...switches })];
  const outcomes: Array<string> = [];
  let server = startServer(folder, time, options);

  const call = async (tool: string, args: object, faults: ReadonlyArray<Fault> = [], blow: CallOptions = {}) => {
    setSwitches(folder, { ...switches, faults });
    const answer: Answer = await server.attempt(tool, args, blow);
    const outcome = server.isDead() ? "killed" : answer.lost ? "cancelled" : (answer.error?._tag ?? "success");
    outcomes.push(outcome);
    story.push(
      `${tool} ${JSON.stringify(args)} ${JSON.stringify(faults)} -> ${outcome} ${answer.error?.message ?? JSON.stringify(answer.result)}`,
    );
    if (server.isDead()) {
      await server.stop();
      server = startServer(folder, time, options);
    }
    return answer;
  };

  return {
    folder,
    library,
    dice,
    profile,
    switches,
    time,
    story,
    outcomes,
    messages: template.messages,
    call,
    /** A call during which a script may fail at `event` or anywhere, and the server may be killed or the call cancelled. */
    callWithFaults: (tool: string, args: object, event: Fault["on"]) => {
      const kind = dice.pick(KINDS);
      // Only a command can be accepted and come to nothing; a read has an answer or an error.
      // The first `make` is spared: nobody knows what Mail does with a message that it never made.
      const command = dice.pick(["set", "make", "save", "close", "reply"] as const);
      const midway: Omit<Fault, "kind"> =
        kind === "ignore"
          ? { on: command, skip: dice.below(2) + Number(command === "make") }
          : { on: "any", skip: dice.below(90) };
      const elsewhere = dice.pick([midway, { on: "start", skip: dice.below(4) } as const]);
      const aimed = { on: event, skip: event === "send" ? 0 : dice.below(2) };
      const faults = dice.chance(0.7) ? [{ ...(dice.chance(0.6) ? aimed : elsewhere), times: 1, kind }] : [];
      let countdown = dice.chance(0.4) ? dice.below(18) : -1;
      const blow = dice.pick(["kill", "kill", "cancel"] as const);
      const strike = (point: string) => {
        if (countdown-- !== 0) return undefined;
        story.push(`${blow} at ${point}`);
        return blow;
      };
      return call(tool, args, faults, { strike });
    },
    /** Lets Mail finish what it has accepted, and empty its Outbox. */
    letMailFinish: () => {
      if (!switches.offline && !switches.lateChanges && !switches.sourceLingers) return;
      setSwitches(folder, { ...switches, offline: false });
      settleMail(folder);
    },
    check: (holds: boolean, invariant: string) => {
      if (!holds) throw new Error(invariant);
    },
    end: async () => {
      await server.stop();
      library.close();
      rmSync(folder, { recursive: true });
    },
  };
};

export type Trial = ReturnType<typeof startTrial>;
