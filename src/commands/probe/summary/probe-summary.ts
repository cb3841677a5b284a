import type { Case } from "../../../core/case.ts";
import { isDecided, isFailure } from "../../../core/graded-case.ts";
import { type FoundModes, isConfirmed, type Mode, type Sensitivity } from "../../../core/mode.ts";
import type { Change } from "../../../core/origin.ts";
import type { Studied, StudiedScore } from "../../../core/studied.ts";
import { groupingOf } from "../../../features/groups.ts";
import { hasLabels, propertiesIn } from "../../../features/labelled.ts";
import type { TableReading } from "../../../ingest/results/result-row.ts";
import { groupedRateInterval } from "../../../numeric/design-effect.ts";
import { tally as countEach, type Interval, standardDeviation, wilsonInterval } from "../../../numeric/statistics.ts";
import { keptResults } from "../../../runs/reading/kept-results.ts";
import { type ReviewResults, reviewResults } from "../../../runs/reading/results.ts";
import { modesOf, roundsOf, trialsOf } from "../../../runs/reading/trials.ts";
import type { RunStore } from "../../../runs/run-store.ts";
import { unchangedId } from "../../../sources/changes/changes.ts";
import { armsOf, type Round } from "../../../study/round.ts";
import { FEWEST_FAILURES } from "../../../study/search.ts";
import { studiedScore } from "../../../study/studied.ts";
import type { CheckSettings, GradingSettings } from "../../../trials/settings.ts";
import { type Confusion, ConfusionTally } from "../../shared/summary/confusion.ts";
import { type Example, exampleOf } from "../../shared/summary/example.ts";
import {
  adviceFor,
  type Counts,
  errorRate,
  errorRateBounds,
  noCounts,
  type Undecided,
} from "../../shared/summary/outcome-counts.ts";
import { printedMode } from "../../shared/summary/printed-rule.ts";
import { type RunOverview, runOverview } from "../../shared/summary/run-overview.ts";
import { summariseTrials, type TrialsSummary } from "../../shared/summary/trials.ts";
import type { ProbeSettings } from "../settings.ts";
import { type Breakdown, BreakdownTally } from "./breakdown.ts";
import { type Accounted, FindingTally } from "./finding-tally.ts";
import { Likeness } from "./likeness.ts";
import { type JudgeSummary, type ProblemSummary, ProblemTally } from "./problem-tally.ts";
import { type SearchCounts, SearchTally } from "./search-tally.ts";
import {
  type FindingSummary,
  findingSummaries,
  type ModeSummary,
  modeSummary,
  type ShownTrials,
  type TroubleSummary,
  troubleSummary,
  typicalFailuresOf,
} from "./shown-modes.ts";

export type { Example };

const UNGROUPED_EXAMPLES = 3;

/** What `probe`, `analyze` and `check` return, and print with `--json`. */
export interface ProbeSummary extends RunOverview, SearchCounts {
  kind: "probe";
  command: "probe" | "analyze" | "check";
  /** What `analyze` read. */
  files?: string[];
  /** For each table among them, which columns were taken for what. */
  readAs?: ({ file: string } & TableReading)[];
  /** Present when an analysis is about a score or troubles, and not about failures. */
  studied?: Studied;
  troubles?: TroubleSummary[];
  /** Present when a check's replies have scores, and none has a verdict. */
  scores?: StudiedScore;
  strategy?: string;
  /** For `--changes`: each that fitted some row, and the search's cases with it alone, whose rows had all passed unchanged. */
  changes?: ({ change: Change } & Counts)[];
  counts: Counts;
  /** failed / (passed + failed). For `probe` it covers every stage's chosen cases, and so does not describe the model. */
  errorRate: number | null;
  /** 95%, allowing for groups. `probe` has none, since a search chooses its cases by their results. */
  errorRateInterval: Interval | null;
  /** Present when over a tenth of the cases are undecided. */
  errorRateBounds: Interval | null;
  undecided: Undecided[];
  /** Where tasks were tried more than once. */
  trials?: TrialsSummary;
  gate?: { maxErrorRate: number; result: "passed" | "failed" | "undecided" };
  /** For `probe` and `analyze`: what the confirmed modes come to. Each of those is in exactly one. */
  findings?: FindingSummary[];
  accounted?: Accounted;
  /** Where a judge read whole attempts: what it did, and the problems that it found if it gave the verdicts. */
  judge?: JudgeSummary;
  problems?: ProblemSummary[];
  observations?: FoundModes["observations"];
  turnLimit?: number;
  /** Present when the cases hold an agent's episodes: how many do. */
  episodes?: number;
  modes: ModeSummary[];
  /** No mode was confirmed, and the cases that the search did not choose mostly failed too. */
  failsEverywhere: boolean;
  /** The search has asked every row that it may. */
  rowsRanOut?: boolean;
  /** Ordinary cases that were asked only for a later gate. They count in the cost, and in no other figure. */
  keptForGate?: number;
  /** The failures that lie in no confirmed mode, of all but those that shrinking made and the `unlabelled`, which a mode cannot place. */
  unexplained?: { failures: number; of: number; unlabelled?: number };
  /** The commonest error that a grader stated among those failures. It is counted, and not tested. */
  unexplainedError?: { error: string; count: number };
  /** For `check`: failure rates by the columns that tell the most. */
  breakdown?: Breakdown[];
  /** For a label set: the decided cases by their right label and the label given. */
  confusion?: Confusion;
  /** A few failures that belong to no mode. */
  otherFailures: Example[];
  /** The share of failures in no mode, and the standard deviation of the modes' sizes. */
  grouping?: { noiseRate: number; sizeSpread: number | null; sensitivity?: Sensitivity };
  /** Present once somebody has reviewed the run. Every figure above follows the corrections. */
  review?: ReviewResults;
}

