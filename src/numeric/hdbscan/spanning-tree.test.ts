import fc from "fast-check";
import { expect, test } from "vitest";
import { gaussian, integer, randomStream } from "../random.ts";
import { squaredDistance } from "../vectors.ts";
import { distanceBounds } from "./distance-bounds.ts";
import { spanningTree } from "./spanning-tree.ts";

/** Ties, copies, gaps far below the grid's step, outliers, and squares that underflow or overflow. */
const awkwardPoints = fc
  .record({
    seed: fc.nat(),
    count: fc.integer({ min: 6, max: 40 }),
    dimensions: fc.constantFrom(0, 1, 2, 7, 8, 9, 33, 384),
    jitter: fc.constantFrom(0, 1e-12, 1e-4, 1),
    scale: fc.constantFrom(1, 1, 1, 1e-160, 1e-100, 1e150, 1e160),
    offset: fc.constantFrom(0, 1e9),
    outlier: fc.constantFrom(1, 1, 1e3, 1e8),
  })
  .map(({ seed, count, dimensions, jitter, scale, offset, outlier }) => {
    const random = randomStream(seed);
    const sites = Array.from({ length: 12 }, () => Array.from({ length: dimensions }, () => integer(random, -2, 2)));
    return Array.from({ length: count }, (_, index) =>
      sites[integer(random, 0, sites.length - 1)].map(
        (value) => scale * (offset + (value + jitter * gaussian(random)) * (index === seed % count ? outlier : 1)),
      ),
    );
  });

/** Prim's algorithm on the full matrix. */
function naiveEdges(points, minSamples) {
  const distances = points.map((a) => points.map((b) => squaredDistance(a, b)));
  const core = distances.map((row) => row.toSorted((a, b) => a - b)[minSamples - 1]);
  const inside = [0];
  const edges = [];
  while (inside.length < points.length) {
    const { from, to, squared } = [...points.keys()]
      .filter((to) => !inside.includes(to))
      .flatMap((to) =>
        inside.map((from) => ({ from, to, squared: Math.max(distances[from][to], core[from], core[to]) })),
      )
      .reduce((best, edge) => (edge.squared < best.squared ? edge : best));
    inside.push(to);
    edges.push({ from, to, weight: Math.sqrt(squared) });
  }
  return edges.sort((a, b) => a.weight - b.weight);
}

function allBounds(points) {
  const bounds = distanceBounds(points);
  bounds.others.set([...points.keys()]);
  return points.flatMap((point, index) =>
    Array.from(bounds.from(index, points.length), (bound, other) => ({
      bound,
      exact: squaredDistance(point, points[other]),
    })),
  );
}

test("the tree equals a naive one, edge for edge and bit for bit", () => {
  fc.assert(
    fc.property(awkwardPoints, fc.integer({ min: 1, max: 6 }), (points, minSamples) => {
      expect(spanningTree(points, minSamples).edges).toEqual(naiveEdges(points, minSamples));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("no bound is above the distance", () => {
  fc.assert(
    fc.property(awkwardPoints, (points) => allBounds(points).every(({ bound, exact }) => bound <= exact)),
    { seed: 1, numRuns: 300 },
  );
});

test("bounds on embedding-sized vectors are within half a percent", () => {
  const random = randomStream("tight");
  const points = Array.from({ length: 30 }, () => Float32Array.from({ length: 384 }, () => gaussian(random)));
  expect(allBounds(points).filter(({ bound, exact }) => bound < 0.995 * exact)).toEqual([]);
});
