import type { Usage } from "./model.ts";

export const NO_USAGE: Usage = Object.freeze({ inputTokens: 0, outputTokens: 0, usd: 0 });

export function addUsage(first: Usage, second: Usage): Usage {
  return {
    inputTokens: first.inputTokens + second.inputTokens,
    outputTokens: first.outputTokens + second.outputTokens,
    usd: first.usd === null || second.usd === null ? null : first.usd + second.usd,
  };
}

/** A count or a cost as someone else reported it, or `undefined` when it is not one. */
export function reportedAmount(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) && value >= 0 ? value : undefined;
}
