import type { Case } from "../cases/case.ts";
import type { TaskFamily } from "../cases/families/family.ts";
import { datasetGenerator } from "../generation/dataset-generator.ts";
import type { CaseGenerator } from "../generation/generator.ts";
import { modelGenerator } from "../generation/model-generator.ts";
import { taskGenerator } from "../generation/task-generator.ts";
import type { WritingSettings } from "../generation/written-case.ts";
import { isDecided, isFailure } from "../grading/graded-case.ts";
import type { Embed } from "../models/recorded-embedder.ts";
import { findModes } from "../modes/find-modes.ts";
import type { ModesEvent } from "../modes/mode.ts";
import type { ActiveRun } from "../runs/active-run.ts";
import { RunStopped } from "../runs/run-stopped.ts";
import { checkingFailures, type ReferenceChecking } from "./checked-examiner.ts";
import type { Examine } from "./examiner.ts";
import { type PhaseEnd, type ProbeContext, runPhase } from "./run-phase.ts";
import type { ProbeSettings } from "./settings.ts";
import { PaperStrategy } from "./strategies/paper.ts";
import { randomStrategy } from "./strategies/random.ts";
import type { Strategy } from "./strategies/strategy.ts";
import { TrialLog } from "./trial-log.ts";

/** n in Algorithm 1. */
const SEED_FAILURES = 5;

export interface ProbeParts {
  examine: Examine;
  embed: Embed;
  writing?: WritingSettings;
  checking?: ReferenceChecking;
  /** Where cases come from when the run has no dataset. */
  families: readonly TaskFamily[];
}

/** Seeds, searches and finds the modes. On a run that has been here before, it does only what is left. */
export async function runProbe(run: ActiveRun, settings: ProbeSettings, parts: ProbeParts): Promise<PhaseEnd> {
  const { seed, budget, maxFailures } = settings;
  const { embed, writing } = parts;
  const examine = checkingFailures(parts.examine, parts.checking);
  const rows = run.store.inputs<Case>();
  const log = new TrialLog(
    settings,
    rows.map(({ id }) => id),
  );
  const context: ProbeContext = { run, log, examine, seed };
  const source = sourceOfCases(rows, settings, parts);

  await runPhase(context, {
    phase: "seed",
    strategy: randomStrategy(),
    generator: source,
    budget: settings.seedBudget,
    maxFailures: Math.min(SEED_FAILURES, maxFailures ?? Infinity),
  });

  const generator = writing ? modelGenerator(writing, embed, seed) : source;
  const strategy = strategyFor(settings, startingCases(context));
  const end = await runPhase(context, { phase: "search", strategy, generator, budget, maxFailures });
  if (end === "exhausted") run.warn("The search ran out of new cases before its budget was spent.");

  const { minClusterSize } = settings;
  const found = await findModes([...log.trials.values()], { run, embed, ask: writing?.workshop.ask, minClusterSize });
  run.store.append<ModesEvent>({ type: "modes", ...found });
  return end;
}

function sourceOfCases(rows: Case[], settings: ProbeSettings, { embed, families }: ProbeParts): CaseGenerator {
  if (rows.length === 0) return taskGenerator(families);
  // Under the user's own instructions a question may be raw input, such as a text to translate, and not a question.
  const hasInstructions = (row: Case): boolean => settings.system !== undefined || row.messages !== undefined;
  const mayAddWords = (row: Case): boolean =>
    settings.template === undefined && (row.kind === "choice" || !hasInstructions(row));
  return datasetGenerator(rows, { embed, seed: settings.seed, mayAddWords });
}

/** The ids of the seeds to search from, in an order that does not depend on which reply came first. */
function startingCases({ run, log }: ProbeContext): string[] {
  const seeds = [...log.trials.values()].filter(isDecided).sort((a, b) => a.number - b.number);
  if (seeds.length === 0) {
    throw new RunStopped("undecided", "No seed case could be graded, so there is nothing to search from.");
  }
  const failed = seeds.filter(isFailure);
  if (failed.length === 0) {
    run.warn(`None of the ${seeds.length} graded seed cases failed, so the search starts from passing ones.`);
  }
  return (failed.length > 0 ? failed : seeds.slice(0, SEED_FAILURES)).map((trial) => trial.case.id);
}

function strategyFor(settings: ProbeSettings, seedIds: string[]): Strategy {
  return settings.strategy === "paper" ? new PaperStrategy(seedIds, settings) : randomStrategy();
}
