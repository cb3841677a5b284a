import type { Tree } from "./expression.ts";

type Fraction = readonly [top: bigint, bottom: bigint];

const MOST_DIGITS = 20_000;
const LARGEST_FACTORIAL = 3000n;

/** Compares whole numbers and fractions exactly, where floating point takes 2^{100} + 1 for 2^{100}. */
export function exactlyEqual(a: Tree, b: Tree): boolean | undefined {
  const [left, right] = [fractionOf(a), fractionOf(b)];
  return left && right && left[0] * right[1] === right[0] * left[1];
}

function fractionOf(tree: Tree): Fraction | undefined {
  if (typeof tree === "string") return undefined;
  if (!Array.isArray(tree)) return decimal(tree.num);
  const [operator, ...rest] = tree;
  const operands = rest.map(fractionOf).filter((operand) => operand !== undefined);
  const [a, b] = operands;
  if (!a || operands.length < rest.length) return undefined;
  switch (operator) {
    case "Delimiter":
      return a;
    case "Negate":
      return [-a[0], a[1]];
    case "Add":
      return operands.reduce(([p, q], [r, s]) => [p * s + r * q, q * s]);
    case "Multiply":
    case "InvisibleOperator":
      return operands.reduce(([p, q], [r, s]) => [p * r, q * s]);
    case "Divide":
      return b && b[0] !== 0n ? [a[0] * b[1], a[1] * b[0]] : undefined;
    case "Power":
      return b && b[0] % b[1] === 0n ? power(a, b[0] / b[1]) : undefined;
    case "Factorial":
      return a[0] % a[1] === 0n ? factorial(a[0] / a[1]) : undefined;
    default:
      return undefined;
  }
}

function decimal(text: string): Fraction | undefined {
  const [, whole, places = "", exponent = "0"] = /^(-?\d+)(?:\.(\d+))?(?:e([-+]?\d+))?$/.exec(text) ?? [];
  const scale = power([10n, 1n], BigInt(exponent) - BigInt(places.length));
  return whole === undefined || !scale ? undefined : [BigInt(whole + places) * scale[0], scale[1]];
}

function power([top, bottom]: Fraction, exponent: bigint): Fraction | undefined {
  if (exponent < 0n) return top === 0n ? undefined : power([bottom, top], -exponent);
  const digits = Math.max(String(top).length, String(bottom).length) * Number(exponent);
  return digits > MOST_DIGITS ? undefined : [top ** exponent, bottom ** exponent];
}

function factorial(count: bigint): Fraction | undefined {
  if (count < 0n || count > LARGEST_FACTORIAL) return undefined;
  let product = 1n;
  for (let factor = 2n; factor <= count; factor++) product *= factor;
  return [product, 1n];
}
