import type { Comparison, ModeChanges, Overlap, PairedChecks, PlannerTable } from "../compare/comparison.ts";
import {
  amountText,
  CHANGE_NAMES,
  changeCounts,
  evidenceText,
  pairedText,
  pointsText,
  runLabel,
  settlingCommands,
  thresholdText,
} from "../compare/wording.ts";
import { count, inert, lines, oneLine, percentRange, sections, table, wrapped } from "./text.ts";

export function compareReport(comparison: Comparison): string {
  const { runs, notes, embedder, modes, overlaps, paired, planners } = comparison;
  return sections(
    lines(
      `Comparison of ${count(runs.length, "run")}`,
      table(
        runs.map(({ run, kind, target }, index) => [`#${index + 1}`, kind, oneLine(target), oneLine(run)]),
        4,
      ),
      runs.some(({ synthetic }) => synthetic) &&
        "  The planted model is synthetic: its results say nothing about a real one.",
      embedder && `  Failures are embedded by ${oneLine(embedder)}.`,
      ...notes.map((note) => wrapped("  ", inert(note))),
    ),
    modes && modesSection(comparison, modes),
    ...overlaps.map(overlapSection),
    ...paired.map(pairedSection),
    ...planners.map(plannerSection),
  );
}

function modesSection(comparison: Comparison, modes: ModeChanges): string {
  const { columns, rows } = modes;
  if (rows.length === 0) return "No run confirmed a mode, so there are none to compare.";
  const totals = columns.slice(1).map((run, later) => {
    const counts = changeCounts(modes, later + 1).map(([change, amount]) => `${CHANGE_NAMES[change]} ${amount}`);
    return `  ${oneLine(runLabel(comparison, run))}: ${counts.join(", ")}`;
  });
  const details = rows.map(({ title, evidence }) => {
    const cells = evidence.map((each, column) => [
      `  #${columns[column]! + 1}`,
      (each.change ? CHANGE_NAMES[each.change] : each.state).padEnd(CHANGE_NAMES["newly-found"].length),
      `${oneLine(evidenceText(each))}${each.interval ? ` (${percentRange(each.interval)})` : ""}`,
    ]);
    return lines(`  ${oneLine(title)}`, table(cells, 3));
  });
  const commands = settlingCommands(modes);
  return sections(
    lines(`Modes, against ${oneLine(runLabel(comparison, columns[0]!))}`, ...totals),
    lines(...details),
    wrapped("", thresholdText(modes)),
    commands.length > 0 &&
      lines(
        "To settle what is unclear, run these and add their runs to the comparison:",
        ...commands.map((each) => `  ${inert(each)}`),
      ),
  );
}

function overlapSection({ benchmark, probe, sampled, clusters }: Overlap): string {
  return lines(
    `Failure clusters of the benchmark (#${benchmark + 1}) and the probe (#${probe + 1}), on ${count(sampled, "failure")} from each`,
    table([
      ["benchmark only", count(clusters.benchmarkOnly)],
      ["both", count(clusters.both)],
      ["probe only", count(clusters.probeOnly)],
    ]),
  );
}

function pairedSection(pair: PairedChecks): string {
  const [first, later] = [`#${pair.first + 1}`, `#${pair.later + 1}`];
  return lines(
    `${later} against ${first}, on ${count(pair.cases, "shared case")}`,
    table([
      ["both failed", count(pair.bothFailed)],
      [`only ${first} failed`, count(pair.onlyFirstFailed)],
      [`only ${later} failed`, count(pair.onlyLaterFailed)],
    ]),
    `  The error rate changes by ${pointsText(pair)}.`,
    `  ${pairedText(pair)}`,
    pair.undecided > 0 && `  This leaves out ${count(pair.undecided, "shared case")} that a run could not decide.`,
  );
}

function plannerSection({ title, columns, rows }: PlannerTable): string {
  const body = rows.map(({ label, unit, values }) => [
    oneLine(label, 50),
    ...values.map(({ value, interval }) => {
      const range = interval ? ` (${interval.map((end) => amountText(unit, end)).join(" to ")})` : "";
      return amountText(unit, value) + range;
    }),
  ]);
  return lines(`${oneLine(title)}, with 95% intervals`, table([["", ...columns.map((run) => `#${run + 1}`)], ...body]));
}
