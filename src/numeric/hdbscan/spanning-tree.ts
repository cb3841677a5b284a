import { squaredDistance } from "../vectors.ts";

type Points = readonly ArrayLike<number>[];

export interface Edge {
  from: number;
  to: number;
  weight: number;
}

/** It depends on `minSamples` alone, so one tree serves every other setting. */
export interface SpanningTree {
  pointCount: number;
  /** Lightest first. */
  edges: Edge[];
  weight: number;
}

/**
 * The minimum spanning tree under mutual reachability, by Prim's algorithm. Distances are computed when needed and
 * never stored, so time is quadratic in the number of points and memory is linear.
 */
export function spanningTree(points: Points, minSamples: number): SpanningTree {
  checkInput(points, minSamples);
  const core = squaredCoreDistances(points, minSamples);
  const reach = new Float64Array(points.length).fill(Infinity);
  const reachedFrom = new Int32Array(points.length);
  const isInTree = new Uint8Array(points.length);
  const edges: Edge[] = [];
  for (let newest = 0; edges.length < points.length - 1; ) {
    isInTree[newest] = 1;
    let nearest = -1;
    for (let other = 0; other < points.length; other++) {
      if (isInTree[other]) continue;
      const floor = Math.max(core[newest]!, core[other]!);
      if (floor < reach[other]!) {
        const mutual = Math.max(floor, squaredDistance(points[newest]!, points[other]!));
        // Strictly less: copies of a point then all hang from the first, and never split into several clusters.
        if (mutual < reach[other]!) {
          reach[other] = mutual;
          reachedFrom[other] = newest;
        }
      }
      if (nearest < 0 || reach[other]! < reach[nearest]!) nearest = other;
    }
    edges.push({ from: reachedFrom[nearest]!, to: nearest, weight: Math.sqrt(reach[nearest]!) });
    newest = nearest;
  }
  edges.sort((a, b) => a.weight - b.weight);
  return { pointCount: points.length, edges, weight: edges.reduce((sum, edge) => sum + edge.weight, 0) };
}

/** A point is its own first neighbour, as in scikit-learn. */
function squaredCoreDistances(points: Points, minSamples: number): Float64Array {
  if (minSamples === 1) return new Float64Array(points.length);
  const kept = minSamples - 1;
  // A row per point: the distances to its nearest other points, in ascending order.
  const nearest = new Float64Array(points.length * kept).fill(Infinity);
  const offer = (point: number, distance: number): void => {
    const first = point * kept;
    let slot = first + kept - 1;
    if (distance >= nearest[slot]!) return;
    for (; slot > first && nearest[slot - 1]! > distance; slot--) nearest[slot] = nearest[slot - 1]!;
    nearest[slot] = distance;
  };
  for (let point = 0; point < points.length; point++) {
    for (let other = 0; other < point; other++) {
      const distance = squaredDistance(points[point]!, points[other]!);
      offer(point, distance);
      offer(other, distance);
    }
  }
  return Float64Array.from(points, (_, point) => nearest[(point + 1) * kept - 1]!);
}

function checkInput(points: Points, minSamples: number): void {
  if (!Number.isInteger(minSamples) || minSamples < 1 || minSamples > points.length) {
    throw new RangeError(
      `minSamples must be a whole number from 1 to the number of points (${points.length}), not ${minSamples}.`,
    );
  }
  const dimensions = points[0]!.length;
  const faulty = points.findIndex((point) => point.length !== dimensions || !Array.from(point).every(Number.isFinite));
  if (faulty >= 0) throw new RangeError(`Point ${faulty} must have ${dimensions} finite coordinates.`);
}
