import type { ProbeSummary } from "../../commands/probe/summary/probe-summary.ts";
import type { FindingSummary, ModeSummary } from "../../commands/probe/summary/shown-modes.ts";
import { count, inert, lines, oneLine, sections, table, titledRows, wrapped } from "../../commands/shared/wording.ts";
import type { FindingRow } from "../../core/finding.ts";
import {
  accountedText,
  behaviourNotes,
  confirmedMeaning,
  controlsName,
  observationsText,
  unexplainedText,
  withinTasksText,
} from "../finding-text.ts";
import { whyNoMode } from "../no-mode.ts";
import { barOf, expectationParts, type Scale, scaleOf } from "../studied-text.ts";
import { descriptionLine, errorsLine, examplesOf, modesSection } from "./modes-text.ts";

const BAR_WIDTH = 12;
const LABEL_WIDTH = 56;
/** Of a table's modes, unless every detail is asked for. */
const ROWS_SHOWN = 6;

export function findingsSection(summary: ProbeSummary, details: boolean): string {
  const { findings = [], modes, accounted, observations } = summary;
  const scale = scaleOf(summary.studied, whole);
  const byId = new Map(modes.map((mode) => [mode.id, mode]));
  const confirmed = findings.flatMap((finding) => finding.modes).length;
  const headline = `${count(findings.length, "finding")}, from ${count(confirmed, `confirmed ${scale.mode}`)}.`;
  const leftOver = unexplainedText(summary);
  return sections(
    lines(
      wrapped("", findings.length > 0 ? inert(`${headline} ${confirmedMeaning(scale)}`) : inert(whyNoMode(summary))),
      observations && wrapped("", oneLine(observationsText(observations), 300)),
      ...behaviourNotes(summary).map((note) => wrapped("", inert(note))),
      accounted && wrapped("", accountedText(accounted, summary)),
      leftOver && wrapped("", oneLine(leftOver, 300)),
    ),
    ...findings.map((finding, index) => findingText(finding, index + 1, byId, scale, details)),
    modesSection(summary, details),
  );
}

const whole = (share: number): string => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

function findingText(
  finding: FindingSummary,
  rank: number,
  byId: ReadonlyMap<string, ModeSummary>,
  scale: Scale,
  details: boolean,
): string {
  const { title, excessFailures, curve, table: values } = finding;
  const modes = finding.modes.map((id) => byId.get(id)!);
  const lead = modes[0]!;
  const share = lead.share === undefined ? "" : ` That is ${whole(lead.share)} of your rows.`;
  const rate = inert(expectationParts(lead, scale, controlsName(lead)).join(""));
  const hasRow = ({ id }: ModeSummary): boolean => !!values?.rows.some(({ mode }) => mode === id);
  // A trend's thresholds are in its curve. Any other mode has a name that the reader has not seen yet.
  const isInCurve = ({ rule: { all } }: ModeSummary): boolean =>
    !!curve && all.length === 1 && all[0]!.feature === lead.rule.all[0]!.feature;
  const besides = modes.filter(
    (mode) => mode.title !== title && (isWritten(mode) || !(mode === lead || hasRow(mode) || isInCurve(mode))),
  );
  return lines(
    wrapped(`${rank}. `, `${oneLine(title, 400)} [${modeIds(finding)}]`),
    descriptionLine(lead),
    !scale.score && `   Accounts for ${count(excessFailures, scale.bad)}.`,
    !values &&
      wrapped(
        "   ",
        `${title.includes(lead.where) ? "Expect" : `For ${oneLine(lead.where, 400)}, expect`} ${rate}${share}`,
      ),
    finding.kind === "spot" && errorsLine(lead, false),
    curve && chart(curve.measure + (curve.isSample ? " (a sample)" : ""), curve.bands, byId, scale),
    values && chart(values.heading, values.rows, byId, scale, details ? Infinity : ROWS_SHOWN),
    finding.instances && chart("the agent", finding.instances, byId, scale),
    !values && lead.test?.withinTasks && wrapped("   ", withinTasksText(lead.test.withinTasks, scale)),
    besides.length > 0 && wrapped("   Includes     ", besides.map((mode) => oneLine(mode.title, 400)).join("; ")),
    examplesOf({ ...lead, typicalFailure: finding.typicalFailure }, false, scale),
  );
}

function isWritten({ isDescribed, title, where }: ModeSummary): boolean {
  return !!isDescribed && !title.includes(where);
}

function modeIds({ modes }: FindingSummary): string {
  return modes.length > 3 ? `${modes[0]} and ${modes.length - 1} more` : modes.join(", ");
}

function chart(
  heading: string,
  rows: readonly FindingRow[],
  byId: ReadonlyMap<string, ModeSummary>,
  scale: Scale,
  most = Infinity,
): string {
  const shown = rows.filter(({ mode }, place) => place < most || mode === undefined);
  const hasModes = rows.some(({ mode }) => mode !== undefined);
  const { figure, text } = scale;
  const expectation = (mode: ModeSummary): string =>
    `${text(scale.expected(mode))} (${scale.intervalOf(mode, "fresh").map(text).join(" to ")})`;
  const cellsOf = (row: FindingRow): string[] => {
    const { label, of, mode } = row;
    const own = byId.get(mode ?? "");
    return [
      label,
      "█".repeat(Math.round(BAR_WIDTH * barOf(row, rows, scale))).padEnd(BAR_WIDTH, "·"),
      text(figure(row)),
      count(of),
      ...(hasModes ? [own?.intervals ? expectation(own) : ""] : []),
    ];
  };
  const head = [oneLine(heading, LABEL_WIDTH), "", scale.heading, "cases", ...(hasModes ? ["expect"] : [])];
  return lines(
    table([head, ...shown.flatMap((row) => titledRows(cellsOf(row), LABEL_WIDTH))], 2).replace(/^/gm, "   "),
    shown.length < rows.length && `     and ${count(rows.length - shown.length)} more, which --details lists`,
  );
}
