import { squaredDistance } from "../vectors.ts";
import { dotKernel } from "./dot-kernel.ts";

export type Points = readonly ArrayLike<number>[];

export interface DistanceBounds {
  /** The points to measure to, which the caller lists. */
  others: Int32Array;
  /** For the first `count` of `others`, a value never above `squaredDistance`. The next call overwrites them. */
  from(point: number, count: number): Float64Array;
}

/** With no point further than this from the origin, coordinates fit in 16 bits and dot products in 32. */
const GRID_RADIUS = 32_767;
/** Keeps the grid clear of distances whose squares underflow. */
const LEAST_RADIUS = 1e-100;

/**
 * Cheap lower bounds on squared distances, from points rounded to an integer grid. Rounding moves a point by at most
 * √dimensions / 2 steps, so a distance changes by at most √dimensions. A far outlier coarsens the grid, which makes
 * the bounds loose but never wrong.
 */
export function distanceBounds(points: Points): DistanceBounds {
  const origin = points[0]!;
  const radius = Math.sqrt(points.reduce((most, point) => Math.max(most, squaredDistance(point, origin)), 0));
  const step = Math.max(radius, LEAST_RADIUS) / GRID_RADIUS;
  // The extra step covers floating-point error.
  const slack = Math.sqrt(origin.length) + 1;

  const { row, others, dots } = dotKernel(points.length, origin.length);
  const squaredLengths = Float64Array.from(points, (point, index) => {
    const rounded = row(index);
    let sum = 0;
    for (let axis = 0; axis < rounded.length; axis++) {
      rounded[axis] = Math.round((point[axis]! - origin[axis]!) / step);
      sum += rounded[axis]! * rounded[axis]!;
    }
    return sum;
  });

  const bounds = new Float64Array(points.length);
  return {
    others,
    from(point, count) {
      const products = dots(point, count);
      const own = squaredLengths[point]!;
      for (let slot = 0; slot < count; slot++) {
        const least = step * (Math.sqrt(own + squaredLengths[others[slot]!]! - 2 * products[slot]!) - slack);
        bounds[slot] = least > 0 ? least * least : 0;
      }
      return bounds;
    },
  };
}
