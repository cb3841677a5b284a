import { numberGroups } from "../numeric/design-effect.ts";

/** What became of one attempt. A higher value is worse. */
export interface Observation {
  /** 1 or 0 for a failure or a pass; any number for a score; for a pair, the later failure less the earlier. */
  value: number;
  /** Observations of one group may go together, and count as one as far as they do. */
  group: string | number;
}

export type ValueKind = "failure" | "score" | "difference";

/** Observations as the study holds them: every value lies from 0 to 1. */
export interface Observations {
  kind: ValueKind;
  values: Float64Array;
  /** `undefined` when no two observations share a group. */
  groups?: Int32Array;
}

/** Ranks keep one huge score from making a mode. Ties share the middle of their ranks. */
export function ranksOf(values: readonly number[]): number[] {
  const sorted = Float64Array.from(values).sort();
  const ranks = new Map<number, number>();
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    while (sorted[end] === sorted[start]) end++;
    ranks.set(sorted[start]!, (start + end) / 2 / sorted.length);
  }
  return values.map((value) => ranks.get(value)!);
}

export function observationsOf(kind: ValueKind, observed: readonly Observation[]): Observations {
  const given = observed.map(({ value }) => (kind === "difference" ? (value + 1) / 2 : value));
  const groups = numberGroups(observed.map(({ group }) => group));
  return {
    kind,
    values: Float64Array.from(kind === "score" ? ranksOf(given) : given),
    ...(groups.some((group, place) => group !== place) && { groups }),
  };
}
