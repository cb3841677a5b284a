/** The square of the Euclidean distance between two vectors of one length. */
export function squaredDistance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) {
    const difference = a[index]! - b[index]!;
    sum += difference * difference;
  }
  return sum;
}

/** The mean of vectors of one length. The mean of no vectors has no coordinates. */
export function centroid(vectors: readonly ArrayLike<number>[]): Float32Array {
  const sums = new Float64Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) {
    for (let index = 0; index < sums.length; index++) sums[index]! += vector[index]!;
  }
  return Float32Array.from(sums, (sum) => sum / vectors.length);
}
