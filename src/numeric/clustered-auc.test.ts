import { expect, test } from "vitest";
import { clusteredAucInterval } from "./clustered-auc.ts";
import { randomStream } from "./random.ts";
import { mean, normalScore, normalTail } from "./statistics.ts";

const cluster = (positives: number, negatives: number) => ({
  positives: Array(positives).fill(1),
  negatives: Array(negatives).fill(0),
});

test("one positive, or positives from one cluster, give no interval", () => {
  expect(clusteredAucInterval([cluster(1, 50), cluster(0, 50)])).toBeNull();
  expect(clusteredAucInterval([cluster(30, 50), cluster(0, 50)])).toBeNull();
  expect(clusteredAucInterval([])).toBeNull();
});

test("a perfect AUC from a few clusters is not certain", () => {
  const [low, high] = clusteredAucInterval(Array(3).fill(cluster(20, 20)))!;
  expect(low).toBeLessThan(0.5);
  expect(high).toBe(1);
});

const NORMALS = Array.from({ length: 500 }, (_, index) => normalScore((index + 0.5) / 500));

test.each([
  [5, 0, 0.3],
  [5, 0.7, 0.65],
  [20, 0.7, 0.35],
])("with %i clusters that share %f of the variance, it holds the truth", (size, shared, widest) => {
  const random = randomStream(1, "auc");
  const normal = () => NORMALS[Math.floor(random() * NORMALS.length)]!;
  const scores = (length: number, centre: number) => {
    const level = centre + Math.sqrt(shared) * normal();
    return Array.from({ length }, () => level + Math.sqrt(1 - shared) * normal());
  };
  const truth = 1 - normalTail(Math.SQRT1_2);
  const intervals = Array.from(
    { length: 200 },
    () =>
      clusteredAucInterval(
        Array.from({ length: size }, () => ({ positives: scores(6, 1), negatives: scores(12, 0) })),
      )!,
  );
  expect(mean(intervals.map(([low, high]) => Number(low <= truth && truth <= high)))).toBeGreaterThanOrEqual(0.93);
  expect(mean(intervals.map(([low, high]) => high - low))).toBeLessThan(widest);
});
