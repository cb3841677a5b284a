import { type GradedCase, isFailure } from "../../core/graded-case.ts";
import { taskOf } from "../../core/origin.ts";
import { type Belief, beliefsAfter, type Expectations, isEstablished, type Observation } from "./beliefs.ts";
import { FIRST_EXPECTATIONS, learnt } from "./expectations.ts";
import type { TaskFamily } from "./families/family.ts";
import { hypothesesFor } from "./hypotheses.ts";
import type { TaskRule } from "./region.ts";

const LEARNING_STEPS = 4;

/** The likeliest rule for each likely weak spot that has `minFailures`, in the order of `families`. */
export function weakRegions(
  graded: readonly GradedCase[],
  families: readonly TaskFamily[],
  minFailures: number,
): TaskRule[] {
  const observations = new Map(families.map(({ name }) => [name, [] as Observation[]]));
  for (const each of graded) {
    const { family, params } = taskOf(each.case)!;
    observations.get(family)?.push({ params, failed: isFailure(each) });
  }
  const beliefsWith = (expected: Expectations): Belief[][] =>
    families.map((family) =>
      beliefsAfter(observations.get(family.name)!, hypothesesFor(family), expected, minFailures),
    );
  let beliefs = beliefsWith(FIRST_EXPECTATIONS);
  for (let step = 0; step < LEARNING_STEPS; step++) beliefs = beliefsWith(learnt(beliefs.map(([first]) => first!)));
  return beliefs
    .flat()
    .filter((belief) => isEstablished(belief, minFailures))
    .map(({ hypotheses: { family, rules }, likeliest }) => ({
      family: family.name,
      conditions: rules[likeliest.rule]!,
    }));
}
