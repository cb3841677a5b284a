import type { Case } from "../cases/case.ts";
import type { ProbeContext } from "../search/run-phase.ts";
import type { Trial, TrialEnd } from "./trial.ts";

/** Brings the log up to date with a phase whose cases were listed, and not planned one by one. */
export function replayListed({ run, log }: ProbeContext): void {
  for (const { trial } of run.store.events<TrialEnd>("trial-end")) {
    if (log.trials.has(trial.case.id)) continue;
    log.addCase(trial.case);
    log.addTrial(trial);
  }
}

/** Asks a listed case, unless the run has its result already. */
export async function askListed(
  { run, log, examine }: ProbeContext,
  testCase: Case,
  place: Pick<Trial, "phase" | "parent" | "mode" | "arm">,
): Promise<Trial> {
  const known = log.trials.get(testCase.id);
  if (known) return known;
  const graded = await examine(testCase);
  const trial: Trial = { ...place, number: log.trials.size + 1, move: "sample", depth: 0, ...graded };
  run.store.append<TrialEnd>({ type: "trial-end", trial });
  log.addCase(testCase);
  log.addTrial(trial);
  return trial;
}
