import { sumOf } from "../../numeric/statistics.ts";
import { type Belief, type Expectations, weighed } from "./beliefs.ts";
import { UnknownRate } from "./unknown-rate.ts";

export const FIRST_EXPECTATIONS: Expectations = {
  inside: new UnknownRate(0.75, 8),
  outside: new UnknownRate(0.1, 10),
  formFactors: new Map(),
};

/** Where a model fails more often than this, that is a weak spot, even if it is most of every family. */
const HIGHEST_BACKGROUND = 0.2;
/** The prior of a form counts for as much as this many weak spots that have it. */
const FORM_STRENGTH = 0.5;

/** Each form's factor is the ratio of the weak spots that seem to have it to those that its prior foresaw. */
function formFactors(beliefs: readonly Belief[]): Map<number, number> {
  const [shown, foreseen] = [new Map<number, number>(), new Map<number, number>()];
  const add = (counts: Map<number, number>, form: number, count: number): unknown =>
    counts.set(form, (counts.get(form) ?? FORM_STRENGTH) + count);
  for (const { hypotheses, suspects, exists } of beliefs) {
    for (const { rule, chance } of suspects) add(shown, hypotheses.forms[rule]!, chance);
    for (const [form, prior] of hypotheses.formPriors) add(foreseen, form, exists * prior);
  }
  return new Map([...foreseen].map(([form, count]) => [form, (shown.get(form) ?? FORM_STRENGTH) / count]));
}

/**
 * What the beliefs in every family's first weak spot say about this model: how often it fails in and outside its weak
 * spots, and which forms they take. One family has too few results to tell. This is one step of expectation-maximisation.
 */
export function learnt(beliefs: readonly Belief[]): Expectations {
  const { inside, outside } = FIRST_EXPECTATIONS;
  const suspects = beliefs.flatMap((belief) => belief.suspects);
  const [failedInside, triedInside] = [weighed(suspects, ({ failed }) => failed), weighed(suspects, ({ of }) => of)];
  const background = outside.expected(
    sumOf(beliefs.map(({ seen }) => seen.failed)) - failedInside,
    sumOf(beliefs.map(({ seen }) => seen.of)) - triedInside,
  );
  return {
    inside: new UnknownRate(inside.expected(failedInside, triedInside), inside.strength),
    outside: new UnknownRate(Math.min(HIGHEST_BACKGROUND, background), outside.strength),
    formFactors: formFactors(beliefs),
  };
}
