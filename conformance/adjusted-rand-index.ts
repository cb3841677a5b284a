/** Agreement between two labellings: exactly 1 for the same partition, and about 0 by chance. */
export function adjustedRandIndex(a: readonly number[], b: readonly number[]): number {
  const [inA, inB] = [pairsAlike(a), pairsAlike(b)];
  const inBoth = pairsAlike(a.map((label, index) => `${label} ${b[index]}`));
  if (inA === inBoth && inB === inBoth) return 1;
  const byChance = (inA * inB) / ((a.length * (a.length - 1)) / 2);
  return (inBoth - byChance) / ((inA + inB) / 2 - byChance);
}

function pairsAlike(labels: readonly (number | string)[]): number {
  const seen = new Map<number | string, number>();
  let pairs = 0;
  for (const label of labels) {
    const earlier = seen.get(label) ?? 0;
    pairs += earlier;
    seen.set(label, earlier + 1);
  }
  return pairs;
}
