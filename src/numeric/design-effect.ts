import { mean } from "./statistics.ts";

/** How many times larger the variance of the values' mean is because a group's values go together. At least 1. */
export function designEffect(observed: readonly { value: number; group: string }[]): number {
  const centre = mean(observed.map(({ value }) => value));
  const sums = new Map<string, number>();
  let apart = 0;
  for (const { value, group } of observed) {
    sums.set(group, (sums.get(group) ?? 0) + value - centre);
    apart += (value - centre) ** 2;
  }
  // Values that are all alike, or all of one group, say nothing of how far a group goes together.
  if (apart === 0 || sums.size === 1) return observed.length / sums.size;
  return Math.max(1, [...sums.values()].reduce((total, sum) => total + sum ** 2, 0) / apart);
}
