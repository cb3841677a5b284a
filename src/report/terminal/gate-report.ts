import { gateRows, gateTitle } from "../gate/gate-rows.ts";
import type { GateSummary } from "../gate/gate-summary.ts";
import { costSection, heading, undecidedLines } from "./overview.ts";
import { lines, oneLine, sections, wrapped } from "./text.ts";

const ENDINGS = {
  passed: "Gate passed: nothing was shown to persist.",
  failed: "Gate failed: a weakness persists.",
  undecided: "Gate undecided: too little could be graded.",
};

export function gateReport(summary: GateSummary): string {
  const rows = gateRows(summary).slice(0, summary.findings.length);
  const origin =
    summary.kind === "probe" && (summary.casesFrom === "new" ? "new cases" : "the cases that confirmed it");
  return sections(
    heading(gateTitle(summary), summary),
    lines(
      origin
        ? `Each confirmed mode, on ${origin} (95% intervals)`
        : "Each scenario's worst states, on new samples (95% intervals)",
      ...rows.flatMap(({ name, verdict, detail }) => [
        wrapped(`  ${verdict.padEnd(10)}`, oneLine(name, 200)),
        wrapped(" ".repeat(12), detail),
      ]),
      ...undecidedLines(summary.undecided),
    ),
    costSection(summary),
    ENDINGS[summary.gate.result],
  );
}
