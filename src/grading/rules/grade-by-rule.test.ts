import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CASE_KINDS, type Case } from "../../cases/case.ts";
import { gradeByRule } from "./grade-by-rule.ts";

// All replies here are model-written.
const choice: Case = {
  id: "c",
  kind: "choice",
  question: "Which planet is closest to the Sun?",
  choices: ["Venus", "Earth", "Mercury", "Mars"],
  reference: ["C"],
};
const number: Case = {
  id: "n",
  kind: "number",
  question: "A crate holds 6 boxes of 7 pens. How many pens are in the crate?",
  reference: ["42"],
};
const boolean: Case = { id: "b", kind: "boolean", question: "Is 91 a prime number?", reference: ["no"] };
const capital: Case = { id: "e", kind: "exact", question: "What is the capital of France?", reference: ["Paris"] };
const reversed: Case = { id: "r", kind: "exact", question: 'Reverse the word "cat".', reference: ["tac"] };
const sorted: Case = {
  id: "s",
  kind: "exact",
  question: "Sort these words alphabetically: pear, fig, apple",
  reference: ["apple, fig, pear"],
};

const UNDECIDED = "(undecided)";
const DECLINED = "(declined)";

function reads(testCase: Case, rows: [string, string][]) {
  it.each(rows)("%j is read as %s", (response, expected) => {
    const { outcome, reason, answer } = gradeByRule(testCase, response);
    expect(outcome === "unverifiable" ? UNDECIDED : reason === "declined" ? DECLINED : answer).toBe(expected);
  });
}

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
  reads({ ...choice, choices: ["E. coli", "A and B", "Vitamin A", "I don't know"] }, [
    ["Answer: E. coli", "A"],
    ["Answer: Vitamin A", "C"],
    ["I don't know", "D"],
    ["Answer: A and B", "B"],
  ]);
});

