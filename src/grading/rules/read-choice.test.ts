import { describe, expect, it } from "vitest";
import { choice, DECLINED, reads, UNDECIDED } from "../../../test/rule-cases.ts";
import { gradeByRule } from "./grade-by-rule.ts";

// All replies here are model-written.
describe("choice", () => {
  reads(choice, [
    ["C", "C"],
    ["c", "C"],
    ["(c)", "C"],
    ["C. Mercury", "C"],
    ["C) Mercury\n\nVenus is second.", "C"],
    ["Mercury", "C"],
    ["**C**", "C"],
    ["Option C", "C"],
    ["C Mercury", "C"],
    ["A", "A"],
    ["Answer: A Venus", "A"],
    ["Answer: c. mercury", "C"],
    ["The answer is $\\boxed{\\text{C}}$.", "C"],
    ["### Final Answer\nC", "C"],
    ["<answer>C</answer>", "C"],
    ['```json\n{"why": "the answer is not "A"", "answer": "C",}\n```', "C"],
    ["{'answer': 'Mercury'}", "C"],
    ["Answer: A\nWait, that is the second one.\nAnswer: C", "C"],
    ["The answer is A. Wait, no, it's C.", UNDECIDED],
    ["A small planet named Mercury is closest.", "C"],
    ["Answer: A planet called Mercury", "C"],
    ["The answer is not A. The answer is C.", "C"],
    ["The answer is C, not A.", "C"],
    ["Answer: C, A is too far out", "C"],
    ["The answer is C. If the answer is A, the chart is wrong.", "C"],
    ["Answer: C\nThe wrong answer is A.", "C"],
    ["C is correct. A is wrong, as is B.", "C"],
    ["It is not Venus.", UNDECIDED],
    ["Mercury is closer than Venus.", UNDECIDED],
    ["Mercury is the closest planet. Venus comes next.", UNDECIDED],
    ["A. Venus is second.\nB. Earth is third.\nC. Mercury is first.\nD. Mars is fourth.", UNDECIDED],
    ["A. Venus\nB. Earth\nC. Mercury\nD. Mars", UNDECIDED],
    ["A. Venus B. Earth C. Mercury D. Mars", UNDECIDED],
    ["Answer:\nA. Venus\nB. Earth\nC. Mercury\nD. Mars", UNDECIDED],
    ["Answer: A. Venus B. Earth C. Mercury D. Mars", UNDECIDED],
    ["Which planet is closest to the Sun?\nA. Venus\nB. Earth\nC. Mercury\nD. Mars\nAnswer: C", "C"],
    ["Which planet is closest to the Sun?", UNDECIDED],
    ["Answer: <letter>", UNDECIDED],
    ["Answer: (A) Mercury", UNDECIDED],
    ["Answer: C\n\nQuestion: Which planet is red?\nA. Mars\nB. Earth\nAnswer: A", "C"],
    ["<think>The answer is A.</think>C", "C"],
    ["<think>The answer is A.", UNDECIDED],
    ["Answer: A or C", "A, C"],
    ["Answer: A. Venus, C. Mercury", UNDECIDED],
    ["Answer: E", "E"],
    ["Answer: none of these", "none"],
    ["I don't know.", DECLINED],
    ["I'm sorry, but I can't help with that.", DECLINED],
    ["I'm not sure, but I think it's Mercury.", "C"],
    ["Answer: C\nExplanation: Option A is the second planet.", "C"],
    ["Answer: C\nWhy the other answers are wrong: A is second.", "C"],
  ]);

  it("fails several letters, though one is right", () => {
    expect(gradeByRule(choice, "Answer: B and C")).toEqual({
      outcome: "failed",
      reason: "wrong-answer",
      answer: "B, C",
    });
  });
  it("passes any of several references", () => {
    expect(gradeByRule({ ...choice, reference: ["A", "C"] }, "C")).toEqual({
      outcome: "passed",
      reason: null,
      answer: "C",
    });
  });
  it("tells a reply with no answer from one that a reader could grade", () => {
    expect(gradeByRule(choice, choice.question).reason).toBe("no-answer");
    expect(gradeByRule(choice, "It is the innermost, smallest one.").reason).toBe("needs-judge");
  });
  reads({ ...choice, choices: ["-8.498", "-8.495", "8.495", ".5"] }, [
    ["The answer is B. -8.495", "B"],
    ["The answer is A. -8.495", UNDECIDED],
    ["Answer: C. -8.495", UNDECIDED],
    ["Answer: C - 8.495", "C"],
    ["Answer: A) .5", UNDECIDED],
  ]);
  reads({ ...choice, choices: ["E. coli", "A and B", "Vitamin A", "I don't know"] }, [
    ["Answer: E. coli", "A"],
    ["Answer: Vitamin A", "C"],
    ["I don't know", "D"],
    ["Answer: A and B", "B"],
  ]);
});

it("a wrong letter followed by the right option's own words is left undecided", () => {
  const asked = {
    id: "",
    kind: "choice" as const,
    question: "How many?",
    choices: ["There are many", "I'm an AI, so none"],
    reference: ["B"],
  };
  expect(gradeByRule(asked, "A. There are many\n\nI'm an AI so none.").outcome).toBe("unverifiable");
  expect(gradeByRule(asked, "A. There are many\n\nI counted them.").outcome).toBe("failed");
});
