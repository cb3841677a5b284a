import { type Interval, mean, meanInterval, tally } from "../../src/numeric/statistics.ts";
import type { World } from "./world.ts";

const FAILURES_TO_FIND = 5;

type Truth = Pick<World, "modesOf" | "identityOf">;

export interface Call {
  text: string;
  failed: boolean;
}

/** Counts from one run's confirmation. */
export interface Proof {
  confirmed: number;
  /** Confirmed modes with most of their cases in one planted mode. */
  genuine: number;
  /** Those of them whose planted mode another already stands for. */
  repeats: number;
  /** The confirmed modes that are not genuine. */
  spurious: number;
  found: number;
  foundAndConfirmed: number;
}

/** Each planted mode that has enough distinct failures, with the number of calls that it took. */
export function foundModes(truth: Truth, calls: readonly Call[]): Map<number, number> {
  const failures = new Map<number, Set<string>>();
  const found = new Map<number, number>();
  for (const [index, { text, failed }] of calls.entries()) {
    const [mode] = failed ? truth.modesOf(text) : [];
    if (mode === undefined || found.has(mode)) continue;
    const distinct = (failures.get(mode) ?? new Set<string>()).add(truth.identityOf(text));
    failures.set(mode, distinct);
    if (distinct.size === FAILURES_TO_FIND) found.set(mode, index + 1);
  }
  return found;
}

/** The modes found after 0, 1, … `length` calls. */
export function foundCurve(truth: Truth, calls: readonly Call[], length: number): number[] {
  const times = [...foundModes(truth, calls).values()];
  return Array.from({ length: length + 1 }, (_, made) => times.filter((time) => time <= made).length);
}

/** `confirmed` holds the prompts of each confirmed mode's failures. */
export function proofOf(truth: Truth, found: readonly number[], confirmed: readonly string[][]): Proof {
  const matched = confirmed.flatMap((texts) => {
    const [commonest] = tally(texts.flatMap(truth.modesOf));
    return commonest && commonest[1] > texts.length / 2 ? [commonest[0]] : [];
  });
  return {
    confirmed: confirmed.length,
    genuine: matched.length,
    repeats: matched.length - new Set(matched).size,
    spurious: confirmed.length - matched.length,
    found: found.length,
    foundAndConfirmed: found.filter((mode) => matched.includes(mode)).length,
  };
}

/** A ratio of sums over paired runs, with its 95% interval by the delta method. `null` when `below` is all zeros. */
export function pairedRatio(above: number[], below: number[]): { ratio: number; interval: Interval | null } | null {
  const scale = mean(below);
  if (scale === 0) return null;
  const ratio = mean(above) / scale;
  return { ratio, interval: meanInterval(above.map((value, run) => ratio + (value - ratio * below[run]!) / scale)) };
}
