import type { Case } from "../cases/case.ts";
import { isDecided, isFailure } from "../grading/graded-case.ts";
import { findModes, type ModeTools } from "../modes/find-modes.ts";
import type { FoundModes, ModesEvent } from "../modes/mode.ts";
import type { ActiveRun } from "../runs/active-run.ts";
import { RunStopped } from "../runs/run-stopped.ts";
import { checkingFailures, checkingFirst } from "../trials/checked-examiner.ts";
import { replayListed } from "../trials/listed-trials.ts";
import type { Trial } from "../trials/trial.ts";
import { TrialLog } from "../trials/trial-log.ts";
import { type ConfirmPlan, planTests, runConfirm } from "./run-confirm.ts";
import { type PhaseEnd, type ProbeContext, runPhase } from "./run-phase.ts";
import { runShrink } from "./run-shrink.ts";
import type { ProbeSettings } from "./settings.ts";
import { type CaseSource, caseSource, type ProbeParts } from "./sources.ts";
import { searchFor } from "./strategies/index.ts";
import { randomStrategy } from "./strategies/random.ts";

/** n in Algorithm 1. */
const SEED_FAILURES = 5;

/** Seeds, searches, finds the modes, confirms them and shrinks them. It does only what the run has left to do. */
export async function runProbe(run: ActiveRun, settings: ProbeSettings, parts: ProbeParts): Promise<PhaseEnd> {
  const rows = run.store.inputs<Case>();
  const log = new TrialLog(
    settings,
    rows.map(({ id }) => id),
  );
  const context: ProbeContext = {
    run,
    log,
    examine: checkingFailures(parts.examine, parts.checking),
    seed: settings.seed,
  };
  const source = caseSource(rows, settings, parts, log);
  const grouping: ModeTools = { run, embed: parts.embed, source: source.kind, minClusterSize: settings.minClusterSize };
  const publish = ({ modes, errors, sensitivity }: FoundModes): void =>
    run.store.append<ModesEvent>({ type: "modes", modes, errors, sensitivity });

  const end = await search(context, settings, parts, source).catch(async (error) => {
    // A run that hit a cap still reports what it has, grouped by rule since no more calls can be made.
    if (
      error instanceof RunStopped &&
      !["interrupted", "disk"].includes(error.reason) &&
      !run.store.lastEvent("confirm-plan")
    ) {
      await findModes([...log.trials.values()], grouping).then(
        publish,
        (stop) => stop instanceof RunStopped || Promise.reject(stop),
      );
    }
    throw error;
  });

  const searched = [...log.trials.values()];
  replayListed(context);
  let plan = run.store.lastEvent<ConfirmPlan>("confirm-plan");
  if (plan?.basis !== searched.length) {
    // A later round numbers on, since earlier confirmation cases still name their modes.
    const numbered = Math.max(0, ...(plan?.modes ?? []).map(({ id }) => Number(id.slice("mode-".length))));
    const found = await findModes(searched, { ...grouping, numbered, ask: parts.writing?.workshop.ask });
    publish(found);
    const tests =
      found.modes.length > 0
        ? await planTests(context, found.modes, await source.armsFor(found.modes), settings.confirmBudget)
        : { tests: [] };
    plan = { type: "confirm-plan", basis: searched.length, ...found, ...tests };
    run.store.append(plan);
  }

  const checked = { ...context, examine: checkingFirst(parts.examine, parts.checking) };
  const modes = await runConfirm(checked, plan);
  publish({ ...plan, modes });
  const asked =
    searched.length + plan.tests.reduce((sum, { fresh, controls }) => sum + fresh.length + controls.length, 0);
  const unspent = settings.seedBudget + settings.budget + settings.confirmBudget - asked;
  publish({
    ...plan,
    modes: await runShrink(checked, modes, plan, source.shrink, Math.min(unspent, settings.shrinkBudget)),
  });
  return end;
}

async function search(
  context: ProbeContext,
  settings: ProbeSettings,
  parts: ProbeParts,
  source: CaseSource,
): Promise<PhaseEnd> {
  const { budget, seedBudget, maxFailures } = settings;
  await runPhase(context, {
    phase: "seed",
    strategy: randomStrategy(),
    generator: source.seeds,
    budget: seedBudget,
    maxFailures: Math.min(SEED_FAILURES, maxFailures ?? Infinity),
  });
  const chosen = await searchFor(settings, gradedSeeds(context), source, parts.embed);
  const end = await runPhase(context, { phase: "search", ...chosen, budget, maxFailures });
  if (end === "exhausted") context.run.warn("The search ran out of new cases before its budget was spent.");
  return end;
}

/** In an order that does not depend on which reply came first. */
function gradedSeeds({ run, log }: ProbeContext): Trial[] {
  const seeds = [...log.trials.values()].filter(isDecided).sort((a, b) => a.number - b.number);
  if (seeds.length === 0) {
    throw new RunStopped("undecided", "No seed case could be graded, so there is nothing to search from.");
  }
  if (!seeds.some(isFailure)) {
    run.warn(`None of the ${seeds.length} graded seed cases failed, so the search starts from passing ones.`);
  }
  return seeds;
}
