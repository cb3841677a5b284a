import type { Mode, ModeArm } from "../core/mode.ts";
import type { StudiedScore } from "../core/studied.ts";
import { differenceInterval, type Rate } from "../numeric/significance.ts";
import { median, normalScore, normalTail, standardDeviation, wilsonInterval, Z_95 } from "../numeric/statistics.ts";
import type { Decision } from "./decide.ts";
import { meanWithin } from "./studied.ts";

/** One side of a test. `effect` says how many of its cases are worth one independent case. */
export interface Arm extends Rate {
  effect: number;
  /** In a study of scores: those of its cases, and the group of each. */
  scored?: { scores: number[]; groups: number[] };
}

const worth = ({ failed, of, effect }: Arm): Rate => ({ failed: failed / effect, of: of / effect });

/**
 * The share of a gap that will show again, for a score `z` that had to pass `bar`. It is halfway between the plain estimate
 * and the one conditional on passing, after Zhong and Prentice.
 */
function lastingShare(z: number, bar: number): number {
  const meanOnPassing = (mean: number): number =>
    mean + Math.exp(-((bar - mean) ** 2) / 2) / Math.sqrt(2 * Math.PI) / normalTail(bar - mean);
  let [low, high] = [0, z];
  while (high - low > 1e-3) {
    const middle = (low + high) / 2;
    if (meanOnPassing(middle) > z) high = middle;
    else low = middle;
  }
  return (z + low) / (2 * z);
}

/**
 * A rule's rates, allowing for its choice. Its intervals miss as seldom as its test could pass by chance (Benjamini and
 * Yekutieli). `alone` is its score against the controls with no other rule in the model.
 */
export function ratesOf(
  fresh: Arm,
  controls: Arm,
  alone: number,
  { isConfirmed, evidence, threshold }: Decision,
): Required<Pick<NonNullable<Mode["test"]>, "difference" | "expectedRate" | "intervals">> {
  const bar = normalScore(threshold);
  const reach = normalScore(threshold / 2);
  const [own, others] = [worth(fresh), worth(controls)];
  const usual = controls.failed / controls.of;
  const gap = fresh.failed / fresh.of - usual;
  const [low, high] = differenceInterval(own, others, reach);
  // This end inverts the test itself, so the two cannot disagree.
  const tested = gap * (1 - Math.max(Z_95 / alone, bar / Math.max(alone, evidence.z)));
  const [least, most] = wilsonInterval(own.failed, own.of, reach);
  // What is shown of a confirmed rule agrees with its test: its rate lies above the controls', and is expected in that range.
  const expected = usual + gap * (isConfirmed ? lastingShare(evidence.z, bar) : 1);
  const floor = isConfirmed && (least <= usual || least >= expected) ? usual + tested : least;
  return {
    difference: [isConfirmed ? tested : low, high],
    expectedRate: Math.max(floor, expected),
    intervals: {
      fresh: [floor, most],
      controls: wilsonInterval(others.failed, others.of, reach),
    },
  };
}

/** The same allowance for the means of a score. The test was on ranks, so these intervals may overlap. */
export function meansOf(
  fresh: Arm,
  controls: Arm,
  { isConfirmed, evidence, threshold }: Decision,
  { range }: StudiedScore,
): { fresh: ModeArm; controls: ModeArm; expectedMean: number } {
  const bar = normalScore(threshold);
  const reach = normalScore(threshold / 2);
  const spread = standardDeviation(controls.scored!.scores);
  const armOf = ({ failed, of, scored }: Arm): Required<ModeArm> => ({
    failed,
    of,
    ...meanWithin(scored!.scores, scored!.groups, range, reach, spread),
    median: median(scored!.scores),
  });
  const [own, others] = [armOf(fresh), armOf(controls)];
  const gap = own.mean - others.mean;
  const error = Math.max(...own.interval.map((end) => Math.abs(end - own.mean))) / reach;
  // Luck moves a mean by its own standard errors, however wide the gap that other rules and large scores add.
  const luck = isConfirmed ? Math.min(Math.abs(gap), evidence.z * error) * (1 - lastingShare(evidence.z, bar)) : 0;
  return { fresh: own, controls: others, expectedMean: own.mean - Math.sign(gap) * luck };
}
