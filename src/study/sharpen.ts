import type { Condition, Rule } from "../core/rule.ts";
import type { Slice } from "../features/slices.ts";
import { intersection, type Rows, rowsWhere } from "../numeric/rows.ts";
import type { RiskModel } from "./risk-model.ts";

type Cut = Pick<Slice, "condition" | "rows" | "share">;

/** A threshold that moves was chosen among its neighbours, so it keeps only this much of its share of the error rate. */
const MOVED_SHARE = 2 / 3;

/** The number with the fewest digits above `low`, up to and including `high`. */
export function roundestBetween(low: number, high: number): number {
  const widest = Math.ceil(Math.log10(Math.abs(low) + Math.abs(high)));
  for (let power = widest; power > widest - 12; power--) {
    const round = Number((Math.floor(high / 10 ** power) * 10 ** power).toPrecision(12));
    if (round > low && round <= high) return round;
  }
  return high;
}

/** The threshold that best sets the rows `among` apart. It is looked for from half of the listed rows to twice as many. */
function bestCut(slice: Slice, among: Rows, model: RiskModel): Cut {
  const { condition, rows, measure, share } = slice;
  if (!measure) return slice;
  const [bound, sign] = condition.min === undefined ? (["max", -1] as const) : (["min", 1] as const);
  const { cellOf, observations } = model.sorted;
  const valueAt = (row: number): number => sign * measure[row]!;
  const order = among
    .filter((row) => cellOf[row]! >= 0 && !Number.isNaN(measure[row]))
    .sort((a, b) => valueAt(b) - valueAt(a));
  const listed = order.filter((row) => valueAt(row) >= sign * condition[bound]!).length;
  const chances = Float64Array.from(order, (row) => model.expected[cellOf[row]!]!);
  const allExcess = order.reduce((sum, row, at) => sum + observations.values[row]! - chances[at]!, 0);
  const allSpread = chances.reduce((sum, chance) => sum + chance * (1 - chance), 0);

  let [excess, spread, best] = [0, 0, { z: 0, at: -1 }];
  for (let at = 0; at < Math.min(order.length - 1, 2 * listed); at++) {
    excess += observations.values[order[at]!]! - chances[at]!;
    spread += chances[at]! * (1 - chances[at]!);
    const z = (excess - (allExcess * spread) / allSpread) / Math.sqrt(spread * (1 - spread / allSpread));
    if (at >= listed / 2 && z > best.z && valueAt(order[at]!) > valueAt(order[at + 1]!)) best = { z, at };
  }
  if (best.at < 0) return slice;
  const edge = roundestBetween(valueAt(order[best.at + 1]!), valueAt(order[best.at]!));
  const moved = rowsWhere(measure.length, (row) => valueAt(row) >= edge);
  const scoreOf = (some: Rows): number => model.evidenceFor(intersection(some, among)).z;
  if (scoreOf(moved) < scoreOf(rows)) return slice;
  const bounded = { ...condition, [bound]: sign * edge || 0 };
  return { condition: bounded, rows: moved, share: moved.length === rows.length ? share : MOVED_SHARE * share };
}

/**
 * Thresholds are listed at quantiles, and an engineer needs the edge itself. Words would also take the credit for the rows
 * that a rough threshold leaves out.
 */
export function sharpened(parts: readonly Slice[], model: RiskModel): { rule: Rule; rows: Rows; share: number } {
  const everyRow = rowsWhere(model.sorted.cellOf.length, () => true);
  const cuts: Cut[] = [...parts];
  for (const [place, part] of parts.entries()) cuts[place] = bestCut(part, cuts[1 - place]?.rows ?? everyRow, model);
  const [first, second] = cuts.map(({ condition }) => condition) as [Condition, Condition?];
  const isBand = parts.every(({ measure }) => measure) && first.feature === second?.feature;
  return {
    rule: isBand ? [{ ...first, ...second }] : cuts.map(({ condition }) => condition),
    rows: cuts.map(({ rows }) => rows).reduce(intersection),
    share: cuts.reduce((product, { share }) => product * share, 1),
  };
}
