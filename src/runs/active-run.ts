import { setMaxListeners } from "node:events";
import pLimit, { type LimitFunction } from "p-limit";
import { type CallIntent, type CallUsage, type Cost, sumCosts } from "./call-ledger.ts";
import { type RunLimits, RunStopped, type WarningEvent } from "./run-stopped.ts";
import type { RunStore } from "./run-store.ts";

export interface Progress {
  stage: string;
  done: number;
  /** The most that the stage will do. */
  total: number;
  failures?: number;
  cost: Cost;
}

export interface RunListeners {
  onProgress?: (progress: Progress) => void;
  onWarning?: (message: string) => void;
}

/** A run while it is being written: it admits calls within the caps, runs work side by side, and stops in good order. */
export class ActiveRun {
  /** Every call takes one, so that a task which makes several at once still keeps within the concurrency. */
  readonly inSlot: LimitFunction;
  private readonly abandon = new AbortController();
  private readonly warned: Set<string>;
  private stopped: RunStopped | undefined;
  /** Includes what is reserved for calls in flight, and what earlier processes spent. */
  private spent: Cost;

  constructor(
    readonly store: RunStore,
    readonly limits: RunLimits,
    private readonly listeners: RunListeners = {},
  ) {
    this.inSlot = pLimit(limits.concurrency);
    setMaxListeners(0, this.abandon.signal);
    this.spent = sumCosts(store.calls.costByRole());
    this.warned = new Set([...store.events<WarningEvent>("warning")].map((event) => event.message));
  }

  /** Aborted when calls in flight are given up. */
  get signal(): AbortSignal {
    return this.abandon.signal;
  }

  /** No call starts after this. The first reason stands, and is returned for the caller to throw. */
  stop(reason: RunStopped): RunStopped {
    this.stopped ??= reason;
    return this.stopped;
  }

  abandonCalls(reason: RunStopped): void {
    this.abandon.abort(this.stop(reason));
  }

  get isInterrupted(): boolean {
    return this.stopped?.reason === "interrupted";
  }

  throwIfStopped(): void {
    if (this.stopped) throw this.stopped;
  }

  /** Records a call that is about to be sent, and returns the function that records how it ended. */
  admit(intent: CallIntent): (state: "replied" | "failed", usage: CallUsage, result: unknown) => void {
    this.throwIfStopped();
    const { maxCalls, maxUsd } = this.limits;
    const reserved = intent.reservedUsd ?? 0;
    if (maxCalls !== undefined && this.spent.calls >= maxCalls) {
      throw this.stop(new RunStopped("max-calls", `The cap of ${maxCalls} calls was reached. Raise --max-calls.`));
    }
    if (maxUsd !== undefined && (this.spent.usd ?? Infinity) + reserved > maxUsd) {
      throw this.stop(new RunStopped("max-usd", `The next call could pass the cap of $${maxUsd}. Raise --max-usd.`));
    }
    const id = this.store.calls.begin(intent);
    this.spent = sumCosts([this.spent, { calls: 1, inputTokens: 0, outputTokens: 0, usd: reserved }]);
    return (state, usage, result) => {
      this.store.calls.finish(id, state, usage, result);
      this.spent = sumCosts([
        this.spent,
        { ...usage, calls: 0, usd: usage.usd === null ? null : usage.usd - reserved },
      ]);
    };
  }

  /**
   * Keeps the slots filled with tasks from `next`, which is asked again whenever one ends; it is over when `next` has
   * nothing and nothing is running. After an error the running tasks still finish, since their calls are paid for.
   */
  async pool(next: () => (() => Promise<void>) | undefined): Promise<void> {
    const errors: unknown[] = [];
    let running = 0;
    let wake = (): void => {};
    for (;;) {
      try {
        while (errors.length === 0 && running < this.limits.concurrency) {
          this.throwIfStopped();
          const task = next();
          if (!task) break;
          running++;
          task()
            .catch((error) => errors.push(error))
            .finally(() => {
              running--;
              wake();
            });
        }
      } catch (error) {
        errors.push(error);
      }
      if (running === 0) break;
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
    if (errors.length > 0) throw errors.find((error) => !(error instanceof RunStopped)) ?? errors[0];
  }

  /** `work` on every item, side by side, with the results in the items' order. */
  async map<Item, Result>(
    stage: string,
    items: readonly Item[],
    work: (item: Item, index: number) => Promise<Result>,
  ): Promise<Result[]> {
    const results: Result[] = [];
    let started = 0;
    let done = 0;
    if (items.length > 0) this.progress({ stage, done, total: items.length });
    await this.pool(() => {
      if (started === items.length) return undefined;
      const index = started++;
      return async () => {
        results[index] = await work(items[index]!, index);
        this.progress({ stage, done: ++done, total: items.length });
      };
    });
    return results;
  }

  /** Work that calls no model, but that a resumed run must find unchanged, such as a tool's result. */
  async once<Result extends object>(key: string, work: () => Promise<Result>): Promise<Result> {
    const stored = this.store.result<Result>(key);
    if (stored) return stored;
    const result = await work();
    this.store.saveResult(key, result);
    return result;
  }

  /** Like `Promise.all`, but it rejects only once every call has ended and is recorded. */
  async all<Result>(work: readonly Promise<Result>[]): Promise<Result[]> {
    await Promise.allSettled(work);
    return Promise.all(work);
  }

  progress(progress: Omit<Progress, "cost">): void {
    this.listeners.onProgress?.({ ...progress, cost: this.spent });
  }

  /** Tells the user once, and keeps the warning for the report. */
  warn(message: string): void {
    if (this.warned.has(message)) return;
    this.warned.add(message);
    this.store.append<WarningEvent>({ type: "warning", message });
    this.listeners.onWarning?.(message);
  }
}
