import { describe, expect, it } from "vitest";
import { boolean, DECLINED, reads, UNDECIDED } from "../../../test/rule-cases.ts";
import { gradeByRule } from "./grade-by-rule.ts";

// All replies here are model-written.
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
    ["I'm sorry, but as an AI, I don't have the ability to factorise.", DECLINED],
    ["I cannot tell. However, you can use a calculator.", DECLINED],
    ["Question: Is a cat an animal?\nAnswer: yes", UNDECIDED],
    ["91 is not a prime number.\nQuestion: Is 91 a date?\nAnswer: yes", "no"],
    ["91 is not a prime number.\nIs the sky blue today?\nAnswer: yes", "no"],
    ["Answer: no Question: Is a cat an animal? Answer: yes", "no"],
    ["Yes\nNo", UNDECIDED],
    ["Answer: No, 91 is not prime, and that is true.", "no"],
    ["Divisible by 2: no\nDivisible by 7: yes", UNDECIDED],
    ["Divisible by 7: yes", UNDECIDED],
  ]);
  reads({ ...boolean, question: 'Is the statement "2 > 3" false?' }, [
    ["Yes. The statement is false.", "yes"],
    ["No, it is true.", "no"],
    ["The statement is false.", UNDECIDED],
    ["Answer: False", UNDECIDED],
  ]);
  reads({ ...boolean, question: "P is true and Q is false. Is P or Q true?" }, [
    ["Yes, true or false gives true.", "yes"],
    ["Answer: true", "yes"],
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
