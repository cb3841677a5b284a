import { type Random, randomStream } from "../numeric/random.ts";
import { type Bits, fitSparse, type Posterior } from "../numeric/sparse-regression.ts";
import { mean } from "../numeric/statistics.ts";
import type { Measurements } from "./measurements.ts";
import { keyOf, type State } from "./space.ts";

/** Draws enough for a ranking that does not depend on the sampler's luck. */
const FINAL_DRAWS = 400;
/** The share of the unexplained variance that is put down to noise, and how many repeats that belief is worth. */
const NOISE = { share: 0.85, most: 0.95, repeats: 4 };

export interface StateScores {
  state: State;
  /** One for each batch that has a score. */
  scores: number[];
}

/** What the batches say about every state's expected score: shared effects, and each measured state's own departure. */
export class ScoreModel {
  readonly posterior: Posterior;
  private readonly scores: Map<string, number[]>;
  private readonly noise: number;

  /** At least one state must have a score. */
  constructor(
    private readonly bitsOf: (state: State) => Bits,
    states: readonly StateScores[],
    random: Random,
    draws: number,
  ) {
    const rows = states.flatMap(({ state, scores }) => scores.map((value) => ({ bits: bitsOf(state), value })));
    this.posterior = fitSparse(rows, random, draws);
    this.scores = new Map(states.map(({ state, scores }) => [keyOf(state), scores]));
    const repeated = states.filter(({ scores }) => scores.length > 1);
    const repeats = repeated.reduce((sum, { scores }) => sum + scores.length - 1, 0);
    const squares = repeated
      .flatMap(({ scores }) => scores.map((score) => (score - mean(scores)) ** 2))
      .reduce((sum, square) => sum + square, 0);
    const { variance } = this.posterior;
    const noise = (squares + NOISE.repeats * NOISE.share * variance) / (repeats + NOISE.repeats);
    this.noise = Math.min(noise, NOISE.most * variance);
  }

  /** The posterior mean, or with `surface` what it would be if that draw were the truth. */
  expected(state: State, surface = this.posterior.mean): number {
    const shared = surface(this.bitsOf(state));
    const scores = this.scores.get(keyOf(state)) ?? [];
    const own = (this.posterior.variance - this.noise) * scores.length;
    return own > 0 ? shared + (own / (own + this.noise)) * (mean(scores) - shared) : shared;
  }

  /** The standard deviation of what the shared effects miss in this state. */
  ownDoubt(state: State): number {
    const own = this.posterior.variance - this.noise;
    const batches = this.scores.get(keyOf(state))?.length ?? 0;
    return own > 0 ? Math.sqrt((own * this.noise) / (this.noise + own * batches)) : 0;
  }
}

/** From all of the search's samples, whatever the strategy. `undefined` when no state has a score. */
export function finalModel(measured: Measurements): ScoreModel | undefined {
  const { space, settings, scenario } = measured;
  const states = [...measured.visited.values()]
    .map(({ state, search }) => ({ state, scores: measured.batchScores(search) }))
    .filter(({ scores }) => scores.length > 0);
  if (states.length === 0) return undefined;
  const random = randomStream(settings.seed, "model", scenario.id);
  return new ScoreModel((state) => space.bits(state), states, random, FINAL_DRAWS);
}
