import type { Case } from "../cases/case.ts";
import { withOriginInMetadata } from "../cases/origin.ts";
import { messageOf } from "../input/input-error.ts";
import type { Reply } from "../models/model.ts";
import type { PythonRunner } from "../tools/python.ts";
import { gradeCode } from "./code/grade-code.ts";
import type { Judge } from "./judge.ts";
import { gradeByRule } from "./rules/grade-by-rule.ts";
import { tooLongVerdict } from "./too-long.ts";
import { type Grader, OUTCOMES, type Outcome, type Verdict } from "./verdict.ts";

const USUAL_REASON: Record<Outcome, string | null> = {
  passed: null,
  failed: "wrong-answer",
  unverifiable: "no-answer",
  errored: "grader-error",
};

export type Grade = (testCase: Case, reply: Pick<Reply, "text" | "finish">) => Promise<Verdict>;

export interface Graders {
  /** The user's own, which replaces all the others. */
  grader?: Grader;
  judge?: Judge;
  python: PythonRunner;
  signal?: AbortSignal;
}

/** Rules decide what they can decide safely. The rest goes to the judge, or stays unverifiable. */
export function replyGrader({ grader, judge, python, signal }: Graders): Grade {
  return async (testCase, { text, finish }) => {
    // These come before any grader, so that not even the user's own can blame the model for them.
    if (finish === "length") return { outcome: "unverifiable", reason: "truncated" };
    if (finish === "filtered") return { outcome: "errored", reason: "provider-filtered" };
    if (text.trim() === "") return { outcome: "errored", reason: "empty-reply" };
    const tooLong = tooLongVerdict(text);
    if (tooLong) return tooLong;

    if (grader) return gradeWith(grader, testCase, text);
    // A free-text reference may itself decline.
    if (finish === "refusal" && testCase.kind !== "text") return { outcome: "failed", reason: "declined" };
    if (testCase.kind === "code") return gradeCode(testCase, text, python, signal);
    const verdict = gradeByRule(testCase, text);
    // Rules cannot know every other name for a thing, so a judge also hears their failures on free text.
    const isOpen = verdict.reason === "needs-judge" || (testCase.kind === "text" && verdict.reason === "wrong-answer");
    return judge && isOpen ? judge(testCase, text) : verdict;
  };
}

async function gradeWith(grader: Grader, testCase: Case, response: string): Promise<Verdict> {
  try {
    const result = await grader({ case: structuredClone(withOriginInMetadata(testCase)), response });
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
