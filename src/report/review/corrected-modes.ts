import type { Case } from "../../cases/case.ts";
import { isFailure } from "../../grading/graded-case.ts";
import type { Outcome } from "../../grading/verdict.ts";
import { rateOf } from "../../modes/candidate.ts";
import { type TestResult, withVerdicts } from "../../modes/confirm/verdicts.ts";
import { errorByRule } from "../../modes/describe-by-rule.ts";
import { meetsRule } from "../../modes/meets-rule.ts";
import type { FoundModes, Mode } from "../../modes/mode.ts";
import type { ConfirmPlan } from "../../search/run-confirm.ts";
import type { ReviewedTrial } from "./corrections.ts";

/** The candidates and their rules stay as they were fixed. Members, counts and statuses follow the corrected trials. */
export function correctedModes(
  found: FoundModes,
  tests: ConfirmPlan["tests"],
  trials: Iterable<ReviewedTrial>,
): FoundModes {
  const outcomes = new Map<string | null, Outcome>();
  const newFailures: ReviewedTrial[] = [];
  for (const trial of trials) {
    outcomes.set(trial.case.id, trial.outcome);
    if (trial.original && isFailure(trial) && ["seed", "search"].includes(trial.phase)) newFailures.push(trial);
  }
  const fails = (id: string): boolean => outcomes.get(id) === "failed";
  const ifPassed = (id: string | null): string | null => (outcomes.get(id) === "passed" ? id : null);
  const rate = (cases: Case[]) => rateOf(cases.map(({ id }) => ({ outcome: outcomes.get(id) ?? "errored" })));
  const homeOf = (trial: ReviewedTrial) => found.modes.find(({ rule }) => meetsRule(rule, trial.case));

  const results = new Map<string, TestResult>();
  const modes = found.modes.map((before): Mode => {
    const { test: _test, shrunk, ...mode } = before;
    const arms = mode.fresh.of + mode.controls.of > 0 ? tests.find((each) => each.mode === mode.id) : undefined;
    if (arms) results.set(mode.id, { ...arms, fresh: rate(arms.fresh), controls: rate(arms.controls) });
    const joining = newFailures.filter((trial) => homeOf(trial) === before).map((trial) => trial.case.id);
    const members = [...mode.cases.filter(fails), ...joining];
    return {
      ...mode,
      status: "untested",
      // Fresh cases can bear a mode out although none of the failures that suggested it stands.
      cases: members.length > 0 ? members : (arms?.fresh ?? []).map(({ id }) => id).filter(fails),
      nearbyPass: ifPassed(mode.nearbyPass),
      ...(shrunk && fails(shrunk.failure) && { shrunk: { failure: shrunk.failure, twin: ifPassed(shrunk.twin) } }),
    };
  });
  const decided = withVerdicts(modes, results).filter(({ cases }) => cases.length > 0);
  return {
    ...found,
    modes: decided.map(({ shrunk, ...mode }) => (shrunk && mode.status === "confirmed" ? { ...mode, shrunk } : mode)),
    errors: Object.fromEntries([
      ...Object.entries(found.errors).filter(([id]) => fails(id)),
      ...newFailures.map((trial) => [trial.case.id, errorByRule(trial)]),
    ]),
  };
}
