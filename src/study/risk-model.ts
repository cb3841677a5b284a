import { designEffect } from "../numeric/design-effect.ts";
import { type Cell, fitLogistic, type LogisticFit, logitOf, sigmoid } from "../numeric/logistic.ts";
import type { Rows } from "../numeric/rows.ts";
import { saddlepointScore } from "../numeric/saddlepoint.ts";
import type { Observations } from "./observations.ts";

/** What the observations say of a rule, beyond the rules that are in the model. */
export interface Evidence {
  /** How many standard deviations its rows lie above what the model expects of them. One-sided, so never below 0. */
  z: number;
  /** By how much they lie above it, in standard deviations of a single value. */
  size: number;
}

const NO_EVIDENCE: Evidence = { z: 0, size: 0 };
/** A sum that moves in steps is corrected by half of one. */
const HALF_A_STEP = { failure: 0.5, difference: 0.25, score: 0 };

/** The observations in scope, sorted into cells by the rules that they meet. */
export class Cells {
  readonly cells: Cell[] = [];
  /** For each observation, the place of its cell, or -1 when it is out of scope. */
  readonly cellOf: Int32Array;
  /** The variance of a single value. */
  readonly spread: number;
  /** The last fit, from which the next starts. */
  private fit?: LogisticFit;

  constructor(
    readonly observations: Observations,
    readonly rules: readonly Rows[],
    scope?: Uint8Array,
  ) {
    const { values } = observations;
    const cellOf = new Int32Array(values.length);
    const patterns: number[][] = [[]];
    for (const [term, rows] of rules.entries()) {
      const split = new Map<number, number>();
      for (const row of rows) {
        const from = cellOf[row]!;
        if (!split.has(from)) split.set(from, patterns.push([...patterns[from]!, term]) - 1);
        cellOf[row] = split.get(from)!;
      }
    }
    const places = new Int32Array(patterns.length).fill(-1);
    let [count, sum, squares] = [0, 0, 0];
    for (let row = 0; row < values.length; row++) {
      const pattern = cellOf[row]!;
      cellOf[row] = -1;
      if (scope?.[row] === 0) continue;
      if (places[pattern] === -1)
        places[pattern] = this.cells.push({ terms: patterns[pattern]!, failed: 0, of: 0 }) - 1;
      const cell = this.cells[places[pattern]!]!;
      cellOf[row] = places[pattern]!;
      cell.failed += values[row]!;
      cell.of++;
      count++;
      sum += values[row]!;
      squares += values[row]! ** 2;
    }
    this.cellOf = cellOf;
    this.spread = squares / count - (sum / count) ** 2;
  }

  /** A model of the values on those of the rules that `isIn` accepts. */
  model(isIn: (rule: number) => boolean = () => true): RiskModel {
    const cells = this.cells.map(({ terms, failed, of }) => ({ terms: terms.filter(isIn), failed, of }));
    const start = this.fit && { ...this.fit, weights: this.fit.weights.map((each, rule) => (isIn(rule) ? each : 0)) };
    const fit = fitLogistic(cells, this.rules.length, start);
    this.fit = fit;
    return new RiskModel(this, cells, fit);
  }
}

/** A logistic model of the values on some rules. It tests whether another rule adds to them. */
export class RiskModel {
  /** The value that it expects in each cell. */
  readonly expected: Float64Array;

  constructor(
    readonly sorted: Cells,
    private readonly cells: readonly Cell[],
    private readonly fit: ReturnType<typeof fitLogistic>,
  ) {
    this.expected = Float64Array.from(cells, ({ terms }) => sigmoid(logitOf(fit, terms)));
  }