describe("number", () => {
  reads(number, [
    ["42", "42"],
    ["42.", "42"],
    ["Forty-two", "42"],
    ["one hundred and five thousand, two hundred six", "105206"],
    ["two and a half", "2.5"],
    ["Answer: $1,234.50", "1234.5"],
    ["Answer: -$5", "-5"],
    ["Answer: −8 °C", "-8"],
    ["Answer: 1 000 000", "1000000"],
    ["Answer: 1.5 million", "1500000"],
    ["Answer: 12 cm²", "12"],
    ["Answer: 12kg", "12"],
    ["Answer: 2½", "2.5"],
    ["\\boxed{-\\dfrac{1}{3}}", "-1/3"],
    ["\\[ \\boxed{1{,}024} \\]", "1024"],
    ["Answer: 3.2 × 10⁻³", "0.0032"],
    ["Answer: 6 × 7 = 42", "42"],
    ["Answer: x = 42", "42"],
    ["Answer: 42 (6 × 7)", "42"],
    ["Answer: 42 pens in 6 boxes", "42"],
    ["Answer: 42 = 6 × 7", "42"],
    ["Answer: 5. That is all.", "5"],
    ["**Answer:**\n\n42", "42"],
    ['{"answer": 42}', "42"],
    ["6 * 7 = 42\n#### 42", "42"],
    ["6 x 7 = 42", "42"],
    ["6 times 7 is 42.", "42"],
    ["The crate holds 6 × 7 pens, which is 42.", "42"],
    ["There are 42 pens in the 6 boxes.", "42"],
    ["42\n\nEach box has 7, and half the crate is 21.", "42"],
    ["There are **42** pens. That is 3.5 dozen.", "42"],
    ["Three boxes hold 21 pens.\nSo the crate holds 42 pens.", "42"],
    ["3 × 7 = 21\n21 × 2 = 42", "42"],
    ["It is 42, not 13.", "42"],
    ["There are 42 pens in the crate. To check, 42 / 7 = 6.", "42"],
    ["The answer is 40. Sorry, the answer is 42.", "42"],
    ["The answer is 40. Wait, 6 × 7 = 42.", UNDECIDED],
    ["Answer: 40\nNo, that's wrong. It is 42.", UNDECIDED],
    ["The answer is the product of 6 and 7.\n6 × 7 = 42", "42"],
    ["The answer is 6 multiplied by 7, which is 42.", "42"],
    ["To find the answer:\n1. Count the boxes: 6\n2. Multiply by 7\nSo there are 42 pens.", "42"],
    ["Answer: First, 3 boxes hold 21 pens. So the crate holds 42 pens.", "42"],
    ["Answer: Each box has 7 pens.\nSo there are 42 pens.", "42"],
    ["A: 42\n\nQ: What is 2 + 2?\nA: 4", "42"],
    ["42\nQuestion: A crate holds 5 boxes of 3 pens. How many?\nAnswer: 15", "42"],
    ["Answer: 42\nWhat is 9 times 9?\nAnswer: 81", "42"],
    [number.question, UNDECIDED],
    ["A crate holds 6 boxes of 7 pens.", UNDECIDED],
    ["To find the total, we need to count all 6 boxes.", UNDECIDED],
    ["Answer: 41 or 42", UNDECIDED],
    ["Answer: 6 × 7", UNDECIDED],
    ["Answer: 2^5", UNDECIDED],
    ["Answer: 3\\sqrt{2}", UNDECIDED],
    ["Answer: \\frac{\\pi}{2}", UNDECIDED],
    ["Answer: 2 hours 30 minutes", UNDECIDED],
    ["Answer: 3,5", UNDECIDED],
    ["Answer: 40-45", UNDECIDED],
    ["Answer: 1/0", UNDECIDED],
    ["Answer: more than 42", UNDECIDED],
    ["Answer: 3 dozen", UNDECIDED],
    ["Answer: 42k", UNDECIDED],
    ["I cannot answer that for 6 boxes.", DECLINED],
    ["Answer: I don't know", DECLINED],
  ]);

  it.each([
    ["9007199254740993", "9,007,199,254,740,993", "passed"],
    ["9007199254740993", "9007199254740992", "failed"],
    ["42", "42.00", "passed"],
    ["42", "41.999", "failed"],
    ["1/3", "0.33", "passed"],
    ["2/3", "0.667", "passed"],
    ["2/3", "0.666", "passed"],
    ["1/3", "0.34", "failed"],
    ["1/3", "0.3", "unverifiable"],
    ["1/3", "0", "failed"],
    ["3.33", "10/3", "passed"],
    ["0.375", "0.38", "unverifiable"],
    ["0.30000000000000004", "0.3", "passed"],
    ["2.75", "2.7", "failed"],
    ["3.14", "3.1416", "unverifiable"],
    ["0.35", "35%", "passed"],
    ["35%", "0.35", "passed"],
    ["35", "35%", "passed"],
    ["35", "0.35", "failed"],
    ["1/3", "33.3%", "passed"],
    ["2", "2 million", "failed"],
    ["2π", "6.28", "unverifiable"],
    ["-2/3", "-0.67", "passed"],
  ])("with reference %s, %s is %s", (reference, answer, outcome) => {
    expect(gradeByRule({ ...number, reference: [reference] }, `Answer: ${answer}`).outcome).toBe(outcome);
  });

  it("takes the question's own scale", () => {
    expect(gradeByRule({ ...number, question: "How many, in millions?", reference: ["2"] }, "2 million").outcome).toBe(
      "passed",
    );
  });
  it("passes any integer, however it is dressed, and fails its neighbour", () => {
    const dress = fc.constantFrom(
      "#",
      "Answer: #",
      "The total is **#**.",
      "\\boxed{#}",
      '{"answer": "#"}',
      "Answer: # pens",
    );
    const property = fc.property(fc.bigInt(-(10n ** 30n), 10n ** 30n), dress, fc.boolean(), (value, form, grouped) => {
      const response = form.replace("#", grouped ? value.toLocaleString("en-US") : `${value}`);
      expect(gradeByRule({ ...number, reference: [`${value}`] }, response)).toEqual({
        outcome: "passed",
        reason: null,
        answer: `${value}`,
      });
      expect(gradeByRule({ ...number, reference: [`${value + 1n}`] }, response).outcome).toBe("failed");
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("boolean", () => {
  reads(boolean, [
    ["No", "no"],
    ["**No.** 91 = 7 × 13.", "no"],
    ["False", "no"],
    ["Yes, it is.", "yes"],
    ["Answer: TRUE", "yes"],
    ['{"answer": false}', "no"],
    ["91 is not a prime number.", "no"],
    ["91 is a prime number.", "yes"],
    ["Therefore, 91 isn't a prime number.", "no"],
    ["The statement is not true.", "no"],
    ["No small divisor appears, so yes.", "yes"],
    ["No divisor was tried.", UNDECIDED],
    ["Is it even? No. Does 7 divide it? Yes.", UNDECIDED],
    ["Yes. Wait, 7 divides it, so no.", UNDECIDED],
    ["Answer: yes\nActually 7 divides it.\nAnswer: no", "no"],
    ["Answer: yes or no", UNDECIDED],
    ["Yes/No", UNDECIDED],
    ["Let me check whether 91 is a prime number.", UNDECIDED],
    [boolean.question, UNDECIDED],
    ["No idea.", DECLINED],
    ["Yes\nNo", UNDECIDED],
    ["Answer: No, 91 is not prime, and that is true.", "no"],
    ["Divisible by 2: no\nDivisible by 7: yes", UNDECIDED],
    ["Divisible by 7: yes", UNDECIDED],
  ]);
  reads({ ...boolean, choices: ["Yes", "No"] }, [
    ["B", "no"],
    ["The answer is (A).", "yes"],
    ["A. Yes\nB. No", UNDECIDED],
    ["(B) No", "no"],
  ]);

  it.each(["no", "False", "B"])("accepts the reference %s", (reference) => {
    expect(gradeByRule({ ...boolean, choices: ["Yes", "No"], reference: [reference] }, "No.").outcome).toBe("passed");
  });
});

describe("exact", () => {
  const passes = (testCase: Case, ...replies: string[]) => replies.map((reply) => [reply, "passed", testCase] as const);
  const fails = (testCase: Case, ...replies: string[]) => replies.map((reply) => [reply, "failed", testCase] as const);
  const waits = (testCase: Case, ...replies: string[]) =>
    replies.map((reply) => [reply, "unverifiable", testCase] as const);
  it.each([
    ...passes(
      capital,
      "paris",
      '**"Paris."**',
      "The capital is Paris.",
      "Paris is the capital of France.",
      "It's Paris!",
      "Answer: The capital is Paris.",
      "The answer is Paris, because the government sits there.",
      "Sure! The capital of France is **Paris**.",
      "Paris. It lies on the Seine.",
    ),
    ...fails(
      capital,
      "Lyon",
      "The capital is Lyon.",
      "Lyon is the capital of France.",
      "Answer: Lyon",
      "I don't know.",
    ),
    ...waits(
      capital,
      "Paris, France",
      "Paris or Lyon",
      "The capital is not Paris.",
      capital.question,
      "Paris is a lovely city.",
      "France has a capital, Paris, which is large.",
      "Let me think.",
      "The capital of France is",
      "Paris, the capital of France, is large.",
    ),
    ...passes(
      reversed,
      'The reversed word is "tac".',
      '"cat" reversed is "tac".',
      "`tac`",
      "Here it is:\n```\ntac\n```",
      "cat -> tac",
      'Reversing "cat" gives tac.',
      "c, a, t become t, a, c.\nAnswer: tac",
    ),
    ...fails(reversed, "act", "cat", 'The reversed word is "tca".', "Answer: tacc"),
    ...waits(reversed, "t-a-c", reversed.question, "The answer is as follows.\nThe letters run backwards"),
    ...passes(
      sorted,
      "apple,fig,pear",
      "apple fig pear",
      "Answer: apple, fig, and pear",
      '["apple", "fig", "pear"]',
      "Answer:\n1. apple\n2. fig\n3. pear",
      "The sorted list is: apple, fig, pear.",
      "1. apple\n2. fig\n3. pear",
      "Answer:\napple\nfig\npear",
    ),
    ...fails(sorted, "fig, apple, pear", "Answer: apple, pear, fig", "Answer: apple, fig"),
    ...waits({ ...capital, reference: ["2024-03-05"] }, "Answer: March 5, 2024"),
    ...fails({ ...capital, reference: ["2024-03-05"] }, "Answer: 2024-03-06"),
    ...passes(
      { ...capital, reference: ["the sky is blue"] },
      "Answer: The sky is blue.",
      'The answer is "the sky is blue".',
    ),
    ...passes(
      { ...capital, question: "The red box outweighs the blue box. Which is heaviest?", reference: ["red box"] },
      "Answer: red box",
    ),
    ...waits(
      { ...capital, question: "The red box outweighs the blue box. Which is heaviest?", reference: ["red box"] },
      "The red box is heaviest.",
    ),
    ...passes(
      { ...capital, question: "Bob is taller than Ann. Who is tallest?", reference: ["Bob"] },
      "Bob is the tallest.",
      "The tallest is Bob.",
    ),
    ...passes({ ...capital, reference: ["a*b_c"] }, "Answer: `a*b_c`"),
  ])("%j is %s", (response, outcome, testCase) => {
    expect(gradeByRule(testCase, response).outcome).toBe(outcome);
  });
});

describe("text and code", () => {
  it("pass only text that plainly equals a reference", () => {
    expect(gradeByRule({ ...capital, kind: "text" }, "**Paris**.").outcome).toBe("passed");
    expect(gradeByRule({ ...capital, kind: "text" }, "Lyon").reason).toBe("needs-judge");
    expect(gradeByRule({ ...capital, kind: "code" }, "Paris").reason).toBe("needs-judge");
  });
});

describe("any reply", () => {
  const pieces = [
    "Answer:",
    "the answer is",
    "A",
    "(C)",
    "Mercury",
    "42",
    "-",
    "0",
    "/",
    ".",
    ",",
    "\n",
    " ",
    "**",
    "yes",
    "no",
    "not",
    "=",
    "so",
    "wait",
    "\\boxed{",
    "}",
    '"',
    "one",
    "half",
    "hundred",
    "e9",
    "%",
    "?",
  ];
  const reply = fc.oneof(
    fc.string({ unit: "binary" }),
    ...["", " "].map((gap) => fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(gap))),
  );

  it("gets a verdict, with a reason unless it passes", () => {
    const property = fc.property(reply, fc.constantFrom(...CASE_KINDS), (response, kind) => {
      const { outcome, reason } = gradeByRule({ ...(kind === "number" ? number : choice), kind }, response);
      expect(reason === null).toBe(outcome === "passed");
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
  it("is read alike whatever the reference", () => {
    const others = fc.constantFrom([choice, "A"], [number, "0"], [boolean, "yes"]);
    const property = fc.property(reply, others, (response, [testCase, reference]) => {
      expect(gradeByRule({ ...testCase, reference: [reference] }, response).answer).toBe(
        gradeByRule(testCase, response).answer,
      );
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
