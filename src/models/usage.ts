export interface Usage {
  inputTokens: number;
  /** Includes reasoning tokens, since they are billed as output. */
  outputTokens: number;
  /** `null` when the price is unknown, which is not the same as free. */
  usd: number | null;
}

export const NO_USAGE: Usage = Object.freeze({ inputTokens: 0, outputTokens: 0, usd: 0 });

export function addUsage(first: Usage, second: Usage): Usage {
  return {
    inputTokens: first.inputTokens + second.inputTokens,
    outputTokens: first.outputTokens + second.outputTokens,
    usd: first.usd === null || second.usd === null ? null : first.usd + second.usd,
  };
}

/** Worked out from a reply's text, which leaves out any reasoning that the service kept to itself. */
export interface GuessedUsage extends Usage {
  isGuess: true;
}

export function isUnreported(usage: Usage): boolean {
  return usage.usd === null || "isGuess" in usage;
}

/** A count or a cost as someone else reported it, or `undefined` when it is not one. */
export function reportedAmount(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) && value >= 0 ? value : undefined;
}
