import { isDecided, isFailure } from "../../grading/graded-case.ts";
import { pairedTest, twoSidedPValue } from "../../numeric/paired-test.ts";
import { caseKeyIn } from "./case-key.ts";
import type { CaseRun } from "./case-run.ts";
import type { PairedChecks } from "./comparison.ts";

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
  const result = pairedTest(pairs.map(([a, b]) => ({ before: isFailure(a), after: isFailure(b) })));
  return {
    first: first.index,
    later: later.index,
    cases: pairs.length,
    undecided: shared.length - pairs.length,
    bothFailed: result.bothFailed,
    onlyFirstFailed: result.mended,
    onlyLaterFailed: result.broke,
    difference: result.difference,
    interval: result.interval,
    pValue: twoSidedPValue(result),
  };
}
