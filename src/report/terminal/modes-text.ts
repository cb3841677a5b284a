import type { Rate } from "../../numeric/significance.ts";
import type { Interval } from "../../numeric/statistics.ts";
import type { Example, ModeSummary, ProbeSummary } from "../probe-summary.ts";
import { count, lines, oneLine, percentRange, sections, wrapped } from "./text.ts";

/** When nothing is confirmed, this many candidates are shown with their examples. */
const CANDIDATES_IN_FULL = 5;

export function modesSection({ modes, counts, grouping, failsEverywhere }: ProbeSummary): string {
  if (counts.failed === 0) return "No failures were found.";
  if (!grouping) return "Failures are grouped into modes when the search ends.";
  const [confirmed, rejected, untested] = ["confirmed", "rejected", "untested"].map((status) =>
    modes.filter((mode) => mode.status === status),
  ) as [ModeSummary[], ModeSummary[], ModeSummary[]];
  const apart = (title: string, list: ModeSummary[]): string | false => {
    const isInFull = (mode: ModeSummary): boolean => confirmed.length === 0 && modes.indexOf(mode) < CANDIDATES_IN_FULL;
    return (
      list.length > 0 && lines(title, ...list.map((mode) => (isInFull(mode) ? inFull(mode, "- ") : inBrief(mode))))
    );
  };
  const reasons = new Set(untested.flatMap(({ whyUntested }) => whyUntested ?? []));
  return sections(
    confirmed.length > 0
      ? `${count(confirmed.length, "confirmed failure mode")}, strongest first. Each predicted fresh cases, at a false discovery rate of 5%.`
      : `No failure mode was confirmed. ${failsEverywhere ? "The model fails most cases wherever it is tested, so it has no weak spot to single out." : "A larger --budget may find one."}`,
    ...confirmed.map((mode, index) => inFull(mode, `${index + 1}. `)),
    apart("Rejected: fresh cases showed no difference from controls", rejected),
    apart(`Untested${reasons.size === 1 ? `. ${oneLine([...reasons][0]!, 300)}` : ""}`, untested),
    reasons.size > 1 && lines(...untested.map(({ id, whyUntested }) => whyUntested && wrapped(`${id}: `, whyUntested))),
  );
}

function rateText({ failed, of }: Rate, interval: Interval): string {
  return `${failed} of ${of} failed (${percentRange(interval)})`;
}

function inBrief({ id, title, cases, test, fresh, controls }: ModeSummary): string {
  const result = test ? `; fresh ${fresh.failed} of ${fresh.of}, controls ${controls.failed} of ${controls.of}` : "";
  return wrapped("- ", `${oneLine(title, 200)} [${id}, ${count(cases.length, "failure")}${result}]`);
}

function inFull(mode: ModeSummary, lead: string): string {
  const { id, title, description, cases, test, intervals, shrunk } = mode;
  const points = test?.difference.map((each) => Math.round(100 * each)).join(" to ");
  const pass = shrunk?.twin ?? mode.nearbyPass;
  return lines(
    wrapped(lead, `${oneLine(title, 200)} [${id}, ${count(cases.length, "failure")}]`),
    test && `   Fresh cases  ${rateText(mode.fresh, intervals!.fresh)}`,
    test && `   Controls     ${rateText(mode.controls, intervals!.controls)}, from ${test.controlsFrom}`,
    test && `   Difference   ${points} points (95% intervals), adjusted p = ${test.adjustedPValue.toPrecision(2)}`,
    wrapped("   ", oneLine(description, 600)),
    shrunk ? exampleLines("Smallest failure", shrunk.failure) : exampleLines("Typical failure", mode.typicalFailure),
    pass && exampleLines(shrunk?.twin ? "Passing twin" : "Nearby pass", pass),
  );
}

export function exampleLines(label: string, { id, question, reference, response }: Example): string {
  return lines(
    `   ${label} (${oneLine(id, 60)})`,
    wrapped("     asked    ", oneLine(question, 280)),
    wrapped("     expected ", oneLine(reference, 90)),
    wrapped("     replied  ", oneLine(response, 180)),
  );
}
