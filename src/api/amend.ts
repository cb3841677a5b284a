import { OptionError } from "../input/options.ts";
import type { RunStore } from "../runs/run-store.ts";
import type { ProbeSettings } from "../search/settings.ts";
import type { AnswerEvent } from "../stress/baseline/answers.ts";
import type { AttemptEvent } from "../stress/crashes/record.ts";
import type { SampleEvent } from "../stress/measurements.ts";
import type { EpisodeEvent } from "../stress/run-rollout.ts";
import type { StressSettings } from "../stress/settings.ts";
import type { TrialEnd } from "../trials/trial.ts";

// Both changes only leave a run with more to do. Resuming it then does that, as it would after any other stop.

/** The settings of a run with a larger budget. */
export function withBudget({ header }: RunStore, budget: number): unknown {
  const settings = header.settings as Partial<ProbeSettings>;
  if (header.kind !== "probe" && header.kind !== "stress")
    throw new OptionError("budget", `extends only a probe or stress run, and this is a ${header.kind} run.`);
  // A hunt keeps its calls, which are part of the total.
  const moved = (header.settings as Partial<StressSettings>).hunt?.budget ?? 0;
  if (budget < settings.budget! + moved)
    throw new OptionError("budget", `is the new total, so it must be at least the run's ${settings.budget! + moved}.`);
  return {
    ...settings,
    budget: budget - moved,
    ...(settings.confirmBudget === settings.budget && { confirmBudget: budget }),
  };
}

/** Takes back the results that errored. Their calls stay in the ledger. */
export function forgetErrors(store: RunStore): void {
  store.dropEvents<TrialEnd | SampleEvent | AttemptEvent | AnswerEvent | EpisodeEvent>(
    ["trial-end", "sample", "attempt", "answer", "episode"],
    (event) => {
      if (event.type === "episode") return event.ending === "errored";
      return ("sample" in event ? event.sample : event.trial).outcome === "errored";
    },
  );
}
