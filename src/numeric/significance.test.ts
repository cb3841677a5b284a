import fc from "fast-check";
import { expect, test } from "vitest";
import { adjustedPValues, differenceInterval, fisherGreater } from "./significance.ts";

test("Fisher's test matches sums worked out by counting", () => {
  expect(fisherGreater({ failed: 3, of: 4 }, { failed: 1, of: 4 })).toBeCloseTo(17 / 70, 12);
  expect(fisherGreater({ failed: 5, of: 5 }, { failed: 0, of: 5 })).toBeCloseTo(1 / 252, 12);
  expect(fisherGreater({ failed: 0, of: 9 }, { failed: 4, of: 6 })).toBeCloseTo(1, 12);
});

test("at any common rate, the test rejects at most 5% of the time", () => {
  const binomial = (k: number, n: number, p: number): number =>
    k < 0 || k > n ? 0 : n === 0 ? 1 : p * binomial(k - 1, n - 1, p) + (1 - p) * binomial(k, n - 1, p);
  fc.assert(
    fc.property(fc.integer({ min: 3, max: 9 }), fc.integer({ min: 1, max: 99 }), (of, percent) => {
      const chances = Array.from({ length: of + 1 }, (_, failed) => binomial(failed, of, percent / 100));
      const rejections = chances.flatMap((chanceA, a) =>
        chances.map((chanceB, b) =>
          fisherGreater({ failed: a, of }, { failed: b, of }) <= 0.05 ? chanceA * chanceB : 0,
        ),
      );
      expect(rejections.reduce((sum, each) => sum + each)).toBeLessThanOrEqual(0.05);
    }),
  );
});

test("Benjamini-Hochberg steps up", () => {
  expect(adjustedPValues([0.04, 0.001, 0.03, 0.9])).toEqual(
    [0.0533, 0.004, 0.0533, 0.9].map((p) => expect.closeTo(p, 3)),
  );
});

test("Newcombe's interval for 56 of 70 against 48 of 80", () => {
  expect(differenceInterval({ failed: 56, of: 70 }, { failed: 48, of: 80 })).toEqual([
    expect.closeTo(0.0524, 3),
    expect.closeTo(0.3339, 3),
  ]);
});
