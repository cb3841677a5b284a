import type { Params } from "../../core/origin.ts";
import type { Rate } from "../../numeric/significance.ts";
import { sumOf } from "../../numeric/statistics.ts";
import type { Hypotheses } from "./hypotheses.ts";
import type { UnknownRate } from "./unknown-rate.ts";

export interface Observation {
  params: Params;
  failed: boolean;
}

/** What to expect of a family before any of its own results. */
export interface Expectations {
  /** The failure rates inside a weak spot, and outside all. */
  inside: UnknownRate;
  outside: UnknownRate;
  /** By how much to multiply the prior of a rule of each form, where that is not 1. */
  formFactors: ReadonlyMap<number, number>;
}

/** The prior chance that a family has a weak spot, and that it has one more than those already seen. */
const FIRST_SPOT = 0.5;
const FURTHER_SPOT = 0.2;
const MAX_SPOTS = 4;
const RULES_SAMPLED = 100;

/** A rule that may be the weak spot, with the results inside it. */
export interface Suspect extends Rate {
  rule: number;
  chance: number;
}

/** What the results say about one weak spot of a family. */
export interface Belief {
  hypotheses: Hypotheses;
  /** The results that it rests on: those that no earlier weak spot explains. */
  seen: Rate;
  /** The chance that there is such a weak spot. */
  exists: number;
  likeliest: Suspect;
  /** A sample that stands for all the rules. Its chances add up to `exists`. */
  suspects: Suspect[];
}

export const failuresIn = (seen: readonly Observation[]): Observation[] => seen.filter(({ failed }) => failed);

export function isEstablished({ exists, likeliest }: Belief, enough: number): boolean {
  return exists > 0.5 && likeliest.failed >= enough;
}

/**
 * Bayesian beliefs about the weak spots of one family. When a weak spot is likely and has `enough` failures, the results
 * that it explains are set aside, and the rest inform a belief about a further one.
 */
export function beliefsAfter(
  observations: readonly Observation[],
  hypotheses: Hypotheses,
  expected: Expectations,
  enough: number,
): Belief[] {
  const beliefs: Belief[] = [];
  for (let rest = observations; ; ) {
    const belief = beliefAfter(rest, hypotheses, expected, beliefs.length === 0 ? FIRST_SPOT : FURTHER_SPOT);
    if (beliefs.push(belief) === MAX_SPOTS || !isEstablished(belief, enough)) return beliefs;
    rest = rest.filter(({ params }) => !hypotheses.covers(belief.likeliest.rule, params));
  }
}

/** The belief in a weak spot whose chance was `prior`, if it is the only one among the observations. */
function beliefAfter(
  observations: readonly Observation[],
  hypotheses: Hypotheses,
  expected: Expectations,
  prior: number,
): Belief {
  const failures = failuresIn(observations);
  const seen = { failed: failures.length, of: observations.length };
  const failed = hypotheses.index.counts(failures.map(({ params }) => params));
  const tried = hypotheses.index.counts(observations.map(({ params }) => params));
  const logOfNone = expected.outside.logLikelihood(seen.failed, seen.of);
  const priors = hypotheses.priorsWith(expected.formFactors);

  // Plain loops over one array, since a search spends much of its time here. It holds logs, and then weights.
  const weights = new Float64Array(priors.length);
  let scale = logOfNone;
  for (let rule = 0; rule < weights.length; rule++) {
    weights[rule] = logOfSpot(failed[rule]!, tried[rule]!, seen, expected);
    scale = Math.max(scale, weights[rule]!);
  }
  let [sum, likeliest] = [0, 0];
  for (let rule = 0; rule < weights.length; rule++) {
    weights[rule] = prior * priors[rule]! * Math.exp(weights[rule]! - scale);
    sum += weights[rule]!;
    if (weights[rule]! > weights[likeliest]!) likeliest = rule;
  }
  const total = sum + (1 - prior) * Math.exp(logOfNone - scale);
  const suspectOf = (rule: number, weight: number): Suspect => ({
    rule,
    chance: weight / total,
    failed: failed[rule]!,
    of: tried[rule]!,
  });
  return {
    hypotheses,
    seen,
    exists: sum / total,
    likeliest: suspectOf(likeliest, weights[likeliest]!),
    suspects: sampled(weights, sum / RULES_SAMPLED).map(([rule, weight]) => suspectOf(rule, weight)),
  };
}

/** The log-likelihood of all that was `seen`, if the weak spot is a rule with `failed` of `tried`. */
function logOfSpot(failed: number, tried: number, seen: Rate, { inside, outside }: Expectations): number {
  // Otherwise the one strong region of a weak family would fit as well as a weak spot does.
  if (inside.expected(failed, tried) < outside.expected(seen.failed - failed, seen.of - tried)) return -Infinity;
  return inside.logLikelihood(failed, tried) + outside.logLikelihood(seen.failed - failed, seen.of - tried);
}

/** The rule at each even step through the weights. */
function sampled(weights: Float64Array, step: number): [rule: number, weight: number][] {
  const sample: [number, number][] = [];
  let owed = step / 2;
  for (let rule = 0; rule < weights.length && step > 0; rule++) {
    owed += weights[rule]!;
    if (owed < step) continue;
    const weight = Math.floor(owed / step) * step;
    sample.push([rule, weight]);
    owed -= weight;
  }
  return sample;
}

/** The sum of each suspect's value, weighted by its chance. */
export function weighed(suspects: readonly Suspect[], value: (suspect: Suspect) => number): number {
  return sumOf(suspects.map((suspect) => suspect.chance * value(suspect)));
}
