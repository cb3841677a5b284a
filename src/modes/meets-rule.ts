import type { Case } from "../cases/case.ts";
import { covers } from "../sources/tasks/region.ts";
import type { ModeRule } from "./mode.ts";
import { traitsOf } from "./traits.ts";

/** For the rules that can be read off a case. A neighbourhood needs vectors, so it meets none here. */
export function meetsRule(rule: ModeRule, testCase: Case): boolean {
  if (rule.kind === "task") return covers(rule, testCase);
  return rule.kind === "trait" && traitsOf(testCase).includes(rule.trait);
}
