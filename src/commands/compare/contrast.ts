import { designEffectOfMean, groupedRateInterval } from "../../numeric/design-effect.ts";
import { type PairedResult, pairedTest, pairOfTrials } from "../../numeric/paired-test.ts";
import type { Rows } from "../../numeric/rows.ts";
import { differenceInterval, type Rate } from "../../numeric/significance.ts";
import { type Interval, mean, normalTail } from "../../numeric/statistics.ts";
import { observationsOf } from "../../study/observations.ts";
import { Cells } from "../../study/risk-model.ts";
import { bySide, type Sides } from "./comparison.ts";

/** How common something is in each run. "Worse" stands for more common in the later one. */
export interface Contrast extends Pick<PairedResult, "difference" | "interval" | "pWorse" | "pBetter"> {
  shares: Sides<number>;
}

/** Two runs' trials as one list. Given the places of those that show something, it sets the runs against each other. */
export type Design = (rows: Rows) => Contrast;

export function rateAmong(values: readonly number[], groups: readonly number[]): Rate & { interval: Interval } {
  const failed = values.reduce((sum, value) => sum + value, 0);
  return { failed, of: values.length, interval: groupedRateInterval(values, groups) };
}

/** Each task gives the places of its trials. */
export function pairedDesign(tasks: readonly Sides<number[]>[], groups: readonly number[]): Design {
  return (rows) => {
    const held = new Set(rows);
    const values = (places: number[]): number[] => places.map((place) => Number(held.has(place)));
    const pairs = tasks.map(({ first, later }, at) => ({
      group: groups[at]!,
      ...pairOfTrials(values(first), values(later)),
    }));
    const shares = {
      first: mean(pairs.map(({ before }) => Number(before))),
      later: mean(pairs.map(({ after }) => Number(after))),
    };
    return { ...pairedTest(pairs), shares };
  };
}

/** The study's own test, with the run that a trial belongs to in place of its outcome. */
export function unpairedDesign(trials: readonly { isLater: boolean; group: number }[]): Design {
  const sides = bySide((side) => {
    const observed = trials.map(({ isLater, group }) => ({ value: Number(isLater === (side === "later")), group }));
    const places = [...observed.keys()].filter((place) => observed[place]!.value);
    const groups = places.map((place) => trials[place]!.group);
    return { places, groups, model: new Cells(observationsOf("failure", observed), []).model() };
  });
  return (rows) => {
    const held = new Set(rows);
    const rates = bySide((side) => {
      const values = sides[side].places.map((place) => Number(held.has(place)));
      const of = values.length / designEffectOfMean(values, sides[side].groups);
      return { share: mean(values), failed: mean(values) * of, of };
    });
    return {
      shares: bySide((side) => rates[side].share),
      difference: rates.later.share - rates.first.share,
      interval: differenceInterval(rates.later, rates.first),
      pWorse: normalTail(sides.later.model.evidenceFor(rows).z),
      pBetter: normalTail(sides.first.model.evidenceFor(rows).z),
    };
  };
}
