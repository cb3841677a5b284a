import { expect, test } from "vitest";
import { rowShrinker } from "./shrink-text.ts";

test.each([
  [{ kind: "trait", trait: "rows whose right answer is C" }, ["red", "green", "blue"]],
  [{ kind: "trait", trait: "rows from colours" }, ["red", "blue"]],
  [{ kind: "neighbourhood", around: [], reach: 1 }, ["red", "blue"]],
])("a row shrinks as far as %o allows", async (rule, left) => {
  const choices = ["red", "green", "blue", "brown"];
  const row = { id: "colours-1", kind: "choice", question: "The sky is", choices, reference: ["C"] };
  const ask = async (draft) => ({ case: { id: "shrunk", ...draft }, outcome: "failed" });
  const shrunk = await rowShrinker(false)({ mode: { rule }, failures: [await ask(row)], ask });
  expect(shrunk.case.choices).toEqual(left);
});

test("the row is also asked just outside its trait, where it may pass as the twin", async () => {
  const row = { id: "a", kind: "choice", question: "The sky is", choices: ["red", "green", "blue"], reference: ["C"] };
  const asked = [];
  const ask = async (draft) => ({ case: asked[asked.push(draft) - 1], outcome: "passed" });
  const rule = { kind: "trait", trait: "rows whose right answer is C" };
  await rowShrinker(false)({ mode: { rule }, failures: [{ case: row, outcome: "failed" }], ask });
  expect(asked[0]).toMatchObject({ choices: ["red", "blue"], reference: ["B"] });
});
