import { isDecided } from "../../core/graded-case.ts";
import { badnessOf, type Score } from "../../core/studied.ts";
import { InputError } from "../../input/input-error.ts";
import {
  type PairedResult,
  pairedTest,
  pairedVerdict,
  pairOfTrials,
  twoSidedPValue,
} from "../../numeric/paired-test.ts";
import { rowsWhere } from "../../numeric/rows.ts";
import { mean, normalTail } from "../../numeric/statistics.ts";
import { observationsOf, ranksOf } from "../../study/observations.ts";
import { Cells } from "../../study/risk-model.ts";
import { studiedScore } from "../../study/studied.ts";
import type { CaseRun, Result } from "./case-run.ts";
import { bySide, type ScoreChange, SIDES, type Sides } from "./comparison.ts";
import { differenceRules } from "./difference-rules.ts";
import { choicesOf, countIn, groupsOfTasks, isShared, PAIRED_SHARE, pooledTrials, type Task } from "./tasks.ts";

type Tested = Pick<PairedResult, "pWorse" | "pBetter"> &
  Pick<ScoreChange, "pairs" | "rules"> & { scored: Sides<{ score: number; group: number }[]> };

const hasScore = ({ score }: Result): boolean => score !== undefined;

/** The score of both runs, unless they both have verdicts to go by. */
function sharedScore(runs: Sides<CaseRun>): Score | undefined {
  const both = (test: (trial: Result) => boolean): boolean => SIDES.every((side) => runs[side].results.some(test));
  if (both(isDecided) || !both(hasScore)) return undefined;
  const { first, later } = bySide((side) => runs[side].settings.score ?? { name: "score", lowerIsBetter: false });
  if (first.lowerIsBetter === later.lowerIsBetter) return first;
  throw new InputError(
    `${runs.later.store.folder}: a higher score is better in one of these runs, and worse in the other. Analyze both with the same --columns score=.`,
  );
}

/** Both tests read ranks among the scores of the two runs, so that one outlier decides nothing. */
function inPairs(runs: Sides<CaseRun>, shared: readonly Task[], score: Score): Tested {
  const trials = shared.flatMap(({ first, later }) => [...first, ...later]);
  const ranks = ranksOf(trials.map((each) => badnessOf(each.score!, score)));
  const rankOf = new Map(trials.map((each, place) => [each, ranks[place]!]));
  const groups = groupsOfTasks(runs, shared);
  const pairs = shared.map((task, place) => {
    const { first, later } = bySide((side) => task[side].map((each) => rankOf.get(each)!));
    return { ...pairOfTrials(first, later), ...bySide((side) => task[side][0]!.case), group: groups[place]! };
  });
  const scored = bySide((side) =>
    shared.map((task, place) => ({ score: mean(task[side].map((each) => each.score!)), group: groups[place]! })),
  );
  return { ...pairedTest(pairs), scored, rules: differenceRules(pairs, choicesOf(runs)) };
}

function apart(runs: Sides<CaseRun>, tasks: readonly Task[], score: Score): Tested {
  const pooled = pooledTrials(runs, tasks);
  const observed = pooled.map(({ trial, group }) => ({ value: badnessOf(trial.score!, score), group }));
  const model = new Cells(observationsOf("score", observed), []).model();
  const rows = bySide((side) => rowsWhere(pooled.length, (row) => pooled[row]!.isLater === (side === "later")));
  return {
    pWorse: normalTail(model.evidenceFor(rows.later).z),
    pBetter: normalTail(model.evidenceFor(rows.first).z),
    scored: bySide((side) =>
      Array.from(rows[side], (row) => ({ score: pooled[row]!.trial.score!, group: pooled[row]!.group })),
    ),
    pairs: null,
    rules: [],
  };
}

export function scoreChange(runs: Sides<CaseRun>, all: readonly Task[]): ScoreChange | undefined {
  const score = sharedScore(runs);
  if (!score) return undefined;
  const tasks = all.map((task) => bySide((side) => task[side].filter(hasScore)));
  const shared = tasks.filter(isShared);
  const [counts, paired] = [countIn(tasks), countIn(shared)];
  const isPaired = SIDES.some((side) => paired[side] >= PAIRED_SHARE * counts[side]);
  const { scored, pairs, rules, ...test } = isPaired ? inPairs(runs, shared, score) : apart(runs, tasks, score);
  const groups = bySide((side) => scored[side].map(({ group }) => group));
  return {
    ...bySide((side) => runs[side].index),
    scores: bySide((side) =>
      studiedScore(
        score,
        scored[side].map((each) => each.score),
        groups[side],
      ),
    ),
    pValue: twoSidedPValue(test),
    verdict: pairedVerdict(test),
    pairs,
    observations: bySide((side) => new Set(groups[side]).size),
    unscored: bySide((side) => 1 - counts[side] / runs[side].results.length),
    rules,
  };
}
