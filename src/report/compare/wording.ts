import type { Change, Comparison, ModeChanges, ModeEvidence, PairedChecks, PlannerTable } from "./comparison.ts";

// What the terminal and the page both say.

export const CHANGE_NAMES: Record<Change, string> = {
  persists: "persists",
  fixed: "fixed",
  new: "new",
  "newly-found": "newly found",
  absent: "absent",
  unclear: "unclear",
};

export function runLabel({ runs }: Comparison, index: number): string {
  return `#${index + 1} ${runs[index]!.target}`;
}

export function evidenceText({ from, rate: { failed, of }, matched }: ModeEvidence): string {
  if (from === "unselected cases" && of === 0) return "not confirmed here, and no unselected case bears on it";
  const cases = {
    confirmation: "fresh cases",
    "matching mode": "fresh cases",
    gate: "gate cases",
    "unselected cases": from,
  };
  return `${failed} of ${of} ${cases[from]} failed${matched === undefined ? "" : `, as "${matched}"`}`;
}

/** How many modes changed in each way, from the first model to this column's. */
export function changeCounts({ rows }: ModeChanges, column: number): [Change, number][] {
  const changes = Object.keys(CHANGE_NAMES) as Change[];
  return changes
    .map((change): [Change, number] => [
      change,
      rows.filter(({ evidence }) => evidence[column]!.change === change).length,
    ])
    .filter(([, amount]) => amount > 0);
}

export function settlingCommands({ rows }: ModeChanges): string[] {
  return [...new Set(rows.flatMap(({ evidence }) => evidence.flatMap(({ settle }) => settle ?? [])))];
}

export function thresholdText({ threshold }: ModeChanges): string {
  return `A search that misses a mode has not shown it fixed. That takes a 95% interval below ${Math.round(100 * threshold)}% on cases not chosen by their results, or below a gate's own threshold.`;
}

export function pairedText({ first, later, difference, pValue }: PairedChecks): string {
  const finding =
    pValue > 0.05
      ? "No difference is shown"
      : `#${later + 1} fails ${difference < 0 ? "less" : "more"} often than #${first + 1}`;
  return `${finding} (McNemar's exact test, ${pValue < 0.001 ? "p < 0.001" : `p = ${pValue.toFixed(3)}`}).`;
}

export function pointsText({ difference, interval: [low, high] }: PairedChecks): string {
  const points = (share: number): string => `${share > 0 ? "+" : ""}${(100 * share).toFixed(1)}`;
  return `${points(difference)} points (95% interval ${points(low)} to ${points(high)})`;
}

export function amountText(unit: PlannerTable["rows"][number]["unit"], amount: number | null): string {
  if (amount === null) return "n/a";
  if (unit === "share") return `${Math.round(100 * amount)}%`;
  return unit === "count" ? String(amount) : amount.toFixed(2).replace("-0.00", "0.00");
}
