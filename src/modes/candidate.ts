import type { GradedCase } from "../grading/graded-case.ts";
import type { Rate } from "../numeric/significance.ts";
import type { ModeRule } from "./mode.ts";

/** A group of failures with a rule that says which cases belong to it, before it is described or tested. */
export interface Candidate {
  rule: ModeRule;
  /** The rule in words, where it has some. */
  label?: string;
  members: GradedCase[];
  /** What the search saw. It chose those cases, so these only guide how many fresh ones to ask. */
  inside: Rate;
  outside: Rate;
}

export function rateOf(cases: readonly Pick<GradedCase, "outcome">[]): Rate {
  const failed = cases.filter(({ outcome }) => outcome === "failed").length;
  return { failed, of: failed + cases.filter(({ outcome }) => outcome === "passed").length };
}
