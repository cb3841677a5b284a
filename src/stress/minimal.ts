import { mean } from "../numeric/statistics.ts";
import type { FreshScore, Measurements } from "./measurements.ts";
import { finalModel } from "./score-model.ts";
import { keyOf, type State, unperturbed } from "./space.ts";

/** The share of a state's rise over the unperturbed score that a subset must keep. Measuring is noisier than the model. */
const KEPT = { proposed: 0.85, measured: 0.7 };

export interface MinimalSet {
  /** The smallest subset that stayed bad on fresh samples, which may be the whole state. It keeps the style. */
  perturbations: State;
  fresh: FreshScore;
  /** A smaller subset that the model proposed, and that did not stay bad. */
  rejected?: { perturbations: State; fresh: FreshScore };
}

/** For each state, drops the perturbation that the model misses least, for as long as the rest is expected to stay bad. */
export function proposeMinimal(measured: Measurements, states: readonly State[]): State[] {
  const model = finalModel(measured);
  if (!model) return [...states];
  return states.map((state) => {
    const base = model.expected(unperturbed(state));
    const enough = threshold(base, model.expected(state), KEPT.proposed);
    for (let kept = state; ; ) {
      const [best] = kept
        .filter((name) => measured.space.toggles.includes(name))
        .map((name) => kept.filter((other) => other !== name))
        .map((subset) => ({ subset, score: model.expected(subset) }))
        .sort((a, b) => b.score - a.score);
      if (!best || best.score < enough) return kept;
      kept = best.subset;
    }
  });
}

/** `null` until the state and its proposed subset have all their fresh samples, and when the state got no score. */
export function verifiedMinimal(measured: Measurements, state: State, proposed: State | undefined): MinimalSet | null {
  if (!proposed) return null;
  const whole = { perturbations: state, fresh: measured.freshScore(state) };
  const subset = { perturbations: proposed, fresh: measured.freshScore(proposed) };
  const isMeasured = [whole, subset].every(({ fresh }) => fresh.samples >= measured.settings.freshSamples);
  if (!isMeasured || whole.fresh.score === null) return null;
  if (keyOf(proposed) === keyOf(state)) return whole;
  const calm = measured.batchScores(measured.visited.get(keyOf(unperturbed(state)))?.search ?? []);
  const enough = threshold(calm.length > 0 ? mean(calm) : whole.fresh.score, whole.fresh.score, KEPT.measured);
  return subset.fresh.score !== null && subset.fresh.score >= enough ? subset : { ...whole, rejected: subset };
}

function threshold(base: number, score: number, share: number): number {
  return score - (1 - share) * Math.max(0, score - base);
}