  /** The score test. Only the part of a rule that the model's own rules cannot imitate counts. */
  evidenceFor(rows: Rows): Evidence {
    const { cells, expected } = this;
    const { cellOf, observations, spread } = this.sorted;
    const [inside, failedInside] = [new Float64Array(cells.length), new Float64Array(cells.length)];
    for (const row of rows) {
      const cell = cellOf[row]!;
      if (cell < 0) continue;
      inside[cell]!++;
      failedInside[cell]! += observations.values[row]!;
    }
    const imitated = this.imitationOf(inside);

    let [sum, variance, reach] = [0, 0, 0];
    const sides = (): Float64Array => new Float64Array(2 * cells.length);
    const [counts, weights, chances] = [sides(), sides(), sides()];
    for (let cell = 0; cell < cells.length; cell++) {
      const [chance, below, above] = [expected[cell]!, -imitated[cell]!, 1 - imitated[cell]!];
      const [own, others] = [inside[cell]!, cells[cell]!.of - inside[cell]!];
      sum += above * (failedInside[cell]! - own * chance);
      sum += below * (cells[cell]!.failed - failedInside[cell]! - others * chance);
      const squares = own * above * above + others * below * below;
      reach += squares;
      variance += chance * (1 - chance) * squares;
      [counts[2 * cell], weights[2 * cell], chances[2 * cell]] = [own, above, chance];
      [counts[2 * cell + 1], weights[2 * cell + 1], chances[2 * cell + 1]] = [others, below, chance];
    }
    const excess = sum - HALF_A_STEP[observations.kind];
    if (!(excess > 1e-9 && variance > 1e-9 && spread > 0)) return NO_EVIDENCE;

    const size = sum / reach / Math.sqrt(spread);
    const z = observations.kind === "failure" && saddlepointScore({ counts, weights, chances }, excess, variance);
    if (z !== false && !observations.groups) return { z, size };
    const { parts, squares } = this.partsOf(rows, imitated);
    const effect = observations.groups ? designEffect(parts, observations.groups) : 1;
    // Scores have no known variance. That of the rule's own rows counts where it is the larger.
    const alone = z === false ? excess / Math.sqrt(Math.max(reach * this.residualSpread(), squares)) : z;
    return { z: Math.min(alone / Math.sqrt(effect), this.worsening(rows)), size };
  }

  /** Pairs must also have got worse in themselves, and not only have gained less than the others. This is McNemar's score. */
  private worsening(rows: Rows): number {
    const { cellOf, observations } = this.sorted;
    if (observations.kind !== "difference") return Infinity;
    const own = rows.filter((row) => cellOf[row]! >= 0);
    const moves = Float64Array.from(own, (row) => 2 * observations.values[row]! - 1);
    const effect = observations.groups
      ? designEffect(
          moves,
          own.map((row) => observations.groups![row]!),
        )
      : 1;
    const [sum, squares] = [1, 2].map((power) => moves.reduce((total, move) => total + move ** power, 0));
    return sum! > 1 ? (sum! - 1) / Math.sqrt(squares! * effect) : 0;
  }

  /** For each cell, how far the model's rules together can pass for a rule with so many rows in each. */
  private imitationOf(inside: Float64Array): Float64Array {
    const { cells, expected, fit } = this;
    const overlaps = Array<number>(fit.weights.length + 1).fill(0);
    for (let cell = 0; cell < cells.length; cell++) {
      const weight = inside[cell]! * expected[cell]! * (1 - expected[cell]!);
      if (weight === 0) continue;
      for (const term of cells[cell]!.terms) overlaps[term]! += weight;
      overlaps[fit.weights.length]! += weight;
    }
    const weights = fit.solve(overlaps);
    const imitation = { weights, base: weights.at(-1)! };
    return Float64Array.from(cells, ({ terms }) => logitOf(imitation, terms));
  }

  /** What each observation adds to the test's sum. */
  private partsOf(rows: Rows, imitated: Float64Array): { parts: Float64Array; squares: number } {
    const { cellOf, observations } = this.sorted;
    const parts = new Float64Array(cellOf.length);
    let squares = 0;
    for (const row of rows) parts[row] = 1;
    for (let row = 0; row < parts.length; row++) {
      const cell = cellOf[row]!;
      parts[row] = cell < 0 ? 0 : (parts[row]! - imitated[cell]!) * (observations.values[row]! - this.expected[cell]!);
      squares += parts[row]! ** 2;
    }
    return { parts, squares };
  }

  private residualSpread(): number {
    const count = this.cells.reduce((sum, { of }) => sum + of, 0);
    const mean = this.cells.reduce((sum, { failed }) => sum + failed, 0) / count;
    const explained = this.cells.reduce((sum, { of }, cell) => sum + of * (this.expected[cell]! - mean) ** 2, 0);
    return this.sorted.spread - explained / count;
  }
}
