/** What a rate limit leaves of the concurrency. */
const BACK_OFF = 0.6;
/** Rate limits in a row that show a limit on calls over time, which fewer calls at once cannot keep. */
const REFUSALS_TO_PAUSE = 3;
/** Each such run of refusals halves how fast the concurrency grows back, and each success restores a little. */
const GROWTH = { least: 1 / 16, recovery: 1.005 };

/**
 * How fast one provider may be called, shared by every model that it serves. A rate limit cuts the calls allowed at
 * once, and each round of successes adds up to one again.
 */
class Pace {
  /** Counts replies, so that a call that failed can tell whether the provider is answering others. */
  successes = 0;
  private limit = Infinity;
  private active = 0;
  /** Attempts that began before the latest cut do not cut again. */
  private cuts = 0;
  private refusals = 0;
  private growth = 1;
  private pause: Promise<void> | undefined;
  private readonly waiting: (() => void)[] = [];

  get refusesAll(): boolean {
    return this.refusals >= REFUSALS_TO_PAUSE;
  }

  /** Waits for a turn. Resolves to the function that ends it. */
  async begin(): Promise<(result: "success" | "rate-limit" | "other") => void> {
    while (this.pause || this.active >= Math.floor(this.limit)) {
      await (this.pause ?? new Promise<void>((resolve) => this.waiting.push(resolve)));
    }
    this.active++;
    const { cuts } = this;
    return (result) => {
      if (result === "rate-limit" && ++this.refusals === REFUSALS_TO_PAUSE)
        this.growth = Math.max(GROWTH.least, this.growth / 2);
      if (result === "success") {
        this.refusals = 0;
        this.successes++;
        this.limit += this.growth / this.limit;
        this.growth = Math.min(1, this.growth * GROWTH.recovery);
      } else if (result === "rate-limit" && cuts === this.cuts) {
        this.cuts++;
        this.limit = Math.max(1, Math.min(this.limit, this.active) * BACK_OFF);
      }
      this.active--;
      for (const wake of this.waiting.splice(0, Math.floor(this.limit) - this.active)) wake();
    };
  }

  /** No call starts until the wait has ended, in either way. */
  hold(wait: Promise<unknown>): void {
    const pause = Promise.allSettled([this.pause, wait]).then(() => {
      if (this.pause === pause) this.pause = undefined;
    });
    this.pause = pause;
  }
}

/** The pace of each provider in a run. */
export type Paces = Map<string, Pace>;

export function paceOf(spec: string, paces: Paces = new Map()): Pace {
  const [source] = spec.split(":", 1) as [string];
  const isService = ["openai", "anthropic", "google", "openrouter", "ollama"].includes(source);
  const provider = isService ? source : (/^compat:.*?@(https?:\/\/[^/?]*)/is.exec(spec)?.[1] ?? spec);
  if (!paces.has(provider)) paces.set(provider, new Pace());
  return paces.get(provider)!;
}
