import type { Rule } from "../core/rule.ts";
import { type Slice, slicesByRow } from "../features/slices.ts";
import { areSame, intersection, type Rows, rowsWhere } from "../numeric/rows.ts";
import { Z_95 } from "../numeric/statistics.ts";
import { meritOf } from "./decide.ts";
import type { Observations } from "./observations.ts";
import { Cells, type RiskModel } from "./risk-model.ts";
import { sharpened } from "./sharpen.ts";

/** How many slices get the full test after the quick one, and how many of those are then narrowed by a second. */
const SHORTLIST = { singles: 40, firsts: 4, seconds: 3 };

/** A rule, its rows, and its share of the error rate. */
export interface Candidate {
  rule: Rule;
  /** The slices that it was made from. */
  parts: readonly Slice[];
  rows: Rows;
  share: number;
}

interface Proposal extends Omit<Candidate, "rule"> {
  merit: number;
}

/** Finds the rule of one or two conditions that adds the most to the rules so far. */
export class Proposer {
  private readonly byRow: Int32Array[];
  private readonly everyRow: Rows;

  constructor(
    private readonly slices: readonly Slice[],
    rowCount: number,
  ) {
    this.byRow = slicesByRow(slices, rowCount);
    this.everyRow = rowsWhere(rowCount, () => true);
  }

  /** `undefined` when no rule has the merit `needed`. If nothing else has, it looks for the weak part of each of `broad`. */
  best(
    observations: Observations,
    beside: readonly Rows[],
    needed: number,
    scope?: Uint8Array,
    broad: readonly Slice[] = [],
  ): Candidate | undefined {
    const model = new Cells(observations, beside, scope).model();
    const proposalOf = (...parts: Slice[]): Proposal => {
      const rows = parts.map((part) => part.rows).reduce(intersection);
      const share = parts.reduce((product, part) => product * part.share, 1);
      return { parts, rows, share, merit: meritOf(model.evidenceFor(rows), share) };
    };
    const byMerit = (a: Proposal, b: Proposal): number => b.merit - a.merit || 0;
    const singles = this.screened(model, this.everyRow, SHORTLIST.singles)
      .map((slice) => proposalOf(slice))
      .sort(byMerit);
    const narrowed = (first: Slice): Proposal[] =>
      this.screened(model, first.rows, SHORTLIST.seconds).map((second) => proposalOf(first, second));
    // A large change in some pairs may lift the average past a smaller one, so standing out among the rest is enough.
    const backgrounds = [new Cells(observations, [], scope).model()];
    if (observations.kind === "difference" && beside.length > 0) {
      const rest = scope?.slice() ?? new Uint8Array(this.everyRow.length).fill(1);
      for (const rows of beside) for (const row of rows) rest[row] = 0;
      if (rest.includes(1)) backgrounds.push(new Cells(observations, [], rest).model());
    }
    const standsOut = (rows: Rows): boolean => backgrounds.some((each) => each.evidenceFor(rows).z > Z_95);
    // Where either condition matters by itself, they are two causes and not one.
    const isOneCause = ({ parts, rows }: Proposal): boolean => {
      const withPair = parts.length > 1 && new Cells(observations, [...beside, rows], scope).model();
      return !withPair || parts.every((part) => withPair.evidenceFor(part.rows).z < Z_95);
    };
    const bestOf = (proposals: Proposal[]): Proposal | undefined =>
      proposals.sort(byMerit).find((each) => each.merit >= needed && standsOut(each.rows) && isOneCause(each));
    const pairs = singles.slice(0, SHORTLIST.firsts).flatMap(({ parts }) => narrowed(parts[0]!));
    const best = bestOf([...singles, ...pairs]) ?? bestOf(broad.flatMap(narrowed));
    if (!best) return undefined;
    // Of rules with the same rows in scope, the narrowest names this failure best. The others also hold rows that fail in other ways.
    const inScope = ({ rows }: Proposal): Rows => rows.filter((row) => scope?.[row] !== 0);
    const twins = singles.filter((each) => each.rows.length < best.rows.length && each.merit >= needed);
    const [narrowest = best] = twins
      .filter((each) => areSame(inScope(each), inScope(best)))
      .sort((a, b) => a.rows.length - b.rows.length);
    return { parts: narrowest.parts, ...sharpened(narrowest.parts, model) };
  }

  /** The slices in which `rows` most exceed what the model expects, by a quick test. Most of the search's time is spent here. */
  private screened({ expected, sorted }: RiskModel, rows: Rows, count: number): Slice[] {
    const { slices, byRow } = this;
    const { cellOf, observations } = sorted;
    const [excess, spread] = [new Float64Array(slices.length), new Float64Array(slices.length)];
    let [allExcess, allSpread, squares] = [0, 0, 0];
    for (const row of rows) {
      if (cellOf[row]! < 0) continue;
      const [chance, places] = [expected[cellOf[row]!]!, byRow[row]!];
      const [residual, variance] = [observations.values[row]! - chance, chance * (1 - chance)];
      allExcess += residual;
      allSpread += variance;
      squares += residual * residual;
      for (let at = 0; at < places.length; at++) {
        excess[places[at]!]! += residual;
        spread[places[at]!]! += variance;
      }
    }
    const found: { slice: Slice; merit: number }[] = [];
    for (let place = 0; place < slices.length; place++) {
      const part = spread[place]! / allSpread;
      const own = excess[place]! - part * allExcess;
      // Bernstein's term keeps a few failures in a tiny slice from looking certain.
      const z = own / Math.sqrt(squares * part * (1 - part) + own / 4);
      if (z > 1) found.push({ slice: slices[place]!, merit: (z * z) / 2 + Math.log(slices[place]!.share) });
    }
    return found
      .sort((a, b) => b.merit - a.merit)
      .slice(0, count)
      .map(({ slice }) => slice);
  }
}
