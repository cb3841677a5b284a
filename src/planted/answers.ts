import { type Case, letterOf } from "../cases/case.ts";
import { parseNumber } from "../grading/rules/find-numbers.ts";
import { parseBoolean } from "../grading/rules/read-boolean.ts";
import { pick, type Random } from "../numeric/random.ts";

export function rightAnswer({ reference }: Case): string {
  return `Answer: ${reference[0]}`;
}

export function wrongAnswer(testCase: Case, random: Random): string {
  return `Answer: ${mistake(testCase, random)}`;
}

function mistake({ kind, choices = [], reference }: Case, random: Random): string {
  const right = reference[0] ?? "";
  switch (kind) {
    case "choice": {
      const wrong = choices.map((_, index) => letterOf(index)).filter((letter) => !reference.includes(letter));
      return wrong.length > 0 ? pick(random, wrong) : "I cannot answer that.";
    }
    case "number": {
      const largest = Math.max(...reference.map((entry) => Math.abs(parseNumber(entry) ?? 0)));
      return BigInt(Math.ceil(largest * 1.02) + 1).toString();
    }
    case "boolean":
      return parseBoolean(right) ? "no" : "yes";
    default:
      return "xyzzy";
  }
}
