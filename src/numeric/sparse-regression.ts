import { gaussian, type Random } from "./random.ts";
import { mean, standardDeviation } from "./statistics.ts";

export type Bits = ArrayLike<number>;

export interface BitRow {
  bits: Bits;
  value: number;
}

export type Surface = (bits: Bits) => number;

export interface Posterior {
  mean: Surface;
  /** Surfaces that the rows leave plausible. */
  draws: Surface[];
  /** Of a value about the surface. */
  variance: number;
}

/** Adds `weight` when both bits are set. A main effect names one bit twice. */
interface Term {
  first: number;
  second: number;
  weight: number;
}

interface Feature extends Term {
  rows: number[];
  logOdds: number;
}

const WARM_UP = 20;
const THINNING = 3;
/** Of a term that is present, in standard deviations of the values. */
const EFFECT_SIZE = 0.8;
const EXPECTED = { mainEffects: 6, interactions: 4 };
/** Only so many bits may interact, which bounds the work in a wide space. */
const MOST_INTERACTING = 26;
/** The noise is taken to be half of the variance, as firmly as by this many rows. */
const NOISE_PRIOR_ROWS = 3;

/**
 * Bayesian regression on bits and their pairs, where most terms are absent (a spike-and-slab prior), by Gibbs sampling.
 * The priors follow the values' own scale. It needs at least one row.
 */
export function fitSparse(rows: readonly BitRow[], random: Random, drawCount: number): Posterior {
  const values = rows.map(({ value }) => value);
  const centre = mean(values);
  const scale = standardDeviation(values);
  if (values.every((value) => value === values[0])) return { mean: () => centre, draws: [() => centre], variance: 0 };

  const count = rows.length;
  const residuals = Float64Array.from(values, (value) => value - centre);
  const features = featuresOf(rows, residuals);
  const slab = (EFFECT_SIZE * scale) ** 2;
  // The intercept is not sampled: it is the mean of the residuals.
  let total = 0;
  let variance = scale ** 2 / 2;

  function resample(feature: Feature): void {
    const size = feature.rows.length;
    const squares = size * (1 - size / count);
    let evidence = feature.weight * squares - (size * total) / count;
    for (let index = 0; index < size; index++) evidence += residuals[feature.rows[index]!]!;
    const precision = squares / variance + 1 / slab;
    const estimate = evidence / variance / precision;
    const odds = Math.exp(feature.logOdds + (estimate * estimate * precision) / 2) / Math.sqrt(slab * precision);
    const weight = random() < 1 / (1 + odds) ? 0 : estimate + gaussian(random) / Math.sqrt(precision);
    const change = weight - feature.weight;
    if (change === 0) return;
    for (const row of feature.rows) residuals[row]! -= change;
    total -= change * size;
    feature.weight = weight;
  }

  const draws: { level: number; terms: Term[] }[] = [];
  const means = features.map(({ first, second }): Term => ({ first, second, weight: 0 }));
  const variances: number[] = [];
  for (let sweep = 1; draws.length < drawCount; sweep++) {
    // Main effects get the first chance to explain the rows.
    for (const each of features) if (sweep > WARM_UP / 4 || each.first === each.second) resample(each);
    const squares = residuals.reduce((sum, residual) => sum + (residual - total / count) ** 2, 0);
    variance = (squares + (NOISE_PRIOR_ROWS * scale ** 2) / 2) / (count - 1 + NOISE_PRIOR_ROWS);
    if (sweep <= WARM_UP || sweep % THINNING !== 0) continue;
    const terms = features
      .filter(({ weight }) => weight !== 0)
      .map(({ first, second, weight }) => ({ first, second, weight }));
    draws.push({ level: centre + total / count, terms });
    variances.push(variance);
    for (const [index, { weight }] of features.entries()) means[index]!.weight += weight / drawCount;
  }
  return {
    mean: surface(
      mean(draws.map(({ level }) => level)),
      means.filter(({ weight }) => weight !== 0),
    ),
    draws: draws.map(({ level, terms }) => surface(level, terms)),
    variance: mean(variances),
  };
}

function surface(level: number, terms: readonly Term[]): Surface {
  return (bits) => {
    let sum = level;
    for (const { first, second, weight } of terms) sum += bits[first]! * bits[second]! * weight;
    return sum;
  };
}

function featuresOf(rows: readonly BitRow[], centred: Float64Array): Feature[] {
  const logOdds = (expected: number, among: number, most: number): number => {
    const chance = Math.min(most, expected / among);
    return Math.log(chance / (1 - chance));
  };
  const width = rows[0]!.bits.length;
  const mains = Array.from({ length: width }, (_, bit): Feature => {
    const set = [...rows.keys()].filter((row) => rows[row]!.bits[bit]);
    return { first: bit, second: bit, weight: 0, rows: set, logOdds: logOdds(EXPECTED.mainEffects, width, 0.6) };
  });
  const strongest = mains
    .map((main) => ({ main, strength: Math.abs(main.rows.reduce((sum, row) => sum + centred[row]!, 0)) }))
    .sort((a, b) => b.strength - a.strength)
    .slice(0, MOST_INTERACTING)
    .map(({ main }) => main);
  const pairOdds = logOdds(EXPECTED.interactions, strongest.length ** 2 / 2, 0.2);
  const pairs = strongest.flatMap((main, index) =>
    strongest.slice(index + 1).map(({ second }): Feature => {
      const set = main.rows.filter((row) => rows[row]!.bits[second]);
      return { first: main.first, second, weight: 0, rows: set, logOdds: pairOdds };
    }),
  );
  return [...mains, ...pairs];
}
