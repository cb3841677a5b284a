import type { Params } from "../../core/origin.ts";
import type { Condition } from "../../core/rule.ts";
import { randomStream } from "../../numeric/random.ts";
import { sumOf } from "../../numeric/statistics.ts";
import type { ParamSpace, TaskFamily } from "./families/family.ts";
import { isRange, valuesCount } from "./families/space.ts";
import { holds, onParam, paramOf, shareOf } from "./region.ts";
import { RuleIndex } from "./rule-index.ts";

/** The prior weights of the usual kinds of rule or condition, and of the others. */
const [USUAL, UNUSUAL] = [2, 1];
/** Rules of no, one, two and three conditions. The more conditions, the fewer parts a range is cut into. */
const ORDERS = [
  { prior: UNUSUAL, parts: 1 },
  { prior: USUAL, parts: 24 },
  { prior: USUAL, parts: 10 },
  { prior: UNUSUAL, parts: 3 },
];
const MAX_RULES_OF_AN_ORDER = 4000;
const MAX_SUBSETS_LISTED = 4;

interface Weighted {
  condition: Condition;
  weight: number;
}

function sharing(weight: number, conditions: Condition[]): Weighted[] {
  return conditions.map((condition) => ({ condition, weight: weight / conditions.length }));
}

/** Parameters run from easy to hard, so the upper end of a range is the usual weak spot. */
function conditionsOn(param: string, space: ParamSpace, mostParts: number): Weighted[] {
  const count = valuesCount(space);
  if (count < 2) return [];
  const parts = Math.min(count, mostParts);
  const cuts = Array.from({ length: parts - 1 }, (_, index) => Math.round(((index + 1) * count) / parts));
  if (isRange(space)) {
    const span = (from: number, to: number): Condition =>
      onParam(param, { min: space.min + from, max: space.min + to - 1 });
    const upperEnds = cuts.map((cut) => span(cut, count));
    const lowerEnds = cuts.map((cut) => span(0, cut));
    const bands = cuts.flatMap((from, index) => cuts.slice(index + 1).map((to) => span(from, to)));
    return [...sharing(USUAL, upperEnds), ...sharing(UNUSUAL, lowerEnds), ...sharing(UNUSUAL, bands)];
  }
  const subsets =
    count <= MAX_SUBSETS_LISTED
      ? Array.from({ length: 2 ** count - 1 }, (_, mask) => space.filter((_, index) => (mask >> index) & 1))
      : cuts.flatMap((cut) => [space.slice(cut), space.slice(0, cut)]);
  const singles = space.map((value) => onParam(param, { oneOf: [value] }));
  const several = subsets.filter(({ length }) => length > 1).map((oneOf) => onParam(param, { oneOf }));
  return [...sharing(USUAL, singles), ...sharing(UNUSUAL, several)];
}

function* combinations(lists: readonly Weighted[][], size: number): Generator<Weighted[]> {
  if (size === 0) return yield [];
  for (const [index, list] of lists.entries()) {
    for (const rest of combinations(lists.slice(index + 1), size - 1)) {
      for (const each of list) yield [each, ...rest];
    }
  }
}

/** A number for what a rule may have in common with a rule of another family: its size, in halvings, and its edges. */
function formOf(rule: readonly Condition[], family: TaskFamily): number {
  const bands = rule.filter((condition) => {
    const space = family.params[paramOf(condition)]!;
    return isRange(space) && condition.min! > space.min && condition.max! < space.max;
  });
  const halvings = Math.floor(-Math.log2(shareOf(rule, family)));
  return halvings * 2 * ORDERS.length + rule.length + bands.length;
}

/** The rules that might describe a weak spot of one family, each with its prior. */
export class Hypotheses {
  readonly rules: Condition[][] = [];
  readonly forms: Int32Array;
  /** The sum of the priors of each form's rules. */
  readonly formPriors = new Map<number, number>();
  readonly index: RuleIndex;
  private readonly priors: Float64Array;

  constructor(readonly family: TaskFamily) {
    const random = randomStream("hypotheses", family.name);
    const priors: number[] = [];
    for (const [size, { prior, parts }] of ORDERS.entries()) {
      const lists = Object.entries(family.params).map(([param, space]) => conditionsOn(param, space, parts));
      const all = [...combinations(lists, size)];
      const kept = all.filter(() => random() * all.length < MAX_RULES_OF_AN_ORDER);
      const weights = kept.map((rule) => rule.reduce((product, { weight }) => product * weight, 1));
      const total = sumOf(weights);
      this.rules.push(...kept.map((rule) => rule.map(({ condition }) => condition)));
      priors.push(...weights.map((weight) => (prior * weight) / total));
    }
    const total = sumOf(priors);
    this.priors = Float64Array.from(priors, (prior) => prior / total);
    this.forms = Int32Array.from(this.rules, (rule) => formOf(rule, family));
    for (const [rule, form] of this.forms.entries())
      this.formPriors.set(form, (this.formPriors.get(form) ?? 0) + this.priors[rule]!);
    this.index = new RuleIndex(this.rules);
  }

  /** Each rule's prior, when that of each form is multiplied by its factor. */
  priorsWith(formFactors: ReadonlyMap<number, number>): Float64Array {
    const factorOf = (form: number): number => formFactors.get(form) ?? 1;
    const total = sumOf([...this.formPriors].map(([form, prior]) => prior * factorOf(form)));
    return this.priors.map((prior, rule) => (prior * factorOf(this.forms[rule]!)) / total);
  }

  covers(rule: number, params: Params): boolean {
    return this.rules[rule]!.every((condition) => holds(condition, params));
  }
}

const known = new WeakMap<TaskFamily, Hypotheses>();

export function hypothesesFor(family: TaskFamily): Hypotheses {
  if (!known.has(family)) known.set(family, new Hypotheses(family));
  return known.get(family)!;
}
