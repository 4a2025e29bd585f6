/** One Apple event from start to finish: consent, launch, injected faults, cost, and the effects that fall due. */
import type { EventKind, Fault } from "../Switches.ts";
import { COST } from "./Costs.ts";
import { fail, Halt, hang, NOT_PERMITTED } from "./Errors.ts";
import { applyFetch } from "./Fetching.ts";
import { applyFiling } from "./Filing.ts";
import type { Mail } from "./Mail.ts";
import { applySave } from "./Sending.ts";
import type { State } from "./State.ts";

const TIMED_OUT = -1712;

const applyInOrder = (mail: Mail, isDue: (pending: State["pending"][number]) => boolean) => {
  for (;;) {
    const [next] = mail.state.pending.filter(isDue).toSorted((a, b) => a.at - b.at);
    if (next === undefined) return;
    mail.state.pending = mail.state.pending.filter((other) => other !== next);
    const shownAt = Math.min(next.at, mail.state.clock);
    if ("snapshot" in next.change) applySave(mail, next.change, shownAt);
    else if (next.change.kind === "fetch") applyFetch(mail, next.change.accountId);
    else applyFiling(mail, next.change, next.at);
    mail.listings.clear();
  }
};

/** Applies the pending changes that are due by a time. */
export const settle = (mail: Mail, until: number): void => applyInOrder(mail, ({ at }) => at <= until);

/** Mail finishes what it accepted, even if its caller is gone. A lingering copy outlasts any script. */
export const settleAfterScript = (mail: Mail): void =>
  applyInOrder(
    mail,
    ({ at, change }) => at <= mail.state.clock || (!mail.switches.lateChanges && change.kind !== "expunge"),
  );

/** Every matching fault counts the event; the first whose turn it is strikes. */
const faultFor = ({ switches, state }: Mail, event: EventKind, target: string): Fault["kind"] | undefined =>
  switches.faults?.filter(({ on, of = "", skip = 0, times = Infinity }, index) => {
    if ((on !== event && (on !== "any" || event === "start")) || !target.includes(of)) return false;
    const seen = state.faultCounts[index] ?? 0;
    state.faultCounts[index] = seen + 1;
    return seen >= skip && seen < skip + times;
  })[0]?.kind;

/** Undefined if a fault made Mail ignore the event. */
export const withFaults = <Result>(
  mail: Mail,
  event: EventKind,
  target: string,
  work: () => Result,
): Result | undefined => {
  const fault = faultFor(mail, event, target);
  const strike = (when: "before" | "after") => {
    if (fault === `hang-${when}`) hang();
    if (fault === `die-${when}`) throw new Halt("died");
    if (typeof fault === "object" && (fault.after ?? false) === (when === "after")) fail(fault.error);
  };
  if (fault === "ignore") return undefined;
  mail.garbled ||= fault === "garbage";
  strike("before");
  const result = work();
  strike("after");
  return result;
};

const reachMail = ({ switches, state }: Mail) => {
  // The consent prompt blocks until somebody answers it.
  if (switches.automation === "not-asked") hang();
  if (switches.automation === "denied") fail(NOT_PERMITTED);
  if (!state.running) state.clock += COST.launch;
  state.running = true;
};

const reachSystemEvents = ({ switches }: Mail) => {
  if (switches.fromPopUp === "not-asked") hang();
  if (switches.fromPopUp === "no-automation") fail(NOT_PERMITTED);
  if (switches.fromPopUp === "no-accessibility") fail(-25211);
};

export interface AppleEvent {
  readonly to: "Mail" | "System Events";
  readonly kind: EventKind;
  /** The specifier's steps, for the log. */
  readonly target: string;
}

export const sendEvent = <Result>(
  mail: Mail,
  { to, kind, target }: AppleEvent,
  work: () => Result,
): Result | undefined => {
  const { cost, state } = mail;
  mail.events.push(`${kind} ${target}`.trim());
  (to === "Mail" ? reachMail : reachSystemEvents)(mail);
  settle(mail, state.clock);
  state.eventCount++;
  Object.assign(cost, { fixed: COST.event, growing: 0 });
  try {
    const result = withFaults(mail, kind, target, work);
    return cost.fixed + cost.growing > COST.eventTimeout ? fail(TIMED_OUT) : result;
  } finally {
    state.clock += Math.min(cost.fixed + cost.growing, COST.eventTimeout);
    if (kind !== "get") mail.listings.clear();
  }
};
