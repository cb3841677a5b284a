import { isDecided, isFailure } from "../../grading/graded-case.ts";
import { type Interval, Z_95 } from "../../numeric/statistics.ts";
import { caseKeyIn } from "./case-key.ts";
import type { CaseRun } from "./case-run.ts";
import type { PairedChecks } from "./comparison.ts";

/** McNemar's exact test: twice the chance of a split this uneven among the cases on which two models differ. */
export function mcNemar(a: number, b: number): number {
  let logTerm = -(a + b) * Math.LN2;
  let tail = 0;
  for (let k = 0; k <= Math.min(a, b); k++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((a + b - k) / (k + 1));
  }
  return Math.min(1, 2 * tail);
}

/** Agresti and Min's interval. Half a case is added to each cell, so it has a width even when the models never differ. */
function pairedInterval(onlyFirst: number, onlyLater: number, cases: number): Interval {
  const total = cases + 2;
  const centre = (onlyLater - onlyFirst) / total;
  const reach = (Z_95 * Math.sqrt(onlyFirst + onlyLater + 1 - total * centre ** 2)) / total;
  return [Math.max(-1, centre - reach), Math.min(1, centre + reach)];
}

/** `undefined` when no case was decided in both. */
export function pairChecks(first: CaseRun, later: CaseRun): PairedChecks | undefined {
  const caseKey = caseKeyIn([first, later]);
  const [before, after] = [first, later].map(
    ({ results }) => new Map(results.map((each) => [caseKey(each.case), each])),
  );
  const shared = [...before!].flatMap(([key, result]) =>
    after!.has(key) ? [[result, after!.get(key)!] as const] : [],
  );
  const pairs = shared.filter((pair) => pair.every(isDecided));
  if (pairs.length === 0) return undefined;
  const cell = (firstFails: boolean, laterFails: boolean): number =>
    pairs.filter(([a, b]) => isFailure(a) === firstFails && isFailure(b) === laterFails).length;
  const [onlyFirstFailed, onlyLaterFailed] = [cell(true, false), cell(false, true)];
  return {
    first: first.index,
    later: later.index,
    cases: pairs.length,
    undecided: shared.length - pairs.length,
    bothFailed: cell(true, true),
    onlyFirstFailed,
    onlyLaterFailed,
    difference: (onlyLaterFailed - onlyFirstFailed) / pairs.length,
    interval: pairedInterval(onlyFirstFailed, onlyLaterFailed, pairs.length),
    pValue: mcNemar(onlyFirstFailed, onlyLaterFailed),
  };
}
