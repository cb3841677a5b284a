import type { ParamSpace, Params, TaskFamily } from "../../cases/families/family.ts";
import { isRange, valuesCount } from "../../cases/families/space.ts";
import { randomStream, shuffled } from "../../numeric/random.ts";
import { type Condition, holds, shareOf } from "./region.ts";

/** Rules of no, one, two and three conditions: their prior, and how finely a range is cut for thresholds and bands. */
const ORDERS = [
  { prior: 0.1, thresholds: 0, bands: 0 },
  { prior: 0.45, thresholds: 24, bands: 12 },
  { prior: 0.38, thresholds: 10, bands: 5 },
  { prior: 0.07, thresholds: 3, bands: 0 },
];
const MAX_RULES_OF_AN_ORDER = 3000;
const MAX_SUBSETS_LISTED = 4;

interface Weighted {
  condition: Condition;
  weight: number;
}

/** A weak spot is seldom a sliver of its family, and seldom nearly all of it. */
function plausibility(share: number): number {
  if (share < 0.08) return share < 0.03 ? 0.05 : 0.4;
  return share > 0.5 ? 0.3 : 1;
}

function sharing(weight: number, conditions: Condition[]): Weighted[] {
  return conditions.map((condition) => ({ condition, weight: weight / conditions.length }));
}

/** Where the second and later of up to `parts` equal parts begin. */
function cuts(count: number, parts: number): number[] {
  const made = Math.min(count, parts);
  return Array.from({ length: Math.max(0, made - 1) }, (_, index) => Math.round(((index + 1) * count) / made));
}

/** Parameters run from easy to hard, so the upper end is the likelier weak spot. */
function conditionsOn(param: string, space: ParamSpace, { thresholds, bands }: (typeof ORDERS)[number]): Weighted[] {
  const count = valuesCount(space);
  if (count < 2) return [];
  if (isRange(space)) {
    const span = (from: number, to: number): Condition => ({ param, min: space.min + from, max: space.min + to - 1 });
    const edges = cuts(count, bands);
    return [
      ...sharing(
        0.5,
        cuts(count, thresholds).map((cut) => span(cut, count)),
      ),
      ...sharing(
        0.25,
        cuts(count, thresholds).map((cut) => span(0, cut)),
      ),
      ...sharing(
        0.25,
        edges.flatMap((from, index) => edges.slice(index + 1).map((to) => span(from, to))),
      ),
    ];
  }
  const subsets =
    count <= MAX_SUBSETS_LISTED
      ? Array.from({ length: 2 ** count - 1 }, (_, mask) => space.filter((_, index) => (mask >> index) & 1))
      : cuts(count, thresholds).flatMap((cut) => [space.slice(cut), space.slice(0, cut)]);
  return [
    ...sharing(
      0.75,
      space.map((value) => ({ param, oneOf: [value] })),
    ),
    ...sharing(
      0.25,
      subsets.filter(({ length }) => length > 1).map((oneOf) => ({ param, oneOf })),
    ),
  ];
}

function* combinations(lists: readonly Weighted[][], size: number): Generator<Weighted[]> {
  if (size === 0) return yield [];
  for (const [index, list] of lists.entries()) {
    for (const rest of combinations(lists.slice(index + 1), size - 1)) {
      for (const each of list) yield [each, ...rest];
    }
  }
}

/** The rules that might describe a weak spot of one family, each with its prior. */
export class Hypotheses {
  readonly rules: Condition[][] = [];
  readonly priors: number[] = [];
  private readonly conditions: Condition[] = [];
  /** Three places in `conditions` for each rule, counted from 1; 0 always holds. */
  private readonly places: Int32Array;

  constructor(readonly family: TaskFamily) {
    const random = randomStream("hypotheses", family.name);
    for (const [size, order] of ORDERS.entries()) {
      const lists = Object.entries(family.params).map(([param, space]) => conditionsOn(param, space, order));
      const kept = shuffled(random, [...combinations(lists, size)]).slice(0, MAX_RULES_OF_AN_ORDER);
      const rules = kept.map((parts) => parts.map(({ condition }) => condition));
      const weights = kept.map((parts, index) =>
        parts.reduce((product, { weight }) => product * weight, plausibility(shareOf(rules[index]!, family))),
      );
      const total = weights.reduce((sum, weight) => sum + weight, 0);
      this.rules.push(...rules);
      this.priors.push(...weights.map((weight) => (order.prior * weight) / total));
      this.conditions.push(...lists.flat().map(({ condition }) => condition));
    }
    const total = this.priors.reduce((sum, prior) => sum + prior, 0);
    this.priors = this.priors.map((prior) => prior / total);
    const placeOf = new Map<Condition | undefined, number>(this.conditions.map((each, index) => [each, index + 1]));
    this.places = Int32Array.from(this.rules.flatMap((rule) => [0, 1, 2].map((slot) => placeOf.get(rule[slot]) ?? 0)));
  }

  /** For each rule, 1 when it covers `params`. */
  covering(params: Params): Uint8Array {
    const { places } = this;
    const truth = new Uint8Array(this.conditions.length + 1).fill(1);
    for (const [index, condition] of this.conditions.entries()) if (!holds(condition, params)) truth[index + 1] = 0;
    const covered = new Uint8Array(this.rules.length);
    for (let rule = 0, at = 0; rule < covered.length; rule++, at += 3) {
      covered[rule] = truth[places[at]!]! & truth[places[at + 1]!]! & truth[places[at + 2]!]!;
    }
    return covered;
  }
}

const known = new WeakMap<TaskFamily, Hypotheses>();

export function hypothesesFor(family: TaskFamily): Hypotheses {
  if (!known.has(family)) known.set(family, new Hypotheses(family));
  return known.get(family)!;
}
