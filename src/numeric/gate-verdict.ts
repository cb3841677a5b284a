import type { Interval } from "./statistics.ts";

export type GateVerdict = "fixed" | "persists" | "unclear";

export function verdictAgainst(threshold: number, interval: Interval | null): GateVerdict {
  if (interval && interval[1] < threshold) return "fixed";
  return interval && interval[0] > threshold ? "persists" : "unclear";
}
