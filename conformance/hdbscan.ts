import { z } from "zod";
import { type HdbscanResult, hdbscan } from "../src/numeric/hdbscan/hdbscan.ts";
import { NOISE } from "../src/numeric/hdbscan/select-clusters.ts";
import { adjustedRandIndex } from "./adjusted-rand-index.ts";
import { type Subject, within } from "./subject.ts";

const WEIGHT_TOLERANCE = 1e-6;
const PROBABILITY_TOLERANCE = 1e-4;
/** From `minSamples` 3 up, edges tie, and scikit-learn's own answer changes with the order of the rows. */
const FIRST_TIED_MIN_SAMPLES = 3;
const AGREEMENT_MARGIN = 0.02;

const Settings = z.object({
  minClusterSize: z.number(),
  minSamples: z.number(),
  selection: z.enum(["eom", "leaf"]),
  allowSingleCluster: z.boolean(),
});
const Refused = Settings.extend({ error: z.string() });
const Clustered = Settings.extend({
  labels: z.array(z.number()),
  probabilities: z.array(z.number()),
  clusters: z.number(),
  mstWeight: z.number(),
  shuffledAriMin: z.number(),
});
const ReferenceFile = z.object({
  metric: z.literal("euclidean").optional(),
  cases: z.array(
    z.object({ name: z.string(), points: z.array(z.array(z.number())), runs: z.array(z.union([Refused, Clustered])) }),
  ),
});
const Outline = z.object({ cases: z.array(z.looseObject({})) });
type Clustered = z.infer<typeof Clustered>;

export const hdbscanSubject: Subject = {
  name: "hdbscan",
  recognises: (content) =>
    Outline.safeParse(content).data?.cases.some((each) => "points" in each && "runs" in each) ?? false,
  checks: (content) =>
    ReferenceFile.parse(content).cases.flatMap(({ name, points, runs }) =>
      runs.map((run) => ({
        name: `${name}, size ${run.minClusterSize}, samples ${run.minSamples}, ${run.selection}${run.allowSingleCluster ? ", single" : ""}`,
        run: () => ("error" in run ? checkRefusal(() => hdbscan(points, run)) : compare(hdbscan(points, run), run)),
      })),
    ),
};

function checkRefusal(cluster: () => unknown): string {
  try {
    cluster();
  } catch (error) {
    if (error instanceof RangeError) return "refused, as in the reference";
    throw error;
  }
  throw new Error("gave a result where the reference refuses");
}

function compare(ours: HdbscanResult, reference: Clustered): string {
  const count = ours.labels.length;
  within(
    reference.labels.length === count && reference.probabilities.length === count,
    `the reference lacks a label and a probability for each of its ${count} points`,
  );
  const weightGap = Math.abs(ours.mstWeight - reference.mstWeight);
  const clusters = new Set(ours.labels.filter((label) => label !== NOISE)).size;
  const isTied = reference.minSamples >= FIRST_TIED_MIN_SAMPLES;
  const agreement = adjustedRandIndex(ours.labels, reference.labels);
  const least = isTied ? reference.shuffledAriMin - AGREEMENT_MARGIN : 1;
  const noiseGap = ours.labels.filter(
    (label, point) => (label === NOISE) !== (reference.labels[point] === NOISE),
  ).length;
  const measures = [
    within(weightGap <= WEIGHT_TOLERANCE * reference.mstWeight, `tree weight off by ${weightGap.toExponential(0)}`),
    within(agreement >= least, `ARI ${agreement.toFixed(3)} (least ${least.toFixed(3)})`),
    within(
      Math.abs(clusters - reference.clusters) <= (isTied ? 1 : 0),
      `${clusters} clusters against ${reference.clusters}`,
    ),
    // ARI is 1 between "all noise" and "all one cluster", and ties never turn one into the other.
    within(isTied ? noiseGap < count : noiseGap === 0, `noise differs at ${noiseGap} points`),
  ];
  within(
    ours.probabilities.every((value, point) => (ours.labels[point] === NOISE ? value === 0 : value >= 0 && value <= 1)),
    "a probability is out of range",
  );
  if (!isTied) {
    const gap = ours.probabilities.reduce(
      (most, value, point) => Math.max(most, Math.abs(value - reference.probabilities[point]!)),
      0,
    );
    measures.push(within(gap <= PROBABILITY_TOLERANCE, `probabilities off by ${gap.toExponential(0)}`));
  }
  return measures.join(", ");
}
