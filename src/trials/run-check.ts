import { type GradedCase, isFailure } from "../grading/graded-case.ts";
import type { ActiveRun } from "../runs/active-run.ts";
import type { TrialEnd } from "./trial.ts";

/** Asks each of the run's cases once. Cases are read as they are needed, so memory does not grow with the dataset. */
export async function runCheck<Input>(run: ActiveRun, examine: (input: Input) => Promise<GradedCase>): Promise<"done"> {
  const stage = run.store.header.kind;
  const total = run.store.inputCount();
  const finished = new Set<number>();
  let failures = 0;
  for (const { trial } of run.store.events<TrialEnd>("trial-end")) {
    finished.add(trial.number);
    if (isFailure(trial)) failures++;
  }

  let done = finished.size;
  let latest = 0;
  run.progress({ stage, done, total, failures });
  await run.pool(() => {
    while (finished.has(latest + 1)) latest++;
    if (latest === total) return undefined;
    const number = ++latest;
    return async () => {
      const graded = await examine(run.store.input<Input>(number - 1));
      const trial = { phase: "check", number, move: "sample", parent: null, depth: 0, ...graded } as const;
      run.store.append<TrialEnd>({ type: "trial-end", trial });
      if (isFailure(trial)) failures++;
      run.progress({ stage, done: ++done, total, failures });
    };
  });
  return "done";
}
