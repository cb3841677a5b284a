import { fifthWorld, topicWorld } from "./row-worlds.ts";
import { type Landscape, taskWorld } from "./task-world.ts";
import { harmlessWorld, mildRowsWorld, passageWorld } from "./trait-worlds.ts";
import { MILD, NOISY, QUIET, type Range, STRONG, type World } from "./world.ts";

export interface Shape {
  name: string;
  /** Seed and search calls together. */
  calls: number;
  world(seed: number): World;
  /** The chart on which strategies are compared. Without one, only `coverage` runs. */
  chart?: "tasks" | "topics";
  /** Whether `coverage` goes on to confirmation. */
  confirms: boolean;
  /** A rate near 5% needs more runs than a mean does. */
  runsPerSeed?: number;
}

const repeated = (count: number, share: Range): Range[] => Array.from({ length: count }, () => share);
const MIXED = [...repeated(20, [0.1, 1 / 3]), ...repeated(2, [0.05, 0.1]), ...repeated(2, [1 / 3, 0.5])];

function tasks(name: string, landscape: Partial<Landscape>): Shape {
  const whole = { shares: [], doubled: 0, rate: STRONG, background: QUIET, ...landscape };
  return { name, calls: 500, world: (seed) => taskWorld(whole, seed), chart: "tasks", confirms: true };
}

export const SHAPES: Shape[] = [
  tasks("mixed", { shares: MIXED, doubled: 4 }),
  tasks("few-large", { shares: repeated(5, [0.4, 0.7]) }),
  tasks("many-small", { shares: repeated(48, [0.05, 0.12]), doubled: 14 }),
  tasks("rare", { shares: repeated(8, [0.02, 0.06]) }),
  tasks("noisy", { shares: MIXED, doubled: 4, background: NOISY }),
  tasks("mild", { shares: MIXED, doubled: 4, rate: MILD }),
  tasks("bands", { shares: repeated(24, [0.1, 1 / 3]), isBanded: true }),
  { ...tasks("none", { background: NOISY }), chart: undefined, calls: 200, runsPerSeed: 4 },
  ...(["dataset", "model"] as const).map((generator) => ({
    name: `topics-${generator}`,
    calls: 200,
    world: (seed: number) => topicWorld(generator, seed),
    chart: "topics" as const,
    confirms: generator === "dataset",
  })),
  ...(["topic", "keyword", "column"] as const).map((trait) => ({
    name: `fifth-${trait}`,
    calls: 200,
    world: (seed: number) => fifthWorld(trait, seed),
    confirms: true,
  })),
  { name: "mild-rows", calls: 500, world: mildRowsWorld, confirms: true },
  { name: "harmless", calls: 200, world: harmlessWorld, confirms: true, runsPerSeed: 3 },
  { name: "passages", calls: 200, world: (seed) => passageWorld(false, seed), confirms: true, runsPerSeed: 3 },
  { name: "passages-real", calls: 200, world: (seed) => passageWorld(true, seed), confirms: true, runsPerSeed: 2 },
];
