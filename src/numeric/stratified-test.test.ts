import fc from "fast-check";
import { expect, test } from "vitest";
import { randomStream } from "./random.ts";
import { normalScore, normalTail } from "./statistics.ts";
import { stratifiedPValue } from "./stratified-test.ts";

let made = 0;
const arm = ({ failed, of }, isInside, stratum = "") =>
  Array.from({ length: of }, (_, index) => ({ failed: index < failed, isInside, stratum, group: `${made++}` }));
const fisherGreater = (a, b) => stratifiedPValue([...arm(a, true), ...arm(b, false)]);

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

test("a trait that only goes along with a weak stratum shows nothing", () => {
  const outcomes = [
    ...arm({ failed: 32, of: 40 }, true, "weak"),
    ...arm({ failed: 8, of: 10 }, false, "weak"),
    ...arm({ failed: 1, of: 10 }, true),
    ...arm({ failed: 4, of: 40 }, false),
  ];
  expect(stratifiedPValue(outcomes)).toBeGreaterThan(0.5);
  expect(stratifiedPValue(outcomes.map((each) => ({ ...each, stratum: "" })))).toBeLessThan(0.0001);
});

test("two strata multiply their chances", () => {
  const stratum = (name) => [...arm({ failed: 2, of: 2 }, true, name), ...arm({ failed: 0, of: 2 }, false, name)];
  expect(stratifiedPValue([...stratum("a"), ...stratum("b")])).toBeCloseTo(1 / 36, 12);
});

test("large tables agree with the normal curve", () => {
  // A gap of 50 failures from the 1,000 expected, with a variance of 250.06.
  expect(fisherGreater({ failed: 1050, of: 2000 }, { failed: 950, of: 2000 })).toBeCloseTo(0.000873, 5);
  expect([normalTail(1.959963984540054), normalTail(6) * 1e9, normalScore(0.001)]).toEqual(
    [0.025, 0.986588, 3.090232].map((each) => expect.closeTo(each, 5)),
  );
});

test.each([3, 8, 25])("groups that fail as one are rejected at most 5%% of the time, with %i inside", (inside) => {
  const random = randomStream("groups", inside);
  const pValues = Array.from({ length: 600 }, () =>
    stratifiedPValue(
      Array.from({ length: 50 }, (_, group) =>
        Array(6)
          .fill({ failed: random() < 0.2, isInside: group < inside, stratum: "", group: `${group}` })
          .map((each) => ({ ...each })),
      ).flat(),
    ),
  );
  expect(pValues.filter((each) => each <= 0.05).length / 600).toBeLessThanOrEqual(0.05);
});
