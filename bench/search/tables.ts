import { type Interval, mean, meanInterval, wilsonInterval } from "../../src/numeric/statistics.ts";
import type { Measurement, Strategy } from "./measure.ts";
import { type Proof, pairedRatio } from "./scores.ts";
import type { Shape } from "./shapes.ts";

export interface Result {
  shape: Shape;
  runs: Map<Strategy, Measurement[]>;
}

const NOTHING = "–";

function table(head: string[], rows: string[][]): string[] {
  if (rows.length === 0) return [];
  return [[head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")];
}

function figure(value: number, interval: Interval | null): string {
  return value.toFixed(1) + (interval ? ` (${interval.map((end) => Math.max(0, end).toFixed(1)).join("–")})` : "");
}

const average = (values: number[]): string => figure(mean(values), meanInterval(values));
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const foundIn = (runs: Measurement[]): number[] => runs.map(({ curve }) => curve.at(-1)!);

function share(count: number, of: number): string {
  if (of === 0) return NOTHING;
  const [low, high] = wilsonInterval(count, of).map((end) => Math.round(100 * end));
  return `${count}/${of}, ${((100 * count) / of).toFixed(1)}% (${low}–${high})`;
}

function ratioTo(other: Strategy, { runs }: Result): string {
  const [ours, theirs] = [runs.get("coverage"), runs.get(other)];
  const paired = ours && theirs && pairedRatio(foundIn(ours), foundIn(theirs));
  return paired ? figure(paired.ratio, paired.interval) : NOTHING;
}

export function tables(results: Result[], strategies: Strategy[]): string {
  const compared = results.filter(({ shape }) => shape.chart);
  const others = strategies.includes("coverage") ? strategies.filter((name) => name !== "coverage") : [];
  const proved = results.flatMap(({ shape, runs }) => {
    const proofs = (runs.get("coverage") ?? []).flatMap(({ proof }) => proof ?? []);
    const counts = (name: keyof Proof): number[] => proofs.map((proof) => proof[name]);
    return proofs.length > 0 ? [{ shape, planted: runs.get("coverage")![0]!.planted, counts }] : [];
  });
  const runsWithAny = (counts: number[]): string => share(counts.filter(Boolean).length, counts.length);
  return [
    ...table(
      ["Modes found", "Planted", ...strategies],
      compared.map(({ shape, runs }) => [
        shape.name,
        String(runs.get(strategies[0]!)![0]!.planted),
        ...strategies.map((name) => average(foundIn(runs.get(name)!))),
      ]),
    ),
    ...table(
      ["Ratio of coverage to", ...others],
      others.length > 0 ? compared.map((each) => [each.shape.name, ...others.map((name) => ratioTo(name, each))]) : [],
    ),
    ...table(
      ["Confirmed modes", "Planted", "Per run", "Are false", "Repeat another", "Found modes confirmed"],
      proved.map(({ shape, planted, counts }) => [
        shape.name,
        String(planted),
        average(counts("confirmed")),
        share(sum(counts("spurious")), sum(counts("confirmed"))),
        share(sum(counts("repeats")), sum(counts("confirmed"))),
        share(sum(counts("foundAndConfirmed")), sum(counts("found"))),
      ]),
    ),
    ...table(
      ["Runs that confirm", "A false mode", "A planted mode", "One more than once"],
      proved
        .filter(({ shape }) => !shape.chart)
        .map(({ shape, planted, counts }) => [
          shape.name,
          runsWithAny(counts("spurious")),
          ...(["genuine", "repeats"] as const).map((name) => (planted === 0 ? NOTHING : runsWithAny(counts(name)))),
        ]),
    ),
  ].join("\n\n");
}
