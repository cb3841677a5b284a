/** A failure rate that is not known, as a Beta prior. */
export class UnknownRate {
  private readonly sums = [[0], [0], [0]];

  /** The prior counts for as much as `strength` results. */
  constructor(
    readonly mean: number,
    readonly strength: number,
  ) {}

  logLikelihood(failed: number, of: number): number {
    const { mean, strength } = this;
    return (
      this.logRising(0, mean * strength, failed) +
      this.logRising(1, (1 - mean) * strength, of - failed) -
      this.logRising(2, strength, of)
    );
  }

  expected(failed: number, of: number): number {
    return (this.mean * this.strength + failed) / (this.strength + of);
  }

  private logRising(table: number, start: number, length: number): number {
    const sums = this.sums[table]!;
    while (sums.length <= length) sums.push(sums.at(-1)! + Math.log(start + sums.length - 1));
    return sums[length]!;
  }
}
