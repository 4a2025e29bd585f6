/**
 * The work that one message may cost. It is counted in steps of about a nanosecond, not in time, so that the same
 * message always reads the same.
 */

/** No real mail comes near it. */
const MESSAGE_STEPS = 100_000_000;

export class Budget {
  private steps = MESSAGE_STEPS;
  private allowance: number;

  /** `allowance` is all the work that the current thread may do. Past it, every further step throws. */
  constructor(allowance = Infinity) {
    this.allowance = allowance;
  }

  /** Counts work that grows only with size, which has limits of its own. Call it before the work. */
  count(steps: number): void {
    if ((this.allowance -= steps) < 0) throw new Error("The work is too much for this thread.");
  }

  /** Pays for work that a small message can multiply. False once the budget is spent: the reader then cuts its text. */
  spend(steps: number): boolean {
    this.count(steps);
    return (this.steps -= steps) >= 0;
  }

  get isSpent(): boolean {
    return this.steps < 0;
  }

  /** What was read is worthless, and the work must start again in another thread. */
  get overran(): boolean {
    return this.allowance < 0;
  }
}
