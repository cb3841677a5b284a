import { realValue } from "./evaluate.ts";
import type { Formula, Relation } from "./formula.ts";
import type { Match } from "./match.ts";

/** A set of real numbers, whose membership changes only at its `ends`. */
interface RealSet {
  ends: number[];
  has(value: number): boolean;
}

const HOLDS: Record<string, (a: number, b: number) => boolean> = {
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "≤": (a, b) => a <= b,
  "≥": (a, b) => a >= b,
  "≠": (a, b) => a !== b,
};
/** Ends this near each other may be one number, rounded. */
const ROUNDING = 0.005;

/** Compares intervals, unions, finite sets and solved inequalities, each with any other. */
export function sameRealSet(answer: Formula, reference: Formula): Match {
  const [a, b] = [realSet(answer), realSet(reference)];
  if (!a || !b) return undefined;
  const ends = [...a.ends, ...b.ends];
  if (probes(ends).every((value) => a.has(value) === b.has(value))) return true;
  const isRounded = (x: number): boolean =>
    !b.ends.includes(x) && b.ends.some((y) => Math.abs(x - y) < ROUNDING * Math.abs(y) && Number.isFinite(y));
  return a.ends.some(isRounded) ? undefined : false;
}

/** Each end, and a number from each stretch between them. */
function probes(ends: number[]): number[] {
  const sorted = [0, ...ends].filter(Number.isFinite).sort((a, b) => a - b);
  const between = sorted.slice(1).map((end, at) => (end + sorted[at]!) / 2);
  return [2 * sorted[0]! - 1, ...sorted, ...between, 2 * sorted.at(-1)! + 1];
}

function endOf(formula: Formula): number | undefined {
  const value = formula.type === "expression" && !formula.mark ? realValue(formula.tree) : undefined;
  return value === undefined ? undefined : Number(value.toPrecision(12));
}

function realSet(formula: Formula): RealSet | undefined {
  switch (formula.type) {
    case "expression": {
      const end = endOf(formula);
      return end === undefined ? undefined : { ends: [end], has: (value) => value === end };
    }
    case "named":
      return realSet(formula.value);
    case "relation":
      return solutions(formula);
    case "tuple": {
      const [low, high] = formula.items.map(endOf);
      if (formula.items.length !== 2 || low === undefined || high === undefined || !/^[([]/.test(formula.brackets))
        return undefined;
      const above = HOLDS[formula.brackets[0] === "[" ? "≥" : ">"]!;
      const below = HOLDS[formula.brackets[1] === "]" ? "≤" : "<"]!;
      return { ends: [low, high], has: (value) => above(value, low) && below(value, high) };
    }
    case "list":
    case "set":
    case "union":
    case "difference": {
      const parts = formula.items.map(realSet).filter((part) => part !== undefined);
      if (parts.length < formula.items.length) return undefined;
      const ends = parts.flatMap((part) => part.ends);
      if (formula.type === "difference")
        return { ends, has: (value) => parts.every((part, at) => part.has(value) === (at === 0)) };
      const inAny = (value: number): boolean => parts.some((part) => part.has(value));
      // Conditions that together allow every number, as `x > 1, x < 3` do, are meant to hold at once.
      const atOnce = formula.type === "list" && probes(ends).every(inAny);
      return { ends, has: atOnce ? (value) => parts.every((part) => part.has(value)) : inAny };
    }
    default:
      return undefined;
  }
}

/** Only for a variable that stands alone among constants, as in `-2 ≤ x < 7`. */
function solutions({ sides, signs }: Relation): RealSet | undefined {
  const values = sides.map(endOf);
  const unknown = sides.filter((_, at) => values[at] === undefined);
  if (unknown.length !== 1 || typeof unknown[0]!.tree !== "string" || !signs.every((sign) => sign in HOLDS))
    return undefined;
  return {
    ends: values.filter((value) => value !== undefined),
    has: (value) => signs.every((sign, at) => HOLDS[sign]!(values[at] ?? value, values[at + 1] ?? value)),
  };
}
