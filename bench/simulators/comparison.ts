/** One of our simulators beside its Python original, on the same work. */
export interface Comparison {
  /** The row's label, such as `highway`. */
  name: string;
  /** What is counted, such as `steps`. */
  unit: string;
  /** Does a short batch of work, such as the episode of this seed, and returns how many units that was. */
  ours(seed: number): number | Promise<number>;
  /**
   * The script that drives the original: `new URL("NAME.py", import.meta.url)`. It ends with
   * `timing.report(label, batch)`, where `batch(seed)` is the counterpart of `ours`. Left out if there is no original.
   */
  original?: URL;
  /** The benchmark fails when ours is not this many times as fast. */
  leastRatio?: number;
}