/** Reads the run's trials once, and keeps only counts and examples. */
export function summariseProbe(store: RunStore): ProbeSummary {
  const found = modesOf(store);
  const keptForGate = keptResults(store).length;
  // A review may put another failure first, and a changed case is shown only beside its own row.
  const modes = found.modes.map((mode) => (mode.change ? { ...mode, nearbyPass: unchangedId(mode.cases[0]!) } : mode));
  const grouped = new Set(modes.flatMap((mode) => mode.cases));
  const wanted = new Set(
    modes.flatMap((mode) => [...typicalFailuresOf(mode), mode.nearbyPass, mode.shrunk?.failure, mode.shrunk?.twin]),
  );
  const { studied, troubles } = found;
  for (const { example } of troubles ?? []) wanted.add(example.id);
  const shown: ShownTrials = new Map();
  const likeness = new Likeness();
  const otherFailures = new Map<string, Example>();
  const scored: { score: number; task: string }[] = [];
  const undecided = new Map<string, Undecided>();
  const counts = noCounts();
  const search = new SearchTally((store.header.settings as Partial<ProbeSettings>).changes);
  const command = store.header.kind as ProbeSummary["command"];
  const asksTarget = !["analyze", "grade"].includes(command);
  const breakdown = command === "check" ? new BreakdownTally() : undefined;
  const confusion = new ConfusionTally((store.header.settings as GradingSettings).labels);
  const rounds = modes.some(isConfirmed) ? roundsOf(store) : [];
  const tally = new FindingTally(modes, rounds, studied);
  // An analysis lists all of a mode's failures, and its round is large.
  const explained = explainedCases(modes, command === "probe" ? rounds : []);
  const unexplained: NonNullable<ProbeSummary["unexplained"]> = { failures: 0, of: 0 };
  const unexplainedErrors: string[] = [];
  const properties = propertiesIn(modes.flatMap(({ status, rule }) => (status === "confirmed" ? rule : [])));
  const rated: Rated[] = [];
  let episodes = 0;
  const problems = new ProblemTally(store);

  for (const trial of trialsOf(store)) {
    const task = trial.case.trialOf ?? trial.case.id;
    counts[trial.outcome]++;
    if (trial.episode) episodes++;
    search.add(trial);
    if (trial.phase !== "shrink") confusion.add(trial);
    tally.add(trial);
    problems.add(trial);
    if (isDecided(trial)) breakdown?.add(trial);
    if (isDecided(trial) && command !== "probe")
      rated.push({ number: trial.number, case: trial.case, failed: isFailure(trial), isEpisode: !!trial.episode });
    if (isFailure(trial) && trial.phase !== "shrink") {
      if (hasLabels(trial.case, properties)) {
        unexplained.of++;
        if (!explained.has(trial.case.id)) {
          unexplained.failures++;
          if (trial.error) unexplainedErrors.push(trial.error);
        }
      } else unexplained.unlabelled = (unexplained.unlabelled ?? 0) + 1;
    }
    if (wanted.has(trial.case.id)) shown.set(trial.case.id, trial);
    if (modes.length > 0) likeness.add(trial.case);
    if (isFailure(trial) && !trial.mode && !grouped.has(trial.case.id) && otherFailures.size < UNGROUPED_EXAMPLES) {
      otherFailures.set(task, otherFailures.get(task) ?? exampleOf(trial));
    }
    if (command === "check" && trial.score !== undefined) scored.push({ score: trial.score, task });
    const isStudied = studied ? studied.kind === "trouble" || trial.score !== undefined : isDecided(trial);
    if (!isStudied) {
      const reason = trial.reason ?? trial.outcome;
      const entry = undecided.get(reason) ?? {
        reason,
        count: 0,
        advice: adviceFor(reason, asksTarget) ?? trial.detail,
      };
      undecided.set(reason, { ...entry, count: entry.count + 1 });
    }
  }

  const { strategy, maxErrorRate, files, group } = store.header.settings as Partial<ProbeSettings & CheckSettings>;
  const { readAs } = store.header.settings as Pick<ProbeSummary, "readAs">;
  const overview = runOverview(store);
  const review = reviewResults(store);
  const sizes = modes.map((mode) => mode.cases.length);
  const summaries = modes.map((mode) => modeSummary(printedMode(mode), shown, likeness));
  const { findings, accounted } = tally.result();
  const [error = "", count = 0] = countEach(unexplainedErrors)[0] ?? [];
  return {
    kind: "probe",
    command,
    ...overview,
    ...(command === "analyze" && { files }),
    ...(readAs && { readAs }),
    ...(studied && { studied }),
    ...(troubles && { troubles: troubles.map((each) => troubleSummary(each, shown)) }),
    ...(search.changes ? { strategy: "changes", changes: search.changes } : strategy && { strategy }),
    ...(scored.length > 0 &&
      rated.length === 0 && {
        scores: studiedScore(
          { name: "score", lowerIsBetter: false },
          scored.map(({ score }) => score),
          scored.map(({ task }) => task),
        ),
      }),
    counts,
    errorRate: errorRate(counts),
    errorRateInterval: rated.length > 0 ? errorRateInterval(rated, group) : null,
    // Rows that a random sample left out do not bias the rate.
    errorRateBounds: studied
      ? null
      : errorRateBounds({
          ...counts,
          unverifiable: counts.unverifiable - (undecided.get("not-sampled")?.count ?? 0),
        }),
    ...(!studied &&
      summariseTrials(
        rated,
        store.header.settings as CheckSettings,
        overview.stopped === "done" && ["check", "analyze"].includes(command),
      )),
    undecided: [...undecided.values()].sort((a, b) => b.count - a.count),
    ...(maxErrorRate !== undefined && { gate: { maxErrorRate, result: gateResult(counts, maxErrorRate, overview) } }),
    ...(["probe", "analyze"].includes(command) && {
      findings: findingSummaries(findings, summaries, shown, tally),
    }),
    ...(accounted && { accounted }),
    ...problems.result(),
    ...(found.observations && { observations: found.observations }),
    ...(found.turnLimit && { turnLimit: found.turnLimit }),
    ...(episodes > 0 && { episodes }),
    modes: summaries,
    ...(keptForGate > 0 && { keptForGate }),
    ...(found.rowsRanOut && { rowsRanOut: true }),
    ...(command === "check" ? { breakdown: breakdown!.best() } : !studied && { unexplained }),
    ...(accounted && !studied && count >= FEWEST_FAILURES && { unexplainedError: { error, count } }),
    ...confusion.result(),
    otherFailures: [...otherFailures.values()],
    ...(!studied &&
      Object.keys(found.errors).length > 0 && {
        grouping: {
          noiseRate:
            1 - Object.keys(found.errors).filter((id) => grouped.has(id)).length / Object.keys(found.errors).length,
          sensitivity: found.sensitivity,
          sizeSpread: sizes.length > 0 ? standardDeviation(sizes) : null,
        },
      }),
    ...search.counts,
    failsEverywhere: failsEverywhere(modes, search.counts.byPhase),
    ...(review.reviewers.length > 0 && { review }),
  };
}

