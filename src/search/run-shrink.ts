import { distance } from "fastest-levenshtein";
import { fullQuestion } from "../cases/case.ts";
import { type GradedCase, isFailure } from "../grading/graded-case.ts";
import type { Mode } from "../modes/mode.ts";
import { type Shrinker, smallest } from "../modes/shrink/shrinker.ts";
import type { Draft } from "../sources/generator.ts";
import { askListed } from "../trials/listed-trials.ts";
import type { ConfirmPlan } from "./run-confirm.ts";
import type { ProbeContext } from "./run-phase.ts";

const MOST_CALLS_FOR_A_MODE = 8;
/** Edit distance is quadratic in the length. */
const COMPARED_LENGTH = 2000;

/** Gives each confirmed mode its smallest failing case, and the passing case that reads most like it. */
export async function runShrink(
  context: ProbeContext,
  modes: readonly Mode[],
  { tests }: ConfirmPlan,
  shrink: Shrinker,
  budget: number,
): Promise<Mode[]> {
  const { run, log } = context;
  const confirmed = modes.filter(({ status }) => status === "confirmed");
  const allowance = Math.min(MOST_CALLS_FOR_A_MODE, Math.floor(budget / confirmed.length));
  const trialsOf = (ids: readonly string[]): GradedCase[] => ids.map((id) => log.trials.get(id)!);

  const shrunk = await run.map("shrink", confirmed, async (mode): Promise<Mode> => {
    const { fresh, controls } = tests.find((test) => test.mode === mode.id)!;
    const tried: GradedCase[] = [];
    async function ask(draft: Draft): Promise<GradedCase | undefined> {
      if (tried.length >= allowance) return undefined;
      // Named by its words, so that a resumed run finds it again.
      const testCase = { ...draft, id: log.idOf(draft) ?? `shrink-${log.fingerprint(draft).slice(0, 10)}` };
      const trial = await askListed(context, testCase, { phase: "shrink", parent: mode.cases[0]!, mode: mode.id });
      tried.push(trial);
      return trial;
    }
    const failures = trialsOf([...mode.cases, ...fresh.map(({ id }) => id)]).filter(isFailure);
    const failure = await shrink({ mode, failures, ask });

    const others = trialsOf([
      ...[...controls, ...fresh].map(({ id }) => id),
      ...(mode.nearbyPass ? [mode.nearbyPass] : []),
    ]);
    const passes = [...tried, ...others].filter(({ outcome }) => outcome === "passed");
    const textOf = (graded: GradedCase): string => fullQuestion(graded.case).slice(0, COMPARED_LENGTH);
    const twin = passes.length > 0 ? smallest(passes, (pass) => distance(textOf(pass), textOf(failure))) : undefined;
    return { ...mode, shrunk: { failure: failure.case.id, twin: twin?.case.id ?? null } };
  });
  return modes.map((mode) => shrunk.find(({ id }) => id === mode.id) ?? mode);
}
