import type { Params } from "../../cases/families/family.ts";
import type { Hypotheses } from "./hypotheses.ts";

export interface Observation {
  params: Params;
  failed: boolean;
}

/** The prior chance that a family has a weak spot, and that it has one more than those already seen. */
const FIRST_SPOT = 0.5;
const FURTHER_SPOT = 0.15;
const MAX_SPOTS = 4;

/** A failure rate that is not known, as a Beta prior. */
class UnknownRate {
  private readonly sums = [[0], [0], [0]];

  constructor(
    private readonly failures: number,
    private readonly passes: number,
  ) {}

  logLikelihood(failed: number, of: number): number {
    const { failures, passes } = this;
    return (
      this.logRising(0, failures, failed) +
      this.logRising(1, passes, of - failed) -
      this.logRising(2, failures + passes, of)
    );
  }

  expected(failed: number, of: number): number {
    return (this.failures + failed) / (this.failures + this.passes + of);
  }

  private logRising(table: number, start: number, length: number): number {
    const sums = this.sums[table]!;
    while (sums.length <= length) sums.push(sums.at(-1)! + Math.log(start + sums.length - 1));
    return sums[length]!;
  }
}

export const INSIDE = new UnknownRate(6, 1.5);
const OUTSIDE = new UnknownRate(0.4, 6);
const ANY = new UnknownRate(1, 1);
/** Passes inside a rule, from which it may really be two rules with a gap between them. */
const PASSES_TO_SPLIT = 3;

/** What the results say about one weak spot of a family. The arrays have an entry for each rule. */
export interface Belief {
  /** The chance that the rule is the weak spot. What they leave of 1 is the chance that there is none. */
  weights: Float64Array;
  failed: Int32Array;
  tried: Int32Array;
  exists: number;
  likeliest: number;
}

interface Seen {
  covering: Uint8Array;
  failed: boolean;
}

function update(hypotheses: Hypotheses, seen: readonly Seen[], prior: number, elsewhere = OUTSIDE): Belief {
  const size = hypotheses.rules.length;
  const [failed, tried] = [new Int32Array(size), new Int32Array(size)];
  for (const each of seen) {
    const { covering } = each;
    for (let rule = 0; rule < size; rule++) tried[rule]! += covering[rule]!;
    if (each.failed) for (let rule = 0; rule < size; rule++) failed[rule]! += covering[rule]!;
  }
  const failures = seen.filter((each) => each.failed).length;
  const logOfNone = OUTSIDE.logLikelihood(failures, seen.length);
  // Plain loops over one array, since a search spends most of its time here. It holds logs, then odds, then weights.
  const weights = new Float64Array(size).fill(-Infinity);
  let scale = logOfNone;
  for (let rule = 0; rule < size; rule++) {
    const inside = failed[rule]!;
    const rest = failures - inside;
    const restTried = seen.length - tried[rule]!;
    // Otherwise the one strong region of a weak family would fit as well as a weak spot does.
    if (INSIDE.expected(inside, tried[rule]!) < elsewhere.expected(rest, restTried)) continue;
    weights[rule] = INSIDE.logLikelihood(inside, tried[rule]!) + elsewhere.logLikelihood(rest, restTried);
    scale = Math.max(scale, weights[rule]!);
  }
  let sum = 0;
  let likeliest = 0;
  for (let rule = 0; rule < size; rule++) {
    weights[rule] = prior * hypotheses.priors[rule]! * Math.exp(weights[rule]! - scale);
    sum += weights[rule]!;
    if (weights[rule]! > weights[likeliest]!) likeliest = rule;
  }
  const total = sum + (1 - prior) * Math.exp(logOfNone - scale);
  for (let rule = 0; rule < size; rule++) weights[rule]! /= total;
  return { weights, failed, tried, exists: sum / total, likeliest };
}

const outsideOf = (rule: number, seen: readonly Seen[]): Seen[] => seen.filter(({ covering }) => !covering[rule]);

/** The log of the chance of these rules and these results, up to a constant. */
function jointLog(hypotheses: Hypotheses, rules: readonly number[], seen: readonly Seen[]): number {
  const failuresIn = (some: readonly Seen[]): number => some.filter(({ failed }) => failed).length;
  const [rule, ...others] = rules;
  if (rule === undefined) return OUTSIDE.logLikelihood(failuresIn(seen), seen.length);
  const inside = seen.filter(({ covering }) => covering[rule]);
  const own =
    Math.log(FURTHER_SPOT * hypotheses.priors[rule]!) + INSIDE.logLikelihood(failuresIn(inside), inside.length);
  return own + jointLog(hypotheses, others, outsideOf(rule, seen));
}

/** One wide rule explains two weak spots better than either does alone. So a pair of narrow rules gets its own hearing. */
function nextBelief(hypotheses: Hypotheses, seen: readonly Seen[], prior: number): Belief {
  const single = update(hypotheses, seen, prior);
  if (single.exists < 0.5 || single.tried[single.likeliest]! - single.failed[single.likeliest]! < PASSES_TO_SPLIT)
    return single;
  const narrow = update(hypotheses, seen, prior, ANY).likeliest;
  const other = update(hypotheses, outsideOf(narrow, seen), FURTHER_SPOT).likeliest;
  const first = update(hypotheses, outsideOf(other, seen), prior);
  return jointLog(hypotheses, [first.likeliest, other], seen) > jointLog(hypotheses, [single.likeliest], seen)
    ? first
    : single;
}

/**
 * Bayesian beliefs about a family's weak spots. When one is likely and has `enough` failures, the results that it explains
 * are set aside, and the rest inform a belief about a further one.
 */
export function beliefsAbout(hypotheses: Hypotheses, observations: readonly Observation[], enough: number): Belief[] {
  const beliefs: Belief[] = [];
  let seen = observations.map(({ params, failed }) => ({ covering: hypotheses.covering(params), failed }));
  for (;;) {
    const belief = nextBelief(hypotheses, seen, beliefs.length === 0 ? FIRST_SPOT : FURTHER_SPOT);
    if (beliefs.push(belief) === MAX_SPOTS || !isEstablished(belief, enough)) return beliefs;
    seen = outsideOf(belief.likeliest, seen);
  }
}

export function isEstablished({ exists, failed, likeliest }: Belief, enough: number): boolean {
  return exists > 0.5 && failed[likeliest]! >= enough;
}

export function weightedSum(weights: Float64Array, covering: Uint8Array): number {
  let sum = 0;
  for (let rule = 0; rule < weights.length; rule++) sum += weights[rule]! * covering[rule]!;
  return sum;
}
