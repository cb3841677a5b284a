/** Terms of a weighted sum of failures. The arrays have an entry for each set of rows that share a weight and a chance. */
export interface WeightedFailures {
  counts: Float64Array;
  weights: Float64Array;
  chances: Float64Array;
}

const MOST_STEPS = 40;
/** In log-likelihood. */
const PRECISION = 0.01;

/**
 * The normal score of such a sum that lies `excess` above its mean, by the likelihood ratio of the chances that would make
 * that its mean. A plain normal curve would take three failures among three rare rows for proof.
 */
export function saddlepointScore(
  { counts, weights, chances }: WeightedFailures,
  excess: number,
  variance: number,
): number {
  // Newton's method is safe here as long as no step is longer than 1.
  let tilt = Math.min(1, excess / variance);
  for (let steps = 1; ; steps++) {
    let [logRatio, shortfall, slope] = [tilt * excess, excess, 0];
    for (let term = 0; term < counts.length; term++) {
      const count = counts[term]!;
      if (count === 0) continue;
      const weight = weights[term]!;
      const chance = chances[term]!;
      const growth = Math.expm1(tilt * weight);
      const tilted = (chance * (1 + growth)) / (1 + chance * growth);
      logRatio -= count * (Math.log1p(chance * growth) - tilt * weight * chance);
      shortfall -= count * weight * (tilted - chance);
      slope += count * weight * weight * tilted * (1 - tilted);
    }
    const step = Math.max(-1, Math.min(1, shortfall / slope));
    if (!(step * shortfall > PRECISION) || steps === MOST_STEPS) return Math.sqrt(Math.max(0, 2 * logRatio));
    tilt += step;
  }
}
