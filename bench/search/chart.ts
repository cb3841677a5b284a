import { mean, meanInterval } from "../../src/numeric/statistics.ts";
import type { Measurement, Strategy } from "./measure.ts";
import type { Result } from "./tables.ts";

/** Mid tones, which stand out on white and on near-black alike. Dashes tell the lines apart without colour. */
const LINES: Record<Strategy, { colour: string; dashes: string }> = {
  coverage: { colour: "#2f81f7", dashes: "none" },
  paper: { colour: "#db6d28", dashes: "8 3" },
  random: { colour: "#2a9d68", dashes: "2 3" },
  static: { colour: "#8a8f98", dashes: "5 5" },
  autodetect: { colour: "#a371f7", dashes: "9 3 2 3" },
  pair: { colour: "#db5a9b", dashes: "3 2" },
};
const INK = "#767d87";
const PANEL = { width: 290, height: 250, left: 44, top: 30, plotWidth: 226, plotHeight: 170 };
const HEADER = 58;
const COLUMNS = 3;
const POINTS = 50;

function label(x: number, y: number, words: string | number, attributes = ""): string {
  return `<text x="${x}" y="${y}" ${attributes}>${words}</text>`;
}

function stroke(strategy: Strategy): string {
  const { colour, dashes } = LINES[strategy];
  return `fill="none" stroke="${colour}" stroke-width="2" stroke-dasharray="${dashes}"`;
}

function pointsOf(runs: Measurement[], calls: number): { made: number; centre: number; low: number; high: number }[] {
  return Array.from({ length: POINTS + 1 }, (_, index) => {
    const made = Math.round((calls * index) / POINTS);
    const found = runs.map(({ curve }) => curve[made]!);
    const centre = mean(found);
    const [low, high] = meanInterval(found) ?? [centre, centre];
    return { made, centre, low: Math.max(0, low), high };
  });
}

function panel({ shape, runs }: Result): string[] {
  const { plotWidth, plotHeight } = PANEL;
  const series = [...runs].map(([strategy, each]) => ({ strategy, points: pointsOf(each, shape.calls) }));
  const highest = Math.max(1, ...series.flatMap(({ points }) => points.map(({ high }) => high)));
  const step = [1, 2, 5, 10].find((size) => highest / size <= 5) ?? 20;
  const steps = Math.ceil(highest / step);
  const x = (made: number): number => Number(((made / shape.calls) * plotWidth).toFixed(1));
  const y = (found: number): number => Number((plotHeight * (1 - found / (steps * step))).toFixed(1));
  const planted = [...runs.values()][0]![0]!.planted;
  return [
    label(0, -12, `${shape.name}: ${planted} planted`, 'font-weight="bold" font-size="13"'),
    ...Array.from({ length: steps + 1 }, (_, index) => index * step).flatMap((found) => [
      `<path d="M0 ${y(found)}H${plotWidth}" stroke="${INK}" stroke-opacity="0.25"/>`,
      label(-7, y(found) + 4, found, 'text-anchor="end"'),
    ]),
    ...Array.from({ length: shape.calls / 100 + 1 }, (_, index) =>
      label(x(index * 100), plotHeight + 16, index * 100, 'text-anchor="middle"'),
    ),
    label(plotWidth / 2, plotHeight + 33, "Calls, seeding included", 'text-anchor="middle"'),
    label(-plotHeight / 2, -30, "Modes found", 'text-anchor="middle" transform="rotate(-90)"'),
    ...series.reverse().flatMap(({ strategy, points }) => {
      const edge = (key: "centre" | "low" | "high"): string[] => points.map((at) => `${x(at.made)},${y(at[key])}`);
      const band = [...edge("high"), ...edge("low").reverse()].join(" ");
      return [
        `<polygon points="${band}" fill="${LINES[strategy].colour}" fill-opacity="0.16"/>`,
        `<polyline points="${edge("centre").join(" ")}" ${stroke(strategy)}/>`,
      ];
    }),
  ];
}

/** Mean curves of modes found against calls, a panel per shape. */
export function chart(results: Result[]): string {
  const { runs } = results[0]!;
  const width = PANEL.width * COLUMNS;
  const height = HEADER + PANEL.height * Math.ceil(results.length / COLUMNS);
  const title = `Planted modes found (synthetic): means of ${[...runs.values()][0]!.length} seeds, with 95% intervals`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="${INK}">`,
    `<title>${title}</title>`,
    label(6, 18, title, 'font-size="14" font-weight="bold"'),
    ...[...runs.keys()].flatMap((strategy, index) => [
      `<path d="M${6 + index * 120} 40h32" ${stroke(strategy)}/>`,
      label(44 + index * 120, 44, strategy),
    ]),
    ...results.flatMap((result, index) => [
      `<g transform="translate(${(index % COLUMNS) * PANEL.width + PANEL.left} ${HEADER + Math.floor(index / COLUMNS) * PANEL.height + PANEL.top})">`,
      ...panel(result),
      "</g>",
    ]),
    "</svg>\n",
  ].join("\n");
}
