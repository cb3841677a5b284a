import { type Point, realValue, valueAt } from "./evaluate.ts";
import type { Tree } from "./expression.ts";
import type { Relation } from "./formula.ts";
import type { Match } from "./match.ts";
import { areClose, samplePoints } from "./same-expression.ts";

/** Where to look for a change of sign: from about -10,000 to 10,000, most closely near zero. */
const GRID = Array.from({ length: 101 }, (_, step) => Math.sinh((step - 50.37) / 5));
const HALVINGS = 70;

/** A relation as `gap = 0`, `gap > 0` and so on. */
interface Condition {
  gap: Tree;
  sign: string;
}

/** Two equations or inequalities are the same when one is a multiple of the other, and differ when a point meets only one. */
export function sameRelation(answer: Relation, reference: Relation): Match {
  if (answer.signs.length !== 1 || reference.signs.length !== 1) return undefined;
  const variablesOf = ({ sides }: Relation): string[] => [...new Set(sides.flatMap((side) => side.variables))];
  const variables = variablesOf(reference);
  if (variablesOf(answer).some((name) => !variables.includes(name))) return undefined;
  const [a, b] = [conditionOf(answer), conditionOf(reference)];
  const points = samplePoints(variables);
  if (variables.length === 0) return undefined;

  const ratios = points.map((point) => valueAt(["Divide", a.gap, b.gap], point)).filter((ratio) => ratio !== undefined);
  const [first] = ratios;
  if (first && ratios.length > 2 && first.abs() > 1e-12 && ratios.every((ratio) => areClose(ratio, first)))
    return a.sign === b.sign && ("=≠".includes(a.sign) || first.re > 0);
  // Rounded coefficients move every solution a little.
  const slack = /"num":"[^"]*\.\d\d/.test(JSON.stringify([a.gap, b.gap])) ? 0.02 : 1e-6;
  const parts = (one: Condition, other: Condition): boolean =>
    points.some((point) => variables.some((name) => partsAlong(one.gap, other.gap, point, name, slack)));
  return parts(a, b) || parts(b, a) ? false : undefined;
}

function conditionOf({ sides, signs }: Relation): Condition {
  const [left, right] = [sides[0]!.tree, sides[1]!.tree];
  const flipped = { "<": ">", "≤": "≥" }[signs[0]!];
  return flipped
    ? { gap: ["Subtract", right, left], sign: flipped }
    : { gap: ["Subtract", left, right], sign: signs[0]! };
}

/** Whether, as one variable moves, `one` crosses zero at a place where `other` does not. */
function partsAlong(one: Tree, other: Tree, point: Point, name: string, slack: number): boolean {
  const at = (tree: Tree, value: number): number => realValue(tree, { ...point, [name]: value }) ?? Number.NaN;
  return GRID.slice(1).some((end, step) => {
    let [low, high] = [GRID[step]!, end];
    const sign = Math.sign(at(one, low));
    if (!(sign * at(one, high) < 0)) return false;
    for (let halving = 0; halving < HALVINGS; halving++) {
      const middle = (low + high) / 2;
      if (Math.sign(at(one, middle)) === sign) low = middle;
      else high = middle;
    }
    const reach = slack * (1 + Math.abs(low));
    const [before, here, after] = [at(other, low - reach), at(other, low), at(other, low + reach)];
    const isRoot = Math.abs(at(one, low)) < 1e-7;
    return (
      isRoot && before * after > 0 && Math.abs(here) > Math.abs(before + after - 2 * here) && Math.abs(here) > 1e-6
    );
  });
}
