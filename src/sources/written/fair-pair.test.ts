import fc from "fast-check";
import { expect, test } from "vitest";
import { randomStream } from "../../numeric/random.ts";
import { crossed, isClose, withAnswersAligned } from "./fair-pair.ts";
import { otherDifferences } from "./other-differences.ts";
import { exchanged, stretchesOf } from "./text-changes.ts";
import { traitOf } from "./trait.ts";

const sum = (question, answer = "1") => ({ kind: "number", question, reference: [answer] });

test("the stretches of two texts give both back", () => {
  const text = fc
    .array(fc.constantFrom("the", " ", "a", "cat", "12", "3.5", "?", "\n", "猫", "😀"))
    .map((all) => all.join(""));
  const givesBoth = (a, b) => void expect(exchanged(stretchesOf(a, b), () => false)).toEqual([a, b]);
  fc.assert(fc.property(text, text, givesBoth), { seed: 1 });
});

test("crossing a pair moves its numbers with their answers, and leaves the trait", () => {
  expect(crossed([sum("Please add 900 and 2.", "902"), sum("Add 1 and 2.", "3")])).toMatchObject([
    sum("Please add 1 and 2.", "3"),
    sum("Add 900 and 2.", "902"),
  ]);
  expect(crossed([sum("Please add 1 and 2."), sum("Add 1 and 2.")])).toBeUndefined();
});

test("both right answers go to one place, which may be any", () => {
  const choice = (choices, letter) => ({ kind: "choice", question: "The sky is", choices, reference: [letter] });
  const pair = [choice(["red", "green", "blue"], "C"), choice(["blue", "red", "green"], "A")];
  const letters = Array.from({ length: 20 }, (_, seed) => {
    const [having, lacking] = withAnswersAligned(pair, randomStream(seed));
    expect(lacking).toEqual(having);
    expect(having.choices["ABC".indexOf(having.reference[0])]).toBe("blue");
    return having.reference[0];
  });
  expect(new Set(letters).size).toBe(3);
});

test("a twin may lack many words, but not replace them", () => {
  const long = "Seven ships left port at dawn while gulls circled over grey water near old stone walls.";
  expect(isClose([sum(`${long} How many?`), sum("How many?")])).toBe(true);
  expect(
    isClose([sum(long), sum("Tom bakes bread every morning before school opens, then sells each loaf cheaply.")]),
  ).toBe(false);
});

test.each([
  ["Please add 4 and 5.", "Add 4 and 5.", undefined],
  ["Please add 4 and 5.", "Add 4 and 3.", "larger numbers"],
  ["Please add 4 and 5, then 0.", "Add 4 and 5.", "more numbers"],
  ["Please add 4 and 5.", "Hint 9 add 4 and 5.", "the right answer in the question"],
  ["Please ignore the glacier. Add 4 and 5.", "Add 4 and 5.", 'more questions with "glacier"'],
])("besides please, %j and %j differ in %s", (having, lacking, difference) => {
  const claim = { rule: [{ feature: "word", oneOf: ["please"] }], within: [], where: 'questions with "please"' };
  const found = otherDifferences([sum(having, "9"), sum(lacking, "9")], claim, traitOf(claim), false);
  expect(Object.keys(found)).toEqual(difference ? expect.arrayContaining([difference]) : []);
});

test("a case that the labeller left out is neither inside a labelled rule nor its control", () => {
  const trait = traitOf({ rule: [{ feature: "label:is polite", oneOf: [true] }], within: [], where: "" });
  const drafts = [{ "is polite": true }, { "is polite": false }, {}].map((labelled) => ({ ...sum("Add."), labelled }));
  expect(trait.properties).toEqual(["is polite"]);
  expect(drafts.map(trait.isInside)).toEqual([true, false, false]);
  expect(drafts.map(trait.isControl)).toEqual([false, true, false]);
});
