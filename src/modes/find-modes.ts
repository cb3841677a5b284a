import { type Case, fullQuestion } from "../cases/case.ts";
import type { TaskFamily } from "../cases/families/family.ts";
import { type GradedCase, isDecided, isFailure } from "../grading/graded-case.ts";
import type { Embed } from "../models/recorded-embedder.ts";
import type { Ask } from "../models/recorded-model.ts";
import { squaredDistance } from "../numeric/vectors.ts";
import type { ActiveRun } from "../runs/active-run.ts";
import type { Candidate } from "./candidate.ts";
import { errorByModel, modeByModel } from "./describe-by-model.ts";
import { errorByRule, modeByRule } from "./describe-by-rule.ts";
import { byCentrality, evidenceFor, type NearestPass } from "./evidence.ts";
import { clusterIndices, defaultMinClusterSize, failureText } from "./grouping.ts";
import type { FoundModes, Mode } from "./mode.ts";
import { rowCandidates, type VectorOf } from "./row-candidates.ts";
import { clusteringSensitivity } from "./sensitivity.ts";
import { taskCandidates } from "./task-candidates.ts";

/** Two descriptions this close, as a squared distance of unit vectors, say the same thing: a cosine of 0.9. */
const SAME_DESCRIPTION = 0.2;

export interface ModeTools {
  run: ActiveRun;
  embed: Embed;
  /** The generator model. Without it, errors and modes are described by rule. */
  ask?: Ask;
  /** Where every case came from, or else whether all are a dataset's. */
  source: readonly TaskFamily[] | "dataset" | "model";
  minClusterSize?: number;
  /** The mode numbers that are taken. */
  numbered?: number;
}

/** A mode before it is tested, with what the search saw of it. */
export type Suspect = Mode & Pick<Candidate, "inside" | "outside">;

export async function questionVectors(cases: readonly Case[], embed: Embed): Promise<VectorOf> {
  const vectors = await embed(cases.map(fullQuestion));
  const byId = new Map(cases.map(({ id }, index) => [id, vectors[index]!]));
  return ({ id }) => byId.get(id)!;
}

/** Stages 3 and 4 of Algorithm 1: describe each error, embed, group, and describe each group. */
export async function findModes(
  cases: readonly GradedCase[],
  tools: ModeTools,
): Promise<FoundModes & { modes: Suspect[] }> {
  const { run, embed, ask, source, minClusterSize, numbered = 0 } = tools;
  const graded = cases.filter(isDecided);
  const failures = graded.filter(isFailure);
  if (failures.length === 0) return { modes: [], errors: {} };
  const described = ask ? await run.map("describe", failures, (failure) => errorByModel(ask, failure)) : [];
  const errors = Object.fromEntries(
    failures.map((each, index) => [each.case.id, described[index] ?? errorByRule(each)]),
  );

  run.progress({ stage: "group", done: 0, total: failures.length });
  const failureVectors = await embed(failures.map((failure) => failureText(failure, errors[failure.case.id]!)));
  const vectorOfFailure = new Map(failures.map((failure, index) => [failure, failureVectors[index]!]));
  const vectorOf = await questionVectors(
    graded.map((each) => each.case),
    embed,
  );
  const clusters = (): GradedCase[][] =>
    clusterIndices(failureVectors, minClusterSize ?? defaultMinClusterSize(failures.length)).map((indices) =>
      indices.map((index) => failures[index]!),
    );
  const candidates = (
    typeof source === "string"
      ? rowCandidates(graded, clusters(), { vectorOf, useTraits: source === "dataset" })
      : taskCandidates(graded, source, minClusterSize)
  )
    .map((each) => ({ ...each, members: byCentrality(each.members, (member) => vectorOfFailure.get(member)!) }))
    .sort((a, b) => b.members.length - a.members.length);

  const nearestPass = passFinder(graded, vectorOf);
  const induce = ({ members }: Candidate) => modeByModel(ask!, evidenceFor(members, nearestPass), errors);
  const induced = ask ? await run.map("name modes", candidates, induce) : [];
  const suspects = candidates.map(
    ({ members, label, ...candidate }, index): Suspect => ({
      id: "",
      ...modeByRule(members, graded, label),
      ...induced[index],
      ...candidate,
      cases: members.map((member) => member.case.id),
      nearbyPass: nearestPass(members[0]!)?.case.id ?? null,
      status: "untested",
      fresh: { failed: 0, of: 0 },
      controls: { failed: 0, of: 0 },
    }),
  );
  const modes = (ask ? await withoutRepeats(suspects, embed) : suspects).map((each, index) => ({
    ...each,
    id: `mode-${numbered + index + 1}`,
  }));
  return { modes, errors, sensitivity: clusteringSensitivity(failureVectors) };
}

/** Clusters on different topics may have one cause, which only their descriptions show. */
async function withoutRepeats(suspects: Suspect[], embed: Embed): Promise<Suspect[]> {
  const vectors = await embed(suspects.map(({ title, description }) => `${title}\n${description}`));
  const kept: { mode: Suspect; vector: Float32Array }[] = [];
  for (const [index, mode] of suspects.entries()) {
    const same = kept.find(({ vector }) => squaredDistance(vector, vectors[index]!) < SAME_DESCRIPTION);
    if (same) same.mode.cases.push(...mode.cases);
    else kept.push({ mode, vector: vectors[index]! });
  }
  return kept.map(({ mode }) => mode);
}

/** A pass has no error description, so nearness is measured on questions alone. */
function passFinder(graded: readonly GradedCase[], vectorOf: VectorOf): NearestPass {
  const passes = graded.filter(({ outcome }) => outcome === "passed");
  return (failure) => {
    const distances = passes.map((pass) => squaredDistance(vectorOf(pass.case), vectorOf(failure.case)));
    return passes[distances.indexOf(distances.reduce((least, each) => Math.min(least, each), Infinity))];
  };
}
