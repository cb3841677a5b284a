import type { Interval } from "./statistics.ts";

/** The failure rate that a mode is held to. */
export const DEFAULT_THRESHOLD = 0.3;

export type GateVerdict = "fixed" | "persists" | "unclear";

export function verdictAgainst(threshold: number, interval: Interval | null): GateVerdict {
  if (interval && interval[1] < threshold) return "fixed";
  return interval && interval[0] > threshold ? "persists" : "unclear";
}
