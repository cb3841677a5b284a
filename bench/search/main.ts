import { mkdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { chart } from "./chart.ts";
import { type Measurement, measure, type Strategy } from "./measure.ts";
import { SHAPES } from "./shapes.ts";
import { type Result, tables } from "./tables.ts";

const STRATEGIES: Strategy[] = ["coverage", "paper", "random", "static", "autodetect", "pair"];
const SHAPE_NAMES = SHAPES.map(({ name }) => name);

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}

const options = new Command("npm run bench:search --")
  .addOption(new Option("--shapes <names...>").choices(SHAPE_NAMES).default(SHAPE_NAMES, "all"))
  .addOption(new Option("--strategies <names...>").choices(STRATEGIES).default(STRATEGIES, "all"))
  .option("--seeds <count>", "runs of each strategy on each shape", count, 30)
  .option("--first-seed <number>", "where the seeds start", count, 1001)
  .option("--charts <folder>", "where to write the curves, as SVG")
  .parse()
  .opts<{ shapes: string[]; strategies: Strategy[]; seeds: number; firstSeed: number; charts?: string }>();

const results: Result[] = [];
for (const shape of SHAPES.filter(({ name }) => options.shapes.includes(name))) {
  const runs = new Map<Strategy, Measurement[]>();
  for (const strategy of options.strategies.filter((name) => shape.chart || name === "coverage")) {
    const start = process.cpuUsage();
    const measurements: Measurement[] = [];
    for (let index = 0; index < options.seeds * (shape.runsPerSeed ?? 1); index++) {
      measurements.push(await measure(shape, strategy, options.firstSeed + index));
    }
    runs.set(strategy, measurements);
    const { user, system } = process.cpuUsage(start);
    console.error(`${shape.name}, ${strategy}: ${((user + system) / 1e6).toFixed(1)} CPU seconds`);
  }
  if (runs.size > 0) results.push({ shape, runs });
}

console.log(`Synthetic. ${options.seeds} seeds, with 95% intervals.`);
console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}\n`);
console.log(tables(results, options.strategies));

if (options.charts) {
  mkdirSync(options.charts, { recursive: true });
  for (const name of new Set(results.flatMap(({ shape }) => shape.chart ?? []))) {
    writeFileSync(
      join(options.charts, `search-${name}.svg`),
      chart(results.filter(({ shape }) => shape.chart === name)),
    );
  }
}
