import { squaredDistance } from "../vectors.ts";
import { type DistanceBounds, distanceBounds, type Points } from "./distance-bounds.ts";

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
 * never stored, so time is quadratic in the number of points and memory is linear. A cheap lower bound rules out most
 * pairs, and the rest are measured in doubles, so the tree is the one that measuring every pair would give.
 */
export function spanningTree(points: Points, minSamples: number): SpanningTree {
  checkInput(points, minSamples);
  const bounds = distanceBounds(points);
  const edges = primEdges(points, squaredCoreDistances(points, minSamples, bounds), bounds);
  edges.sort((a, b) => a.weight - b.weight);
  return { pointCount: points.length, edges, weight: edges.reduce((sum, edge) => sum + edge.weight, 0) };
}

function primEdges(points: Points, core: Float64Array, bounds: DistanceBounds): Edge[] {
  const reach = new Float64Array(points.length).fill(Infinity);
  const reachedFrom = new Int32Array(points.length);
  // The points not yet in the tree. They stay in order, so that ties go to the first.
  const outside = bounds.others;
  for (let point = 1; point < points.length; point++) outside[point - 1] = point;

  /** Offers the newest point's edges to the first `count` points outside, and gives the slot of the nearest. */
  const relax = (newest: number, count: number): number => {
    const least = bounds.from(newest, count);
    let nearestSlot = 0;
    let nearestReach = Infinity;
    for (let slot = 0; slot < count; slot++) {
      const other = outside[slot]!;
      let best = reach[other]!;
      if (least[slot]! < best && core[newest]! < best && core[other]! < best) {
        const mutual = Math.max(core[newest]!, core[other]!, squaredDistance(points[newest]!, points[other]!));
        // Strictly less: copies of a point then all hang from the first, and never split into several clusters.
        if (mutual < best) {
          best = mutual;
          reach[other] = mutual;
          reachedFrom[other] = newest;
        }
      }
      if (best < nearestReach) {
        nearestReach = best;
        nearestSlot = slot;
      }
    }
    return nearestSlot;
  };

  const edges: Edge[] = [];
  for (let newest = 0, count = points.length - 1; count > 0; count--) {
    const slot = relax(newest, count);
    newest = outside[slot]!;
    outside.copyWithin(slot, slot + 1, count);
    edges.push({ from: reachedFrom[newest]!, to: newest, weight: Math.sqrt(reach[newest]!) });
  }
  return edges;
}

/** A point is its own first neighbour, as in scikit-learn. */
function squaredCoreDistances(points: Points, minSamples: number, bounds: DistanceBounds): Float64Array {
  if (minSamples === 1) return new Float64Array(points.length);
  const kept = minSamples - 1;
  // A row per point: the distances to its nearest other points, in ascending order.
  const nearest = new Float64Array(points.length * kept).fill(Infinity);
  const furthest = (point: number): number => nearest[(point + 1) * kept - 1]!;
  const offer = (point: number, distance: number): void => {
    const first = point * kept;
    let slot = first + kept - 1;
    if (distance >= nearest[slot]!) return;
    for (; slot > first && nearest[slot - 1]! > distance; slot--) nearest[slot] = nearest[slot - 1]!;
    nearest[slot] = distance;
  };
  for (let point = 0; point < points.length; point++) {
    bounds.others[point] = point;
    const least = bounds.from(point, point);
    for (let other = 0; other < point; other++) {
      if (least[other]! >= furthest(point) && least[other]! >= furthest(other)) continue;
      const distance = squaredDistance(points[point]!, points[other]!);
      offer(point, distance);
      offer(other, distance);
    }
  }
  return Float64Array.from(points, (_, point) => furthest(point));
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
