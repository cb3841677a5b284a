import type { Suspect } from "../find-modes.ts";

/** With fewer cases in an arm, even a perfect split could hardly be confirmed. */
export const MIN_ARM_SIZE = 5;
const SMALLEST_PLANNED = 8;
const LARGEST_NEEDED = 25;
/** Spare budget enlarges an arm to this, for intervals that a reader can use. */
const AMPLE = 20;

export interface Background {
  gradedShare: number;
  /** The failure rate of cases drawn blindly. */
  usualRate: number;
}

/** Roughly the size for 80% power at a one-sided 2.5%, from rates shrunk towards each other, with room for undecided cases. */
function sizeNeeded({ inside, outside }: Suspect, { gradedShare, usualRate }: Background): number {
  const high = (inside.failed + 1) / (inside.of + 2);
  // With few results outside the rule, expect what the seeds showed of the model at large.
  const low = (outside.failed + 3 * usualRate) / (outside.of + 3);
  const gap = Math.max(0.05, high - low);
  return ((7.8 * (high * (1 - high) + low * (1 - low))) / gap ** 2 + 1 / gap) / gradedShare;
}

/**
 * The size of each arm, by mode. A few decisive tests beat many hopeless ones, so the clearest candidates are served
 * first, and one that the budget cannot serve gets 0. Only a run's first test may be very small.
 */
export function armSizes(
  suspects: readonly Suspect[],
  budget: number,
  background: Background,
  hasTests: boolean,
): Map<string, number> {
  const needed = (suspect: Suspect): number => sizeNeeded(suspect, background);
  const sizes = new Map(suspects.map(({ id }) => [id, 0]));
  let left = Math.floor(budget / 2);
  const served: string[] = [];
  for (const suspect of [...suspects].sort((a, b) => needed(a) - needed(b))) {
    const size = Math.min(left, LARGEST_NEEDED, Math.max(SMALLEST_PLANNED, Math.ceil(needed(suspect))));
    if (size < (served.length === 0 && !hasTests ? MIN_ARM_SIZE : SMALLEST_PLANNED)) break;
    sizes.set(suspect.id, size);
    served.push(suspect.id);
    left -= size;
  }
  for (let size = MIN_ARM_SIZE; size < AMPLE; size++) {
    for (const id of served.filter((each) => sizes.get(each) === size)) if (left-- > 0) sizes.set(id, size + 1);
  }
  return sizes;
}
