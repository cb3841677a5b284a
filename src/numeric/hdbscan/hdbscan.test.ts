import fc from "fast-check";
import { expect, test } from "vitest";
import { gaussian, randomStream, shuffled } from "../random.ts";
import { hdbscan } from "./hdbscan.ts";
import { selectClusters } from "./select-clusters.ts";
import { spanningTree } from "./spanning-tree.ts";

const onLine = (...positions) => positions.map((position) => [position]);
/** Each point's label is replaced by the first point that shares it, so that numbering plays no part. */
const partition = (labels) => labels.map((label) => (label < 0 ? -1 : labels.indexOf(label)));
const coordinate = fc.integer({ min: 0, max: 6 });
/** A small grid, so that ties and copies abound. */
const gridPoints = fc.array(fc.tuple(coordinate, coordinate), { minLength: 6, maxLength: 50, size: "max" });

test("a worked example: two groups and an outlier", () => {
  const result = hdbscan(onLine(0, 1, 3, 20, 21, 25, 100), { minClusterSize: 2, minSamples: 1 });
  expect(partition(result.labels)).toEqual([0, 0, 0, 3, 3, 3, -1]);
  expect(result.probabilities).toEqual([1, 1, 0.5, 1, 1, 0.25, 0]);
  expect(result.mstWeight).toBe(100);
});

test("minSamples counts the point itself", () => {
  const weights = [1, 2, 3].map((minSamples) => hdbscan(onLine(0, 1, 3), { minClusterSize: 2, minSamples }).mstWeight);
  expect(weights).toEqual([3, 3, 6]);
});

test("eom keeps a close pair of groups together, and leaf splits it", () => {
  const tree = spanningTree(onLine(0, 1, 2.1, 3.1, 100, 101), 1);
  expect(partition(selectClusters(tree, { minClusterSize: 2 }).labels)).toEqual([0, 0, 0, 0, 4, 4]);
  expect(partition(selectClusters(tree, { minClusterSize: 2, selection: "leaf" }).labels)).toEqual([0, 0, 2, 2, 4, 4]);
});

test("a lone group is noise unless a single cluster is allowed, which keeps its densest points", () => {
  const labels = (options) => hdbscan(onLine(0, 1, 2, 3, 9), { minClusterSize: 3, minSamples: 1, ...options }).labels;
  expect(labels({})).toEqual([-1, -1, -1, -1, -1]);
  expect(labels({ allowSingleCluster: true })).toEqual([0, 0, 0, 0, -1]);
  expect(labels({ allowSingleCluster: true, selection: "leaf" })).toEqual([-1, -1, -1, -1, -1]);
});

test("one point is noise", () => {
  expect(hdbscan([[1]], { minClusterSize: 2, minSamples: 1 })).toEqual({
    labels: [-1],
    probabilities: [0],
    mstWeight: 0,
  });
});

test.each([
  [onLine(1, 2), 2, 3, /minSamples/],
  [[], 2, 1, /minSamples/],
  [onLine(1, 2), 1, 1, /minClusterSize/],
  [onLine(1, Number.NaN), 2, 1, /Point 1/],
  [[[1], [1, 2]], 2, 1, /Point 1/],
])("refuses %j with size %i and samples %i", (points, minClusterSize, minSamples, message) => {
  expect(() => hdbscan(points, { minClusterSize, minSamples })).toThrow(message);
});

test("the tree weighs what Kruskal's algorithm finds on the full graph", () => {
  fc.assert(
    fc.property(gridPoints, fc.integer({ min: 1, max: 6 }), (points, minSamples) => {
      const distances = points.map((a) => points.map((b) => Math.hypot(a[0] - b[0], a[1] - b[1])));
      const core = distances.map((row) => row.toSorted((a, b) => a - b)[minSamples - 1]);
      const edges = distances.flatMap((row, a) =>
        row.map((distance, b) => [Math.max(distance, core[a], core[b]), a, b]),
      );
      let groups = points.map((_, index) => index);
      let total = 0;
      for (const [weight, a, b] of edges.sort((first, second) => first[0] - second[0])) {
        if (groups[a] === groups[b]) continue;
        groups = groups.map((group) => (group === groups[a] ? groups[b] : group));
        total += weight;
      }
      expect(spanningTree(points, minSamples).weight).toBeCloseTo(total, 9);
    }),
  );
});

test("clusters are numbered from 0, are large enough, and each has a full member", () => {
  const options = fc.record({
    minClusterSize: fc.integer({ min: 2, max: 6 }),
    minSamples: fc.integer({ min: 1, max: 6 }),
    selection: fc.constantFrom("eom", "leaf"),
  });
  fc.assert(
    fc.property(gridPoints, options, (points, settings) => {
      const { labels, probabilities } = hdbscan(points, settings);
      expect(probabilities.every((value, point) => value >= 0 && value <= (labels[point] < 0 ? 0 : 1))).toBe(true);
      for (let label = 0; label <= Math.max(...labels); label++) {
        const members = probabilities.filter((_, point) => labels[point] === label);
        expect(members.length).toBeGreaterThanOrEqual(settings.minClusterSize);
        expect(members).toContain(1);
      }
    }),
  );
});

test("without ties, the order of the points plays no part", () => {
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const random = randomStream(seed);
      const points = Array.from({ length: 60 }, (_, index) => [gaussian(random) + 6 * (index % 3), gaussian(random)]);
      const reordered = shuffled(random, points);
      const [before, after] = [points, reordered].map(
        (each) => hdbscan(each, { minClusterSize: 5, minSamples: 2 }).labels,
      );
      expect(partition(points.map((point) => after[reordered.indexOf(point)]))).toEqual(partition(before));
    }),
  );
});

test("a hierarchy 50,000 levels deep does not overflow the stack", () => {
  const edges = Array.from({ length: 100_000 - 1 }, (_, from) => ({
    from,
    to: from + 1,
    weight: from % 2 ? from + 1 : 1,
  }));
  const tree = { pointCount: 100_000, edges: edges.sort((a, b) => a.weight - b.weight), weight: 0 };
  expect(new Set(selectClusters(tree, { minClusterSize: 2 }).labels).size).toBe(50_000);
});
