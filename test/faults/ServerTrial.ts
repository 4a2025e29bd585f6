/** One run of the fault test on the server route: a provider, connections that break, and no Mail to fall back on. */
import { rmSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { Role } from "../../src/domain/Mail.ts";
import { type Answer, type ServerOptions, startServer } from "../operations/World.ts";
import { startFakeImap } from "../servers/support/FakeImap.ts";
import { startFakeSmtp } from "../servers/support/FakeSmtp.ts";
import { pathIn } from "../servers/support/imap/Providers.ts";
import { serverAccount } from "../servers/support/ServerAccount.ts";
import { diceFor, type Template } from "./Trial.ts";

const PROVIDERS = ["plain", "icloud", "163", "gmail"] as const;

/** The commands that change something are few among all, so half of the faults aim at them. */
const DECISIVE = /^(?:SMTP (?:\.|BODY|DATA)|IMAP (?:APPEND|UID (?:STORE|EXPUNGE|MOVE|COPY)))/;

/** They are shared by all runs, each of which starts them empty. */
export const startServers = async () => {
  const imaps = await Promise.all(PROVIDERS.map((provider) => startFakeImap({ provider })));
  const smtps = await Promise.all([true, false].map((pipelining) => startFakeSmtp({ pipelining })));
  const cuts: Array<string> = [];
  return { imaps, smtps, cuts, close: () => Promise.all([...imaps, ...smtps].map(({ close }) => close())) };
};

export const startServerTrial = (
  template: Template,
  { imaps, smtps, cuts }: Awaited<ReturnType<typeof startServers>>,
  scratch: string,
  seed: number,
  given: ServerOptions,
  needsGmail: boolean,
) => {
  const dice = diceFor(seed);
  const provider = needsGmail ? "gmail" : dice.pick(PROVIDERS);
  const [imap, smtp] = [imaps[PROVIDERS.indexOf(provider)]!, dice.pick(smtps)];
  const [account, address] = provider === "gmail" ? ["Gmail", "me@gmail.example"] : ["Work", "me@work.example"];
  const filesSent = provider === "gmail" ? "at once" : dice.pick(["never", "never", "at once", "late"]);
  const rewritesId = provider !== "gmail" && dice.chance(0.3);
  const time = { now: Date.now() };
  const story = [JSON.stringify({ provider, filesSent, rewritesId })];
  const outcomes: Array<string> = [];

  imap.reset();
  smtp.reset();
  const messages = template.messages.filter((message) => message.account === account);
  for (const { raw, receivedAt } of messages) imap.add("INBOX", raw, { date: new Date(receivedAt * 1000) });
  const lateCopies: Array<() => void> = [];
  smtp.onAccepted(({ raw }) => {
    const copy = rewritesId
      ? raw.toString().replace(/^Message-ID: <.*>/m, `Message-ID: <tencent_${seed}@qq.com>`)
      : raw;
    const date = new Date(time.now);
    const file = () => imap.add(pathIn(provider, "sent"), copy, { date });
    if (filesSent === "at once") file();
    if (filesSent === "late") lateCopies.push(file);
  });

  // Nothing writes to Mail's library, so all runs read the one template.
  const start = () =>
    startServer(template.folder, time, {
      ...given,
      stateDir: scratch,
      withoutMail: true,
      servers: [serverAccount(address, imap.url, smtp.url)],
    });
  let server = start();

  /** With `hasFault`, one command or journal transaction meets a cut, a refusal, an outage, a cancellation or death. */
  const call = async (tool: string, args: object, hasFault = false): Promise<Answer> => {
    const aim = !hasFault ? /^$/ : dice.chance(0.5) ? DECISIVE : /./;
    let countdown = dice.below(aim === DECISIVE ? 6 : 45);
    const cut = dice.pick(["before", "before", "after", "after", "after", "refuse"] as const);
    const blow = dice.pick(["cut", "cut", "cut", "cut", "outage", "outage", "kill", "cancel"] as const);
    const cancellation = new AbortController();
    let isDown = false;
    let isKilled = false;

    const strikes = (point: string) => {
      if (!aim.test(point) || countdown-- !== 0) return false;
      story.push(`${blow}, ${cut} ${point}`);
      isKilled = blow === "kill";
      isDown = isKilled || blow === "outage";
      if (blow === "cancel") cancellation.abort();
      return true;
    };
    const rule = (protocol: string) => (command: string) => {
      const point = `${protocol} ${/^(?:UID )?\S+/.exec(command)![0]}`;
      if (isDown) return "before";
      if (!strikes(point) || blow === "cancel") return undefined;
      cuts.push(`${point} ${cut}`);
      return cut;
    };
    imap.cut(rule("IMAP"));
    smtp.cut(rule("SMTP"));
    const heard = await server.attempt(tool, args, {
      signal: cancellation.signal,
      // A dead server reaches neither the network nor the journal.
      strike: (point) => (point === "journal" && strikes(point), isKilled ? "kill" : undefined),
    });
    const answer: Answer = isKilled ? { lost: true } : heard;
    const outcome = isKilled ? "killed" : answer.lost ? "cancelled" : (answer.error?._tag ?? "success");
    outcomes.push(outcome);
    story.push(
      `${tool} ${JSON.stringify(args)} -> ${outcome} ${answer.error?.message ?? JSON.stringify(answer.result)}`,
    );
    if (isKilled) {
      await server.stop();
      server = start();
    }
    // What a cancelled call had written may still be on the wire.
    if (answer.lost) await quiet();
    imap.cut();
    smtp.cut();
    return answer;
  };

  /** Waits until the servers have heard nothing for some turns of the event loop. */
  const quiet = async () => {
    for (let [heard, turns] = [-1, 0]; turns < 30; turns++) {
      const now = imap.commands.length + smtp.accepted.length;
      if (now !== heard) [heard, turns] = [now, 0];
      await setImmediate();
    }
  };

  return {
    dice,
    time,
    story,
    outcomes,
    provider,
    address,
    messages,
    imap,
    accepted: smtp.accepted,
    call,
    pathOf: (role: Role) => pathIn(provider, role),
    /** Lets the provider file what it still owes, and the server see it. */
    letProviderFinish: async () => {
      if (lateCopies.length === 0) return;
      await quiet();
      for (const file of lateCopies.splice(0)) file();
      await server.wait(1000);
    },
    check: (holds: boolean, invariant: string) => {
      if (!holds) throw new Error(invariant);
    },
    end: async () => {
      await server.stop();
      rmSync(scratch, { recursive: true, force: true });
    },
  };
};

export type ServerTrial = ReturnType<typeof startServerTrial>;
