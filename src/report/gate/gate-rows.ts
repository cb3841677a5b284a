import type { Interval } from "../../numeric/statistics.ts";
import { errorRate, totalOf } from "../outcome-counts.ts";
import type { ProbeSummary } from "../probe-summary.ts";
import { countsText } from "../terminal/overview.ts";
import { decimal } from "../terminal/planning-text.ts";
import { percent } from "../terminal/text.ts";
import type { GateSummary } from "./gate-summary.ts";

/** A line of a gate's result, in words, for any format. */
export interface GateRow {
  name: string;
  verdict: string;
  /** `error`: the provider or the harness kept it from being decided. */
  state: "pass" | "fail" | "skip" | "error";
  detail: string;
}

const STATES = {
  fixed: "pass",
  persists: "fail",
  unclear: "skip",
  passed: "pass",
  failed: "fail",
  undecided: "error",
} as const;

export function gateRows(summary: GateSummary | ProbeSummary): GateRow[] {
  const shown = summary.kind === "probe" ? percent : decimal;
  const withInterval = (value: number | null, interval: Interval | null): string =>
    interval ? `${shown(value)} (${interval.map(shown).join(" to ")})` : shown(value);
  const stop = summary.stopMessage
    ? [{ name: "The run", verdict: "stopped early", state: "error", detail: summary.stopMessage } as const]
    : [];

  if (summary.command !== "gate") {
    const { counts, gate, errorRateInterval } = summary;
    const limit = gate ? `; the limit is ${percent(gate.maxErrorRate)}` : "";
    const detail = `${withInterval(errorRate(counts), errorRateInterval)} on ${totalOf(counts)} cases: ${countsText(counts)}${limit}`;
    return [
      { name: "Error rate", verdict: gate?.result ?? "no limit", state: gate ? STATES[gate.result] : "pass", detail },
      ...stop,
    ];
  }
  const unit = summary.kind === "probe" ? "cases" : "samples";
  const rows = summary.findings.map(
    ({ title, verdict, before, now, interval, threshold, measured, isUndecided }): GateRow => {
      const detail = `was ${shown(before)}, now ${withInterval(now, interval)} on ${measured} ${unit}; the threshold is ${shown(threshold)}`;
      return {
        name: title,
        verdict,
        state: isUndecided ? "error" : STATES[verdict],
        detail: isUndecided ? `${detail}; too many could not be graded` : detail,
      };
    },
  );
  return [...rows, ...stop];
}

export function gateTitle(summary: GateSummary | ProbeSummary): string {
  const against = summary.command === "gate" ? ` against ${summary.source.run} (${summary.source.target})` : "";
  return `Check of ${summary.target}${against}`;
}
