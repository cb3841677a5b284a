import fc from "fast-check";
import { expect, test } from "vitest";
import { pairedTest, pairedVerdict, twoSidedPValue } from "./paired-test.ts";
import { randomStream } from "./random.ts";

const times = (count, pair) => Array.from({ length: count }, () => pair);
const [BROKE, MENDED] = [
  { before: false, after: true },
  { before: true, after: false },
];

test("the p-values are those of a fair coin on the pairs that changed", () => {
  const result = pairedTest([...times(10, BROKE), MENDED, ...times(9, { before: true, after: true })]);
  expect(result).toMatchObject({ pairs: 20, bothFailed: 9, broke: 10, mended: 1, difference: 0.45 });
  expect(result.pWorse).toBeCloseTo(12 / 2 ** 11, 10);
  expect(pairedVerdict(result)).toBe("worse");
  expect(twoSidedPValue(pairedTest([]))).toBe(1);
  expect(twoSidedPValue(pairedTest([...times(3000, BROKE), ...times(3000, MENDED)]))).toBe(1);
});

test("a group counts once", () => {
  expect(pairedTest(times(30, { ...BROKE, group: "one passage" })).pWorse).toBe(0.5);
});

test("swapping before and after swaps the sides", () => {
  fc.assert(
    fc.property(fc.array(fc.record({ before: fc.boolean(), after: fc.boolean() })), (pairs) => {
      const swapped = pairedTest(pairs.map(({ before, after }) => ({ before: after, after: before })));
      expect(swapped.pBetter).toBe(pairedTest(pairs).pWorse);
    }),
    { seed: 1 },
  );
});

test("a model's own randomness is seldom called a difference", () => {
  const random = randomStream("paired");
  const asked = () => Array.from({ length: 200 }, () => ({ before: random() < 0.3, after: random() < 0.3 }));
  const verdicts = Array.from({ length: 1000 }, () => pairedVerdict(pairedTest(asked())));
  expect(verdicts.filter((each) => each !== "no-difference").length).toBeLessThanOrEqual(50);
});
