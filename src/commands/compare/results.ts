import type { Step } from "../../core/attempt.ts";
import { callsText } from "../../core/case.ts";
import { isDecided, isFailure } from "../../core/graded-case.ts";
import { pairedVerdict, twoSidedPValue } from "../../numeric/paired-test.ts";
import { rowsWhere } from "../../numeric/rows.ts";
import { trialsOf } from "../../runs/reading/trials.ts";
import { changedBehaviours, type SidedCase } from "./behaviour-changes.ts";
import type { CaseRun, Result } from "./case-run.ts";
import {
  type BehaviourChange,
  type BehaviourChanges,
  bySide,
  type PairedChecks,
  type ScoreChange,
  SIDES,
  type Sides,
  type UnpairedRates,
} from "./comparison.ts";
import { type Design, pairedDesign, rateAmong, unpairedDesign } from "./contrast.ts";
import { pairChecks } from "./paired-checks.ts";
import { scoreChange } from "./score-changes.ts";
import { countIn, groupsOfTasks, isShared, PAIRED_SHARE, pooledTrials, type Task, tasksOf } from "./tasks.ts";

const STEP_SHOWN = 600;

type Pooled = ReturnType<typeof pooledTrials>;

function unpairedRates(runs: Sides<CaseRun>, pooled: Pooled): UnpairedRates | undefined {
  const decided = pooled.filter(({ trial }) => isDecided(trial));
  const own = bySide((side) => decided.filter(({ isLater }) => isLater === (side === "later")));
  if (SIDES.some((side) => own[side].length === 0)) return undefined;
  const groups = bySide((side) => own[side].map(({ group }) => group));
  const contrast = unpairedDesign(decided)(rowsWhere(decided.length, (row) => isFailure(decided[row]!.trial)));
  return {
    ...bySide((side) => runs[side].index),
    errorRates: bySide((side) =>
      rateAmong(
        own[side].map(({ trial }) => Number(isFailure(trial))),
        groups[side],
      ),
    ),
    difference: contrast.difference,
    interval: contrast.interval,
    pValue: twoSidedPValue(contrast),
    verdict: pairedVerdict(contrast),
    observations: bySide((side) => new Set(groups[side]).size),
    undecided: bySide((side) => runs[side].results.length - own[side].length),
  };
}

function excerptOf({ content, toolCalls = [] }: Step): string {
  return (callsText(toolCalls) || content).slice(0, STEP_SHOWN);
}

/** Episodes are too large to keep, so the run is read again for the steps that are shown. */
function quoteSteps({ store, index }: CaseRun, changes: readonly BehaviourChange[]): void {
  const examples = changes.map(({ example }) => example).filter(({ run, step }) => run === index && step !== undefined);
  if (examples.length === 0) return;
  for (const { case: testCase, episode } of trialsOf(store))
    for (const example of examples.filter(({ id }) => id === testCase.id))
      example.text = excerptOf(episode![example.step!]!);
}

function behavioursIn(
  runs: Sides<CaseRun>,
  cases: SidedCase[],
  design: Design,
  tasks: number | null,
): BehaviourChanges {
  const places = bySide((side) => runs[side].index);
  const found = changedBehaviours(cases, design, places);
  for (const side of SIDES) quoteSteps(runs[side], found.changes);
  return { ...places, tasks, episodes: bySide((side) => cases.filter((each) => each.side === side).length), ...found };
}

const caseOf = ({ case: testCase, conduct }: Result, side: SidedCase["side"]): SidedCase => ({
  ...testCase,
  conduct,
  side,
});

function pairedBehaviours(runs: Sides<CaseRun>, shared: readonly Task[]): BehaviourChanges {
  const cases: SidedCase[] = [];
  const places = shared.map((task) => bySide((side) => task[side].map((trial) => cases.push(caseOf(trial, side)) - 1)));
  return behavioursIn(runs, cases, pairedDesign(places, groupsOfTasks(runs, shared)), shared.length);
}

function unpairedBehaviours(runs: Sides<CaseRun>, pooled: Pooled): BehaviourChanges {
  const episodes = pooled.filter(({ trial }) => trial.conduct);
  const cases = episodes.map(({ trial, isLater }) => caseOf(trial, isLater ? "later" : "first"));
  return behavioursIn(runs, cases, unpairedDesign(episodes), null);
}

/** Two checks or analyses: their error rates, and the behaviours that changed where both hold episodes. */
export function compareResults(runs: Sides<CaseRun>): {
  paired?: PairedChecks;
  unpaired?: UnpairedRates;
  scores?: ScoreChange;
  behaviours?: BehaviourChanges;
} {
  const tasks = tasksOf(runs);
  const scores = scoreChange(runs, tasks);
  const episodes = tasks.map((task) => bySide((side) => task[side].filter(({ conduct }) => conduct)));
  const shared = episodes.filter(isShared);
  const [all, inPairs] = [countIn(episodes), countIn(shared)];
  if (SIDES.some((side) => all[side] === 0)) return { scores, paired: pairChecks(runs, tasks) };
  if (SIDES.some((side) => inPairs[side] >= PAIRED_SHARE * all[side]))
    return { scores, paired: pairChecks(runs, tasks), behaviours: pairedBehaviours(runs, shared) };
  const pooled = pooledTrials(runs, tasks);
  return { scores, unpaired: unpairedRates(runs, pooled), behaviours: unpairedBehaviours(runs, pooled) };
}
