import type { Random } from "./random.ts";
import {
  type BitRow,
  type Borrowed,
  type ByOrder,
  Chain,
  drawWeight,
  EFFECT_SIZE,
  featuresOf,
  fitSparse,
  isFlat,
  meanTerms,
  orderOf,
  type Posterior,
  present,
  surface,
  type Term,
  THINNING,
} from "./sparse-regression.ts";
import { mean } from "./statistics.ts";

/** Sweeps: the shared terms get the first chance to explain the rows, main effects first. */
const WARM_UP = { mains: 4, shared: 10, all: 60 };
/** A group is taken to have as many terms of its own as it would alone, as firmly as by this share of one group. */
const OWN_PRIOR_GROUPS = 0.05;

export interface PooledPosterior {
  groups: Posterior[];
  /** For fitting one group again on newer rows. Absent when fewer than two groups have values that vary. */
  shared?: { mean: Borrowed; draws: Borrowed[] };
}

interface SharedTerm extends Term {
  logOdds: number;
  /** By group. */
  rows: number[][];
}

/**
 * `fitSparse` for related groups. Each has a level, a multiple of one shared surface, and terms of its own. How many
 * groups follow the surface, and how common their own terms are, is learned. Every group needs a row.
 */
export function fitPooled(groups: readonly (readonly BitRow[])[], random: Random, drawCount: number): PooledPosterior {
  const byGroup = groups.map((rows) => (isFlat(rows) ? undefined : new Chain(rows)));
  const chains = byGroup.filter((chain) => chain !== undefined);
  if (chains.length < 2) return { groups: groups.map((rows) => fitSparse(rows, random, drawCount)) };

  const terms = sharedTerms(chains);
  for (const chain of chains) chain.setGain(chain.scale);
  const draws: (Borrowed & { terms: Term[] })[] = [];
  let own: ByOrder = { main: 0, pair: 0 };
  let follows = 0;
  for (let sweep = 1; draws.length < drawCount; sweep++) {
    for (const term of terms) if (sweep > WARM_UP.mains || orderOf(term) === "main") resample(term, chains, random);
    for (const chain of chains) chain.updateVariance();
    if (sweep <= WARM_UP.shared) continue;
    for (const chain of chains) {
      chain.resampleGain(follows, random);
      chain.resampleTerms(own, true, random);
    }
    const following = chains.filter(({ gain }) => gain > 0);
    follows = Math.log((following.length + 0.5) / (chains.length - following.length + 0.5));
    own = { main: ownShift(following, "main"), pair: ownShift(following, "pair") };
    if (sweep <= WARM_UP.all || sweep % THINNING !== 0) continue;
    const drawn = present(terms);
    draws.push({ terms: drawn, surface: surface(0, drawn), follows, own });
    for (const chain of chains) chain.keep(draws.at(-1)!.surface);
  }
  const average: Borrowed = {
    surface: surface(0, meanTerms(draws.map((draw) => draw.terms))),
    follows: mean(draws.map((draw) => draw.follows)),
    own: { main: mean(draws.map((draw) => draw.own.main)), pair: mean(draws.map((draw) => draw.own.pair)) },
  };
  return {
    groups: groups.map((rows, index) => byGroup[index]?.posterior(average.surface) ?? fitSparse(rows, random, 1)),
    shared: { mean: average, draws },
  };
}

function sharedTerms(chains: readonly Chain[]): SharedTerm[] {
  const standardised = chains.flatMap(({ rows, scale }) => {
    const centre = mean(rows.map(({ value }) => value));
    return rows.map(({ value }) => (value - centre) / scale);
  });
  return featuresOf(
    chains.flatMap(({ rows }) => rows),
    standardised,
  ).map((term) => ({
    first: term.first,
    second: term.second,
    weight: 0,
    logOdds: term.logOdds,
    rows: chains.map(({ rows }) =>
      [...rows.keys()].filter((row) => rows[row]!.bits[term.first] && rows[row]!.bits[term.second]),
    ),
  }));
}

function resample(term: SharedTerm, chains: readonly Chain[], random: Random): void {
  let evidence = 0;
  let precision = 0;
  for (let index = 0; index < chains.length; index++) {
    const chain = chains[index]!;
    evidence += (chain.gain * chain.evidence(term.rows[index]!, chain.gain * term.weight)) / chain.variance;
    precision += (chain.gain ** 2 * chain.squares(term.rows[index]!)) / chain.variance;
  }
  const weight = drawWeight(evidence, precision, EFFECT_SIZE ** 2, term.logOdds, random);
  if (weight === term.weight) return;
  for (const [index, chain] of chains.entries()) chain.lend(term.rows[index]!, weight - term.weight);
  term.weight = weight;
}

/** How much more common the groups' own terms are than a lone group's prior has them, in log-odds. */
function ownShift(chains: readonly Chain[], order: keyof ByOrder): number {
  let [all, used, logOdds] = [0, 0, 0];
  for (const { features } of chains) {
    for (const feature of features) {
      if ((feature.first === feature.second) !== (order === "main")) continue;
      if (all++ === 0) logOdds = feature.logOdds;
      if (feature.weight !== 0) used++;
    }
  }
  if (all === 0) return 0;
  const prior = OWN_PRIOR_GROUPS / chains.length;
  const share = used / all;
  const chance = (share + prior / (1 + Math.exp(-logOdds))) / (1 + prior);
  return Math.log(chance / (1 - chance)) - logOdds;
}
