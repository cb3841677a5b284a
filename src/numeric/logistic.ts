import { CholeskyDecomposition, Matrix } from "ml-matrix";
import type { Rate } from "./significance.ts";

/** Observations that have the same terms. */
export interface Cell extends Rate {
  terms: readonly number[];
}

export interface LogisticFit {
  base: number;
  weights: number[];
}

/** Keeps a weight finite when every observation with its term failed. */
export const RIDGE = 0.1;
const MAX_STEPS = 30;
const LONGEST_STEP = 2;

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

export function logitOf({ base, weights }: LogisticFit, terms: readonly number[]): number {
  return terms.reduce((sum, term) => sum + weights[term]!, base);
}

export function logLikelihood({ failed, of }: Rate, logit: number): number {
  return failed * logit - of * Math.log1p(Math.exp(logit));
}

/** Logistic regression on terms that are present or absent, by Newton's method. */
export function fitLogistic(cells: readonly Cell[], termCount: number): LogisticFit {
  const fit = { base: 0, weights: Array<number>(termCount).fill(0) };
  for (let step = 0; step < MAX_STEPS; step++) {
    // The base has the last place.
    const slope = [...fit.weights.map((weight) => -RIDGE * weight), (-RIDGE * fit.base) / 10];
    const curvature = slope.map((_, row) => slope.map((__, column) => (row === column ? RIDGE : 0)));
    for (const { terms, failed, of } of cells) {
      const chance = sigmoid(logitOf(fit, terms));
      const places = [...terms, termCount];
      for (const row of places) {
        slope[row]! += failed - of * chance;
        for (const column of places) curvature[row]![column]! += of * chance * (1 - chance);
      }
    }
    const move = new CholeskyDecomposition(new Matrix(curvature)).solve(Matrix.columnVector(slope)).to1DArray();
    const longest = Math.max(...move.map(Math.abs));
    const scale = Math.min(1, LONGEST_STEP / longest);
    fit.base += scale * move[termCount]!;
    fit.weights = fit.weights.map((weight, term) => weight + scale * move[term]!);
    if (longest < 1e-3) break;
  }
  return fit;
}
