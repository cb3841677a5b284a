import type { TaskFamily } from "../../cases/families/family.ts";
import { randomParams } from "../../cases/families/space.ts";
import { taskOf } from "../../cases/origin.ts";
import { type GradedCase, isFailure } from "../../grading/graded-case.ts";
import { randomStream } from "../../numeric/random.ts";
import { type Belief, beliefsAbout, isEstablished, weightedSum } from "./beliefs.ts";
import { type Hypotheses, hypothesesFor } from "./hypotheses.ts";
import type { TaskRule } from "./region.ts";

const RULES_COMPARED = 40;
const POINTS_COMPARED = 200;
/** A setting belongs in a rule when it is this likely to lie in the weak spot. */
const SURE_ENOUGH = 0.5;

/** Of the likeliest rules, the one expected to misplace the fewest settings. */
function bestRule(hypotheses: Hypotheses, { weights, exists, failed }: Belief, minFailures: number): number {
  const random = randomStream("rule", hypotheses.family.name);
  const points = Array.from({ length: POINTS_COMPARED }, () => {
    const covering = hypotheses.covering(randomParams(hypotheses.family, random));
    return { covering, worth: weightedSum(weights, covering) / exists - SURE_ENOUGH };
  });
  return [...weights.keys()]
    .filter((rule) => failed[rule]! >= minFailures)
    .sort((a, b) => weights[b]! - weights[a]!)
    .slice(0, RULES_COMPARED)
    .map((rule) => ({ rule, worth: points.reduce((sum, { covering, worth }) => sum + covering[rule]! * worth, 0) }))
    .reduce((best, each) => (each.worth > best.worth ? each : best)).rule;
}

export function rulesOf(family: TaskFamily, graded: readonly GradedCase[], minFailures: number): TaskRule[] {
  if (graded.filter(isFailure).length < minFailures) return [];
  const hypotheses = hypothesesFor(family);
  const observations = graded.map((each) => ({ params: taskOf(each.case)!.params, failed: isFailure(each) }));
  return beliefsAbout(hypotheses, observations, minFailures)
    .filter((belief) => isEstablished(belief, minFailures))
    .map((belief) => ({
      family: family.name,
      conditions: hypotheses.rules[bestRule(hypotheses, belief, minFailures)]!,
    }));
}
