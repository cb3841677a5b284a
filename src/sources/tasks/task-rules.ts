import type { GradedCase } from "../../core/graded-case.ts";
import type { Region, Rule } from "../../core/rule.ts";
import type { TaskFamily } from "./families/family.ts";
import { ruleText, type TaskRule } from "./region.ts";
import { weakRegions } from "./weak-regions.ts";

/** The family and settings that a rule names. `undefined` when it is not about one family. */
export function taskRuleOf([first, ...conditions]: Rule): TaskRule | undefined {
  if (first?.feature !== "family") return undefined;
  return { family: String(first.oneOf![0]), conditions };
}

/**
 * A rule for each weak spot that the results point to. Fitting rules both merges and splits: all failures that one rule
 * explains are one mode however they read, and a family with two weak regions gets two.
 */
export function taskRegions(graded: readonly GradedCase[], families: readonly TaskFamily[], minFailures = 3): Region[] {
  return weakRegions(graded, families, minFailures).map(({ family, conditions }) => {
    const home = { feature: "family", oneOf: [family] };
    return {
      rule: [home, ...conditions],
      // A whole family has no controls of its own.
      within: conditions.length === 0 && families.length > 1 ? [] : [home],
      where: ruleText(conditions, families.find(({ name }) => name === family)!),
    };
  });
}
