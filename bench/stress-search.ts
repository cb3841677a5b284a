/** npm run bench:stress [-- --tuning]. Synthetic planners, whose true scores are known exactly. */
import { randomStream } from "../src/numeric/random.ts";
import { mean, meanInterval } from "../src/numeric/statistics.ts";
import { effectsOf } from "../src/stress/effects.ts";
import type { State } from "../src/stress/space.ts";
import {
  type PlantedPlanner,
  plantPlanner,
  type SearchOptions,
  type Shape,
  searchPlanted,
} from "../test/planted-planners.ts";

const SEEDS = 30;
/** Constants are chosen on these, and never on the reported ones. */
const TUNING: Record<string, Shape> = {
  sparse: { sensors: 4, mains: 3, pairs: 2, size: 0.13 },
  logistic: { sensors: 4, mains: 5, pairs: 3, size: 0.8, isLogistic: true },
  wide: { sensors: 14, mains: 5, pairs: 2, size: 0.1 },
};
const REPORTED: Record<string, Shape> = {
  "3 effects, 2 pairs": { sensors: 4, mains: 3, pairs: 2, size: 0.15 },
  "8 weak effects, 3 pairs": { sensors: 4, mains: 8, pairs: 3, size: 0.06 },
  "1 effect, 3 pairs, 1 triple": { sensors: 4, mains: 1, pairs: 3, triples: 1, size: 0.18 },
  "logistic, diversity": { sensors: 4, mains: 4, pairs: 2, size: 1, isLogistic: true, score: "diversity" },
  "rewards from −400 to 100": { sensors: 4, mains: 4, pairs: 2, size: 0.15, score: "reward" },
  "20 sensors": { sensors: 20, mains: 5, pairs: 3, size: 0.12 },
};
const ARMS: Record<string, Omit<SearchOptions, "seed">> = {
  surrogate: { strategy: "surrogate", budget: 300 },
  "surrogate, 32 at once": { strategy: "surrogate", budget: 300, concurrency: 32 },
  "exhaustive, 1,200": { strategy: "exhaustive", budget: 1200 },
  deep: { strategy: "deep", budget: 300 },
  shallow: { strategy: "shallow", budget: 300 },
  whole: { strategy: "whole", budget: 300 },
  random: { strategy: "random", budget: 300 },
};

/** Every state, or in a wide space every setting of the perturbations that matter. */
function distinctStates({ space, relevant }: PlantedPlanner): State[] {
  if (space.size <= 1000) return [...space.states()];
  return relevant
    .filter((name) => space.toggles.includes(name))
    .reduce<State[]>((states, name) => states.flatMap((state) => [state, [...state, name]]), space.unperturbedStates);
}

/** What adding the perturbation does, averaged over states drawn uniformly. */
function trueEffect({ space, truth }: PlantedPlanner, name: string): number {
  const random = randomStream("effect");
  return mean(
    Array.from({ length: 300 }, () => {
      const without = space.draw(random).filter((each) => each !== name);
      return truth([...without, name]) - truth(without);
    }),
  );
}

const isTuning = process.argv.includes("--tuning");
const row = (cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
const columns = ["Planner", ...Object.keys(ARMS), "lead over exhaustive (95%)", "effects covered"];
row(columns);
row(columns.map(() => "---"));
for (const [name, shape] of Object.entries(isTuning ? TUNING : REPORTED)) {
  const covered: number[] = [];
  const runs = Array.from({ length: SEEDS }, (_, index) => {
    const seed = isTuning ? index : 1000 + index;
    const planted = plantPlanner(shape, `${name}/${seed}`);
    const truths = distinctStates(planted)
      .map(planted.truth)
      .sort((a, b) => b - a);
    const best = mean(truths.slice(0, planted.space.size > 1000 ? 1 : 5));
    const floor = planted.score === "reward" ? -100 : 0;
    return Object.values(ARMS).map((arm) => {
      const { measured, strategy } = searchPlanted(planted, { ...arm, seed });
      for (const { perturbation, score } of arm === ARMS.surrogate ? effectsOf([measured]) : []) {
        const effect = trueEffect(planted, perturbation);
        if (score?.interval) covered.push(Number(score.interval[0] <= effect && effect <= score.interval[1]));
      }
      const worst = (strategy.worstFirst?.() ?? measured.worstFirst()).slice(0, 5);
      return (mean(worst.map(planted.truth)) - floor) / (best - floor);
    });
  });
  const lead = meanInterval(runs.map(([surrogate, , exhaustive]) => surrogate! - exhaustive!))!;
  row([
    name,
    ...Object.keys(ARMS).map((_, arm) => mean(runs.map((run) => run[arm]!)).toFixed(2)),
    lead.map((end) => end.toFixed(2)).join(" to "),
    `${(100 * mean(covered)).toFixed(0)}%`,
  ]);
}
