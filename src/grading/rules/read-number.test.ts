import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { DECLINED, number, reads, UNDECIDED } from "../../../test/rule-cases.ts";
import { gradeByRule } from "./grade-by-rule.ts";

// All replies here are model-written.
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
    ["It ends at x = 42, y = 1.", UNDECIDED],
    ["Answer: x = -3 and y = 42", UNDECIDED],
    ["With x = 6, the total is y = 42.", "42"],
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

describe("the number asked for", () => {
  reads({ ...number, question: "What is the remainder when 3648 is divided by 9?" }, [
    ["3648 divided by 9 equals 405. The remainder is 5.", "5"],
    ["3648 divided by 9 equals 405 with a remainder of 3.", "3"],
    ["Answer: 405 remainder 3", "3"],
    ["To find it, divide the first number by 1,000.", UNDECIDED],
  ]);
  reads({ ...number, question: 'How many times does "p" appear in "paper"?' }, [
    ["It appears twice.", "2"],
    ["It appears more than once.", UNDECIDED],
  ]);
  reads({ ...number, question: "What is 2020.24 rounded to 1 decimal place?", reference: ["2020.2"] }, [
    ["Answer: 2020.24", "2020.24"],
  ]);
});

it("a bare whole number gets the verdict that a full reading gives", () => {
  fc.assert(
    fc.property(fc.integer({ min: -1e14, max: 1e14 }), (value) => {
      const testCase = { id: "", kind: "number", question: "How many?", reference: [`${value}`] };
      expect(gradeByRule(testCase, `Answer: ${value}`)).toEqual(gradeByRule(testCase, `Answer: **${value}**`));
    }),
    { seed: 1 },
  );
});
