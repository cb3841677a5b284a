import { expect, test } from "vitest";
import { rowCandidates } from "./row-candidates.ts";

function labels(failing: string[], passing: string[]) {
  const rows = [...failing, ...passing].map((question, index) => ({
    case: { id: `${index}`, kind: "number", question, reference: ["1"] },
    outcome: index < failing.length ? "failed" : "passed",
  }));
  return rowCandidates(rows, [], { useTraits: true }).map(({ label }) => label);
}

const passing = Array(30).fill("apples");

test("a word with meaning explains failures before a filler word that fits them slightly better", () => {
  expect(labels([...Array(12).fill("to convert"), "to"], passing)).toEqual(['questions with "convert"']);
});

test("a filler word is still named when nothing else fits", () => {
  expect(labels(Array(12).fill("please apples"), passing)).toEqual(['questions with "please"']);
});
