import type { ResultRow } from "../cases/results/read-results.ts";
import { LONGEST_VALUE } from "../features/shape.ts";
import type { GradedCase } from "../grading/graded-case.ts";
import { gradeByRule } from "../grading/rules/grade-by-rule.ts";
import type { Verdict } from "../grading/verdict.ts";

/** A row of a file, or a case of one of our runs with its verdict. */
export type Result = ResultRow & { verdict?: Verdict };

/** The answer that a failing reply gave, which tells its error. */
function answerIn({ case: testCase, response }: ResultRow): string | undefined {
  const said = response?.trim();
  if (!said) return undefined;
  const isShort = said.length <= LONGEST_VALUE && !said.includes("\n");
  if (testCase.reference.length === 0 || testCase.kind === "code") return isShort ? said : undefined;
  const isLabel = isShort && (testCase.kind === "exact" || testCase.kind === "text") && !said.includes(" ");
  return isLabel ? said : (gradeByRule(testCase, said).answer ?? (isShort ? said : undefined));
}

/** A row's own verdict stands. `undefined` for a row that has none, and can be graded. */
export function recordedVerdict(result: Result, hasGrader: boolean): GradedCase | undefined {
  const { case: testCase, response, correct, reason = "wrong-answer", error, verdict } = result;
  const known = { case: testCase, response };
  if (verdict) return { ...known, ...verdict };
  if (error !== undefined) return { ...known, outcome: "errored", reason: "provider-error", detail: error };
  if (correct) return { ...known, outcome: "passed", reason: null };
  if (correct === false) return { ...known, outcome: "failed", reason, answer: result.answer ?? answerIn(result) };
  const canGrade = hasGrader || testCase.reference.length > 0 || testCase.tests;
  if (response === null || !canGrade) return { ...known, outcome: "unverifiable", reason: "no-verdict" };
  return undefined;
}