function explainedCases(modes: readonly Mode[], rounds: readonly Round[]): Set<string> {
  const confirmed = modes.filter(isConfirmed);
  return new Set(
    confirmed.flatMap(({ id, cases }) => [...cases, ...armsOf(id, rounds).fresh.map((entry) => entry.id)]),
  );
}

interface Rated {
  number: number;
  case: Case;
  failed: boolean;
  isEpisode: boolean;
}

function errorRateInterval(asEnded: readonly Rated[], column?: string): Interval {
  // Which rows are adjacent must not depend on the order in which the replies arrived.
  const rated = asEnded.toSorted((a, b) => a.number - b.number);
  const failed = rated.map((each) => each.failed);
  const rows = rated.map((each) => each.case);
  return groupedRateInterval(failed, groupingOf(rows, { column, values: failed.map(Number) }).firsts);
}

function failsEverywhere(
  modes: readonly Mode[],
  { seed = noCounts(), search = noCounts() }: Record<string, Counts>,
): boolean {
  if (modes.some(({ status }) => status === "confirmed")) return false;
  // Modes share their controls, so only the largest arm is counted.
  const { failed = 0, of = 0 } = modes.map(({ controls }) => controls).sort((a, b) => b.of - a.of)[0] ?? {};
  const blind = { failed: failed + seed.failed, of: of + seed.failed + seed.passed };
  return wilsonInterval(blind.failed, blind.of)[0] > 0.5 && (errorRate(search) ?? 0) > 0.5;
}

function gateResult(counts: Counts, maxErrorRate: number, { stopped }: RunOverview): "passed" | "failed" | "undecided" {
  const rate = errorRate(counts);
  if (stopped !== "done" || rate === null || errorRateBounds(counts)) return "undecided";
  return rate > maxErrorRate ? "failed" : "passed";
}
