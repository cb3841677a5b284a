interface Point {
  id: string;
  x: number;
  y: number;
}

/** Where each point is drawn, from 0 to 1 on both axes. */
export type Layout = Map<string, { x: number; y: number }>;

function scaleOver(values: number[]): (value: number) => number {
  const [min, max] = [Math.min(...values), Math.max(...values)];
  return (value) => (max === min ? 0.5 : (value - min) / (max - min));
}

/** Reflected at the edges, so that points do not pile up there. */
function inFrame(value: number): number {
  return 1 - Math.abs(1 - Math.abs(value));
}

/**
 * UMAP moves every point when one is added. So points that are `shown` already stay where they are, and each new one
 * keeps its offset from the nearest of them.
 */
export function layoutOf(points: readonly Point[], shown: Layout = new Map()): Layout {
  const [xAt, yAt] = [scaleOver(points.map(({ x }) => x)), scaleOver(points.map(({ y }) => y))];
  const scaled = points.map(({ id, x, y }) => ({ id, x: xAt(x), y: yAt(y) }));
  const anchors = scaled.filter(({ id }) => shown.has(id));
  const placeOf = ({ x, y }: Point): { x: number; y: number } => {
    if (anchors.length === 0) return { x, y };
    const distances = anchors.map((anchor) => Math.hypot(anchor.x - x, anchor.y - y));
    const nearest = anchors[distances.indexOf(Math.min(...distances))]!;
    const drawn = shown.get(nearest.id)!;
    return { x: inFrame(drawn.x + x - nearest.x), y: inFrame(drawn.y + y - nearest.y) };
  };
  return new Map(scaled.map((point) => [point.id, shown.get(point.id) ?? placeOf(point)]));
}
