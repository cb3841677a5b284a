import type { Case } from "../cases/case.ts";
import { rateOf } from "../modes/candidate.ts";
import type { Arms, MakeArms } from "../modes/confirm/arms.ts";
import { armSizes, MIN_ARM_SIZE } from "../modes/confirm/sample-sizes.ts";
import { type TestResult, withVerdicts } from "../modes/confirm/verdicts.ts";
import type { Suspect } from "../modes/find-modes.ts";
import type { FoundModes, Mode } from "../modes/mode.ts";
import type { Draft } from "../sources/generator.ts";
import { askListed } from "../trials/listed-trials.ts";
import type { ProbeContext } from "./run-phase.ts";

/** Candidates, rules, cases and sample sizes. All are fixed, and on disk, before the first fresh case is asked. */
export interface ConfirmPlan extends FoundModes {
  type: "confirm-plan";
  /** The seed and search trials behind it. A search that has gone on since needs a new plan. */
  basis: number;
  tests: ({ mode: string } & Arms<Case>)[];
}

function isTestable({ fresh, controls }: Arms<Draft>): boolean {
  return Math.min(fresh.length, controls.length) >= MIN_ARM_SIZE;
}

export async function planTests(
  { run, log }: ProbeContext,
  suspects: readonly Suspect[],
  makeArms: MakeArms,
  budget: number,
): Promise<Pick<ConfirmPlan, "modes" | "tests">> {
  const trials = [...log.trials.values()];
  const seeds = rateOf(trials.filter(({ phase }) => phase === "seed"));
  const background = { gradedShare: rateOf(trials).of / trials.length, usualRate: seeds.failed / (seeds.of + 1) };
  const made = new Map<Suspect, Arms<Draft>>();
  // What a candidate with too few cases cannot use goes to those that are still waiting.
  for (;;) {
    const testable = [...made.values()].filter(isTestable);
    const left = testable.reduce((sum, { fresh, controls }) => sum - fresh.length - controls.length, budget);
    const waiting = suspects.filter((suspect) => !made.has(suspect));
    const sizes = armSizes(waiting, left, background, testable.length > 0);
    const served = waiting.filter(({ id }) => sizes.get(id)! > 0);
    if (served.length === 0) break;
    const arms = await run.map("fresh cases", served, (suspect) => makeArms(suspect, sizes.get(suspect.id)!));
    for (const [index, suspect] of served.entries()) made.set(suspect, arms[index]!);
  }
  let number = 0;
  const named = ({ id, ...draft }: Draft): Case => ({ id: id ?? log.freeId(`confirm-${++number}`), ...draft });
  const tests: ConfirmPlan["tests"] = [];
  const modes = suspects.map((suspect): Mode => {
    const { inside: _inside, outside: _outside, ...mode } = suspect;
    const arms = made.get(suspect);
    if (!arms) return { ...mode, whyUntested: "The confirmation budget did not reach it. Raise --confirm-budget." };
    if (!isTestable(arms)) return { ...mode, whyUntested: arms.shortage };
    tests.push({
      mode: mode.id,
      fresh: arms.fresh.map(named),
      controls: arms.controls.map(named),
      controlsFrom: arms.controlsFrom,
    });
    return mode;
  });
  return { modes, tests };
}

export async function runConfirm(context: ProbeContext, { modes, tests }: ConfirmPlan): Promise<Mode[]> {
  const { run, log } = context;
  // The arms take turns, so that a provider's bad minute cannot fall on one of them. A row may serve two tests.
  const entries = tests.flatMap(({ mode, fresh, controls }) =>
    Array.from({ length: Math.max(fresh.length, controls.length) }, (_, index) => [
      { testCase: fresh[index], mode, arm: "fresh" as const },
      { testCase: controls[index], mode, arm: "control" as const },
    ]).flat(),
  );
  const distinct = new Map(entries.reverse().flatMap((entry) => (entry.testCase ? [[entry.testCase.id, entry]] : [])));
  await run.map("confirm", [...distinct.values()].reverse(), ({ testCase, mode, arm }) =>
    askListed(context, testCase!, { phase: "confirm", parent: null, mode, arm }),
  );
  const rate = (cases: Case[]) => rateOf(cases.map(({ id }) => log.trials.get(id)!));
  const results = tests.map(({ mode, fresh, controls, controlsFrom }): [string, TestResult] => [
    mode,
    { fresh: rate(fresh), controls: rate(controls), controlsFrom },
  ]);
  return withVerdicts(modes, new Map(results));
}
