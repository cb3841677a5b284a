import { fullQuestion } from "../cases/case.ts";
import { type GradedCase, isDecided, isFailure } from "../grading/graded-case.ts";
import type { Embed } from "../models/recorded-embedder.ts";
import type { Ask } from "../models/recorded-model.ts";
import { squaredDistance } from "../numeric/vectors.ts";
import type { ActiveRun } from "../runs/active-run.ts";
import { errorByModel, modeByModel } from "./describe-by-model.ts";
import { errorByRule, modeByRule } from "./describe-by-rule.ts";
import { byCentrality, evidenceFor, type NearestPass } from "./evidence.ts";
import { clusterIndices, defaultMinClusterSize, failureText } from "./grouping.ts";
import type { FoundModes, Mode } from "./mode.ts";

export interface ModeTools {
  run: ActiveRun;
  embed: Embed;
  /** The generator model. Without it, errors and modes are described by rule. */
  ask?: Ask;
  minClusterSize?: number;
}

/** Stages 3 and 4 of Algorithm 1: describe each error, embed, cluster, and describe each cluster. */
export async function findModes(cases: readonly GradedCase[], tools: ModeTools): Promise<FoundModes> {
  const { run, embed, ask } = tools;
  const graded = cases.filter(isDecided);
  const failures = graded.filter(isFailure);
  const described = ask ? await run.map("describe", failures, (failure) => errorByModel(ask, failure)) : [];
  const errors = Object.fromEntries(
    failures.map((failure, index) => [failure.case.id, described[index] ?? errorByRule(failure)]),
  );

  run.progress({ stage: "group", done: 0, total: failures.length });
  const vectors = await embed(failures.map((failure) => failureText(failure, errors[failure.case.id]!)));
  const clusters = clusterIndices(vectors, tools.minClusterSize ?? defaultMinClusterSize(failures.length)).map(
    (indices) => byCentrality(indices, (index) => vectors[index]!).map((index) => failures[index]!),
  );
  if (clusters.length === 0) return { modes: [], errors };

  const nearestPass = await passFinder(graded, embed);
  const modes = await run.map("name modes", clusters, async (members, index): Promise<Mode> => {
    const induced = ask && (await modeByModel(ask, evidenceFor(members, nearestPass), errors));
    return {
      id: `mode-${index + 1}`,
      ...modeByRule(members, graded),
      ...induced,
      cases: members.map((member) => member.case.id),
      nearbyPass: nearestPass(members[0]!)?.case.id ?? null,
      status: "untested",
      fresh: { failed: 0, of: 0 },
      controls: { failed: 0, of: 0 },
    };
  });
  return { modes, errors };
}

/** A pass has no error description, so nearness is measured on questions alone. */
async function passFinder(graded: readonly GradedCase[], embed: Embed): Promise<NearestPass> {
  const vectors = await embed(graded.map((each) => fullQuestion(each.case)));
  const vectorOf = new Map(graded.map((each, index) => [each, vectors[index]!]));
  const passes = graded.filter((each) => !isFailure(each));
  return (failure) => {
    const distances = passes.map((pass) => squaredDistance(vectorOf.get(pass)!, vectorOf.get(failure)!));
    return passes[distances.indexOf(distances.reduce((least, each) => Math.min(least, each), Infinity))];
  };
}
