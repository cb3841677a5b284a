import { type CallIntent, type CallLedger, type CallUsage, type Cost, sumCosts } from "./call-ledger.ts";
import { type RunLimits, RunStopped } from "./run-stopped.ts";

/** Sums of prices are inexact, and five cents should pay for five calls of a cent. */
const ROUNDING_USD = 1e-12;

/** A call that has been admitted and recorded as sent. */
export interface Admitted {
  /** For each attempt. */
  reservedUsd: number | null;
  /** Counts a failed attempt, and records the next once the cap has room for it. False when it never will. */
  retry(failed: CallUsage): Promise<boolean>;
  /** `usage` is the last attempt's. An attempt whose cost is `null` counts at its reservation. */
  finish(state: "replied" | "failed", usage: CallUsage, result: unknown): void;
  /** Gives up its place in flight, however it ended. */
  release(): void;
}

/** Holds a run to its caps, counting earlier processes and the most that the attempts in flight can cost. */
export class Spending {
  /** Of the calls that have ended, but with every call counted. */
  cost: Cost;
  /** What ended attempts cost, with their reservations standing in where that is unknown. */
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

  /** What the dollar cap leaves once the attempts that have ended are paid. */
  get remainingUsd(): number {
    return (this.limits.maxUsd ?? Infinity) - this.settledUsd;
  }

  get hasCallsWaiting(): boolean {
    return this.waiting.length > 0;
  }

  /** Records the call if the caps allow. Otherwise it gives the reason to stop, or `undefined` to ask again after `turn`. */
  admit(intent: CallIntent): Admitted | RunStopped | undefined {
    const { maxCalls = Infinity, maxUsd } = this.limits;
    if (this.cost.calls >= maxCalls)
      return new RunStopped("max-calls", `The cap of ${maxCalls} calls was reached. Raise --max-calls.`);
    if (maxUsd === undefined) return this.begin(intent);

    const dearest = this.dearest.get(intent.role);
    const reservedUsd = Math.max(intent.reservedUsd ?? 0, dearest ?? 0);
    const fits = this.hasRoomFor(reservedUsd);
    // A role's first attempt goes alone, to learn what one really costs.
    if (this.inFlight > 0 && (!fits || (dearest === undefined && reservedUsd > 0))) return undefined;
    if (!fits) return new RunStopped("max-usd", `The next call could pass the cap of $${maxUsd}. Raise --max-usd.`);
    return this.begin({ ...intent, reservedUsd });
  }

  /** Resolves when an attempt in flight has ended. */
  turn(): Promise<void> {
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  private hasRoomFor(usd: number): boolean {
    return this.reservedUsd + usd <= this.remainingUsd + ROUNDING_USD;
  }

  private begin(intent: CallIntent): Admitted {
    const id = this.ledger.begin(intent);
    this.cost = { ...this.cost, calls: this.cost.calls + 1 };
    const reserved = intent.reservedUsd ?? 0;
    let billed = sumCosts([]);
    let countedUsd = 0;
    let isInFlight = false;

    const reserve = (): void => {
      isInFlight = true;
      this.inFlight++;
      this.reservedUsd += reserved;
    };
    const settle = (usage: CallUsage): void => {
      if (!isInFlight) return;
      isInFlight = false;
      billed = sumCosts([billed, { ...usage, calls: 0 }]);
      countedUsd += usage.usd ?? reserved;
      this.settledUsd += usage.usd ?? reserved;
      this.reservedUsd = --this.inFlight === 0 ? 0 : this.reservedUsd - reserved;
      for (const wake of this.waiting.splice(0)) wake();
    };
    const noteCost = (usd: number): void => {
      this.dearest.set(intent.role, Math.max(this.dearest.get(intent.role) ?? 0, usd));
    };

    reserve();
    return {
      reservedUsd: intent.reservedUsd,
      retry: async (failed) => {
        // An attempt that cost nothing hands its reservation on.
        if (failed.usd === 0 && failed.inputTokens === 0) return true;
        settle(failed);
        noteCost(0);
        while (!this.hasRoomFor(reserved)) {
          if (this.inFlight === 0) return false;
          await this.turn();
        }
        if (intent.reservedUsd !== null) this.ledger.reserve(id, countedUsd + reserved);
        reserve();
        return true;
      },
      finish: (state, usage, result) => {
        settle(usage);
        if (state === "replied") noteCost(usage.usd ?? 0);
        this.cost = sumCosts([this.cost, billed]);
        this.ledger.finish(id, state, billed, result);
      },
      release: () => settle({ inputTokens: 0, outputTokens: 0, usd: null }),
    };
  }
}
