import type { TaskFamily } from "../../cases/families/family.ts";
import { taskOf } from "../../cases/families/render.ts";
import { randomParams } from "../../cases/families/space.ts";
import { type GradedCase, isFailure } from "../../grading/graded-case.ts";
import { type Candidate, rateOf } from "../../modes/candidate.ts";
import { randomStream } from "../../numeric/random.ts";
import { type Belief, beliefsAbout, isEstablished, weightedSum } from "./beliefs.ts";
import { type Hypotheses, hypothesesFor } from "./hypotheses.ts";
import { covers, ruleText, shareOf, type TaskRule } from "./region.ts";

const RULES_COMPARED = 40;
const POINTS_COMPARED = 200;
/** A setting belongs in a rule when it is this likely to lie in the weak spot. */
const SURE_ENOUGH = 0.5;

/** Past this share of its family, a rule takes its controls from other families, unless the rest was seen to be sound. */
const MOST_OF_A_FAMILY = 0.75;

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

function rulesOf(family: TaskFamily, graded: readonly GradedCase[], minFailures: number): TaskRule[] {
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

/**
 * A rule for each weak spot that the results point to. Fitting rules both merges and splits: all failures that one rule
 * explains are one mode however they read, and a family with two weak regions gets two.
 */
export function taskCandidates(
  graded: readonly GradedCase[],
  families: readonly TaskFamily[],
  minFailures = 3,
): Candidate[] {
  const byFamily = new Map(families.map(({ name }) => [name, [] as GradedCase[]]));
  for (const each of graded) byFamily.get(taskOf(each.case)!.family)?.push(each);
  const rules = families.flatMap((family) =>
    rulesOf(family, byFamily.get(family.name)!, minFailures).map((rule) => ({ rule, family })),
  );
  const unexplained = graded.filter((each) => !rules.some(({ rule }) => covers(rule, each.case)));

  const taken = new Set<GradedCase>();
  return rules.flatMap(({ rule, family }) => {
    const inside = byFamily.get(family.name)!.filter((each) => covers(rule, each.case));
    const members = inside.filter((each) => isFailure(each) && !taken.has(each));
    if (members.length < Math.max(minFailures, inside.filter(isFailure).length / 2)) return [];
    for (const member of members) taken.add(member);
    const rest = rateOf(byFamily.get(family.name)!.filter((each) => !covers(rule, each.case)));
    const isBroad =
      shareOf(rule.conditions, family) > MOST_OF_A_FAMILY && rest.of - rest.failed < Math.max(2, rest.failed);
    const outside = unexplained.filter((each) => isBroad || taskOf(each.case)!.family === family.name);
    return [
      {
        rule: { kind: "task", ...rule, isBroad },
        label: ruleText(rule.conditions, family),
        members,
        inside: rateOf(inside),
        outside: rateOf(outside),
      },
    ];
  });
}
