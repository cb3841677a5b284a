import type { Case } from "../cases/case.ts";
import { messageOf } from "../input/input-error.ts";
import type { Reply } from "../models/model.ts";
import { gradeByRule } from "./rules/grade-by-rule.ts";
import { type Grader, OUTCOMES, type Outcome, type Verdict } from "./verdict.ts";

const USUAL_REASON: Record<Outcome, string | null> = {
  passed: null,
  failed: "wrong-answer",
  unverifiable: "no-answer",
  errored: "grader-error",
};

export async function gradeReply(
  testCase: Case,
  reply: Pick<Reply, "text" | "finish">,
  grader?: Grader,
): Promise<Verdict> {
  // These come before any grader, so that not even the user's own can blame the model for them.
  if (reply.finish === "length") return { outcome: "unverifiable", reason: "truncated" };
  if (reply.finish === "filtered") return { outcome: "errored", reason: "provider-filtered" };
  if (reply.text.trim() === "") return { outcome: "errored", reason: "empty-reply" };

  if (grader) return gradeWith(grader, testCase, reply.text);
  if (reply.finish === "refusal") return { outcome: "failed", reason: "declined" };
  return gradeByRule(testCase, reply.text);
}

async function gradeWith(grader: Grader, testCase: Case, response: string): Promise<Verdict> {
  try {
    const result = await grader({ case: structuredClone(testCase), response });
    const named = typeof result === "boolean" ? (result ? "passed" : "failed") : result;
    const { outcome, reason } = typeof named === "object" && named !== null ? named : { outcome: named, reason: null };
    if (!OUTCOMES.includes(outcome)) {
      throw new Error(`it returned ${JSON.stringify(result)}, which is not one of ${OUTCOMES.join(", ")}`);
    }
    return { outcome, reason: typeof reason === "string" ? reason : USUAL_REASON[outcome] };
  } catch (error) {
    return { outcome: "errored", reason: "grader-error", detail: `Your grader failed: ${messageOf(error)}` };
  }
}
