import type { TaskFamily } from "../cases/families/family.ts";
import { taskOf } from "../cases/families/render.ts";
import { type GradedCase, isFailure } from "../grading/graded-case.ts";
import { type Candidate, rateOf } from "../modes/candidate.ts";
import { covers, ruleText, shareOf } from "../sources/tasks/region.ts";

import { weakRegions } from "../sources/tasks/weak-regions.ts";

/** Past this share of its family, a rule takes its controls from other families, unless the rest was seen to be sound. */
const MOST_OF_A_FAMILY = 0.75;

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
  const rules = weakRegions(graded, families, minFailures).map((rule) => ({
    rule,
    family: families.find(({ name }) => name === rule.family)!,
  }));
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
