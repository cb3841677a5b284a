export const LABEL_SIZE = 11;
/** Labels are set in a monospace font, so their size is known without measuring. */
const LETTER = { width: 0.62 * LABEL_SIZE, height: 1.45 * LABEL_SIZE };
const WIDE_LETTERS = /[\u1100-\u11ff\u2e80-\uffff]/g;
const DISTANCES = [10, 26, 42, 58, 74];
const DIRECTIONS = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
] as const;

interface Place {
  x: number;
  y: number;
}

/** Placed by its middle. */
interface Box extends Place {
  width: number;
  height: number;
}

interface Point extends Place {
  text: string;
}

interface Label extends Box {
  point: Point;
  /** Where the line from its point meets it. */
  anchor: Place;
}

function overlap(a: Box, b: Box): boolean {
  return Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;
}

/** Gives each point in turn the nearest free place for its label. A point with no such place gets no label. */
export function placeLabels(
  points: readonly Point[],
  plot: { width: number; height: number; radius: number },
): Label[] {
  const dots = points.map(({ x, y }) => ({ x, y, width: 2 * plot.radius, height: 2 * plot.radius }));
  const isInside = ({ x, y, width, height }: Box): boolean =>
    Math.min(x, plot.width - x) >= width / 2 && Math.min(y, plot.height - y) >= height / 2;
  const labels: Label[] = [];
  for (const point of points) {
    const [width, height] = [(point.text.replace(WIDE_LETTERS, "..").length + 1) * LETTER.width, LETTER.height];
    const free = DISTANCES.flatMap((distance) =>
      DIRECTIONS.map(([right, down]): Label => {
        const anchor = { x: point.x + right * distance, y: point.y + down * distance };
        return { point, anchor, width, height, x: anchor.x + (right * width) / 2, y: anchor.y + (down * height) / 2 };
      }),
    ).find((label) => isInside(label) && ![...dots, ...labels].some((other) => overlap(label, other)));
    if (free) labels.push(free);
  }
  return labels;
}
