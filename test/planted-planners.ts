import type { Planner } from "../src/environments/environment.ts";
import { gaussian, pick, type Random, randomStream, shuffled } from "../src/numeric/random.ts";
import { Measurements, type SampleEvent, type SampleSlot, sampleKey } from "../src/stress/measurements.ts";
import { type PlanEvent, ScenarioSearch } from "../src/stress/scenario-search.ts";
import { type Sample, scoreOf } from "../src/stress/scores.ts";
import type { StressSettings } from "../src/stress/settings.ts";
import { PerturbationSpace, type State } from "../src/stress/space.ts";
import { strategyFor } from "../src/stress/strategies/index.ts";

const ACTIONS = ["a", "b", "c", "d", "e"];
const REWARDS = { a: 100, b: 40, c: 0, d: -100, e: -400 };
const SAMPLES = 5;

export interface Shape {
  sensors: number;
  mains: number;
  pairs: number;
  triples?: number;
  /** The typical size of a term: in the chance of a random action, or in its log-odds. */
  size: number;
  isLogistic?: boolean;
  score?: "entropy" | "diversity" | "reward";
}

export interface PlantedPlanner {
  planner: Planner;
  space: PerturbationSpace;
  score: NonNullable<Shape["score"]>;
  /** The perturbations that have any effect. */
  relevant: State;
  /** The exact expectation of a state's score on five samples. */
  truth(state: State): number;
  sample(state: State, random: Random): Sample;
}

const decided = (action: string): Sample => {
  return { outcome: "valid", action, replies: [], calls: 1, reward: REWARDS[action as keyof typeof REWARDS] };
};

/** The expected score given that 0, 1, … 5 of the samples are random actions, over every way that they can fall. */
function scoresByWavering(score: PlantedPlanner["score"]): number[] {
  const expected = (taken: Sample[], left: number): number =>
    left === 0
      ? scoreOf(taken, score, ACTIONS)!
      : ACTIONS.reduce((sum, action) => sum + expected([...taken, decided(action)], left - 1) / ACTIONS.length, 0);
  return Array.from({ length: SAMPLES + 1 }, (_, count) => expected(Array(SAMPLES - count).fill(decided("a")), count));
}

/** A synthetic planner that takes one action, or a random one with a chance set by a few terms. */
export function plantPlanner(shape: Shape, seed: string): PlantedPlanner {
  const random = randomStream("planner", seed);
  const sensors = Array.from({ length: shape.sensors }, (_, index) => `sensor${index}`);
  const planner = { system: "", sensors, actions: ACTIONS, styles: { calm: "", bold: "" } };
  const space = new PerturbationSpace(planner, true);
  const names = space.perturbations.slice(1);
  const termsOf = (count: number, order: number): { needs: string[]; weight: number }[] => {
    const singles = shuffled(random, names);
    return Array.from({ length: count }, (_, index) => ({
      needs: order === 1 ? [singles[index]!] : shuffled(random, names).slice(0, order),
      weight: shape.size * Math.exp(0.5 * gaussian(random)) * (index % 3 === 2 ? -1 : 1),
    }));
  };
  const terms = [...termsOf(shape.mains, 1), ...termsOf(shape.pairs, 2), ...termsOf(shape.triples ?? 0, 3)];
  const wavering = (state: State): number => {
    const sum = terms.reduce(
      (all, { needs, weight }) => all + weight * +needs.every((name) => state.includes(name)),
      0,
    );
    return shape.isLogistic ? 1 / (1 + Math.exp(3 - sum)) : Math.min(1, Math.max(0.01, 0.05 + sum));
  };
  const score = shape.score ?? "entropy";
  const expected = scoresByWavering(score);
  return {
    ...{ planner, space, score },
    relevant: space.ordered(terms.flatMap(({ needs }) => needs)),
    truth(state) {
      const chance = wavering(state);
      const share = (ways: number, count: number): number => ways * chance ** count * (1 - chance) ** (SAMPLES - count);
      return [1, 5, 10, 10, 5, 1].reduce((sum, ways, count) => sum + share(ways, count) * expected[count]!, 0);
    },
    sample: (state, source) => decided(source() < wavering(state) ? pick(source, ACTIONS) : "a"),
  };
}

export type SearchOptions = Pick<StressSettings, "strategy" | "budget" | "seed"> & {
  concurrency?: number;
  /** Replayed first, and then added to. */
  events?: (PlanEvent | SampleEvent)[];
};

/** The real search of one scenario, in memory. */
export function searchPlanted(planted: PlantedPlanner, options: SearchOptions): ScenarioSearch {
  const { strategy, budget, seed, concurrency = 1, events = [] } = options;
  const { planner, score } = planted;
  const settings = { planner, score, strategy, budget, seed, samples: SAMPLES, hasExamples: true } as StressSettings;
  const measured = new Measurements({ id: "planted", entities: [], examples: [], rewards: REWARDS }, settings);
  const search = new ScenarioSearch(measured, strategyFor(measured), (event) => events.push(event));
  for (const event of events) search.apply(event);
  const pending: SampleSlot[] = [];
  for (;;) {
    const slot = pending.length < concurrency ? search.nextSample() : undefined;
    if (slot) {
      pending.push(slot);
      continue;
    }
    const done = pending.shift();
    if (!done) return search;
    const sample = planted.sample(done.state, randomStream(seed, sampleKey(done)));
    events.push({ type: "sample", ...done, sample });
    search.apply(events.at(-1)!);
  }
}
