import { type CallIntent, type CallLedger, type CallUsage, type Cost, sumCosts } from "./call-ledger.ts";
import { type RunLimits, RunStopped } from "./run-stopped.ts";

/** A call that has been admitted and recorded as sent. */
export interface Admitted {
  /** Counts an attempt that the provider may bill although no reply came. False when the cap has no room for another. */
  chargeLostAttempt(): boolean;
  finish(state: "replied" | "failed", usage: CallUsage, result: unknown): void;
  /** Gives up its place in flight, however it ended. */
  release(): void;
}

/** Holds a run to its caps, counting earlier processes and the most that the calls in flight can cost. */
export class Spending {
  /** Of the calls that have ended, but with every call counted. */
  cost: Cost;
  /** What ended calls cost, with their reservations standing in where that is unknown. */
  private settledUsd: number;
  private reservedUsd = 0;
  private inFlight = 0;
  /** By role: the most that a reply has cost. A provider may bill more than a request's size suggests. */
  private readonly dearest: Map<string, number>;
  private waiting: (() => void)[] = [];

  constructor(
    private readonly ledger: CallLedger,
    private readonly limits: RunLimits,
  ) {
    this.cost = sumCosts(ledger.costByRole());
    ({ committedUsd: this.settledUsd, dearest: this.dearest } = ledger.commitments());
  }

  /** What the dollar cap leaves once the calls that have ended are paid. */
  get remainingUsd(): number {
    return (this.limits.maxUsd ?? Infinity) - this.settledUsd;
  }

  /** Records the call if the caps allow. Otherwise it gives the reason to stop, or `undefined` to ask again after `turn`. */
  admit(intent: CallIntent): Admitted | RunStopped | undefined {
    const { maxCalls = Infinity, maxUsd } = this.limits;
    if (this.cost.calls >= maxCalls)
      return new RunStopped("max-calls", `The cap of ${maxCalls} calls was reached. Raise --max-calls.`);
    if (maxUsd === undefined) return this.begin(intent);

    const dearest = this.dearest.get(intent.role);
    const reservedUsd = Math.max(intent.reservedUsd ?? 0, dearest ?? 0);
    const fits = this.reservedUsd + reservedUsd <= this.remainingUsd;
    // A role's first call goes alone, to learn what one really costs.
    if (this.inFlight > 0 && (!fits || (dearest === undefined && reservedUsd > 0))) return undefined;
    if (!fits) return new RunStopped("max-usd", `The next call could pass the cap of $${maxUsd}. Raise --max-usd.`);
    return this.begin({ ...intent, reservedUsd });
  }

  /** Resolves when a call in flight has ended. */
  turn(): Promise<void> {
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  private begin(intent: CallIntent): Admitted {
    const id = this.ledger.begin(intent);
    const reserved = intent.reservedUsd ?? 0;
    let lostUsd = 0;
    this.cost = { ...this.cost, calls: this.cost.calls + 1 };
    this.reservedUsd += reserved;
    this.inFlight++;
    return {
      chargeLostAttempt: () => {
        lostUsd += reserved;
        this.settledUsd += reserved;
        return this.reservedUsd <= this.remainingUsd;
      },
      finish: (state, usage, result) => {
        const billed = { ...usage, usd: usage.usd === null ? null : usage.usd + lostUsd };
        this.ledger.finish(id, state, billed, result);
        this.cost = sumCosts([this.cost, { ...billed, calls: 0 }]);
        this.settledUsd += usage.usd ?? reserved;
        if (state === "replied")
          this.dearest.set(intent.role, Math.max(this.dearest.get(intent.role) ?? 0, usage.usd ?? 0));
      },
      release: () => {
        this.reservedUsd = --this.inFlight === 0 ? 0 : this.reservedUsd - reserved;
        for (const wake of this.waiting.splice(0)) wake();
      },
    };
  }
}
