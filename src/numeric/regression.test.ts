import { expect, test } from "vitest";
import { gaussian, randomStream } from "./random.ts";
import { regress } from "./regression.ts";
import { areaUnderCurve, tQuantile975, wilsonInterval } from "./statistics.ts";

test("about 95% of intervals hold the true effect, whatever each group's level", () => {
  const random = randomStream("regression");
  const covered = Array.from({ length: 400 }, () => {
    const groups = [0, 50].map((level) =>
      Array.from({ length: 30 }, () => {
        const features = [Number(random() < (level ? 0.7 : 0.3)), Number(random() < 0.5)];
        return { features, value: level + 2 * features[0]! + gaussian(random) * (1 + features[0]!) };
      }),
    );
    const [low, high] = regress(groups, 2)[0]!.interval!;
    return low <= 2 && 2 <= high;
  });
  expect(covered.filter(Boolean).length / 400).toBeCloseTo(0.95, 1.2);
});

test("effects that never vary, or only vary together, are not estimated", () => {
  const rows = [0, 1, 0, 1, 1].map((bit, row) => ({ features: [bit, bit, 1, row % 3], value: 3 * (row % 3) }));
  expect(regress([rows], 4)).toMatchObject([null, null, null, { estimate: expect.closeTo(3) }]);
});

test("a few rows that happen to fit exactly give no certainty", () => {
  const rowsOf = (values) => [values.map((value, row) => ({ features: [Number(row === 0)], value }))];
  expect(regress(rowsOf([1, 0, 0, 0]), 1)).toEqual([{ estimate: expect.closeTo(1), interval: null }]);
  // One row has the feature, so its own residual is 0. The pooled variance is 1, and t(2) is 4.3027.
  const [, high] = regress(rowsOf([5, -1, 0, 1]), 1)[0].interval;
  expect(high - 5).toBeCloseTo(4.3027 * Math.sqrt(4 / 3));
});

test("statistics match their tables", () => {
  expect([3, 10, 100].map(tQuantile975)).toEqual([3.182, 2.228, 1.984].map((value) => expect.closeTo(value, 2)));
  expect(wilsonInterval(8, 10)).toEqual([expect.closeTo(0.4902, 3), expect.closeTo(0.9433, 3)]);
  expect(areaUnderCurve([0.9, 0.5], [0.5, 0.1])).toBe(0.875);
  expect(areaUnderCurve([], [0.5])).toBeNull();
});
