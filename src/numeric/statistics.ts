export type Interval = [low: number, high: number];

/** The standard normal's 97.5th percentile. */
export const Z_95 = 1.959963984540054;

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Of the values themselves, not of a population that they sample. */
export function standardDeviation(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

/** The 95% Wilson score interval for a proportion. */
export function wilsonInterval(successes: number, trials: number): Interval {
  if (trials === 0) return [0, 1];
  const squared = Z_95 ** 2;
  const centre = (successes + squared / 2) / (trials + squared);
  const half = (Z_95 * Math.sqrt((successes * (trials - successes)) / trials + squared / 4)) / (trials + squared);
  return [successes === 0 ? 0 : centre - half, successes === trials ? 1 : centre + half];
}

/** How often each value occurs, commonest first; ties keep the order of first appearance. */
export function tally<Value>(values: Iterable<Value>): [value: Value, count: number][] {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
