import type { FoundModes, ModesEvent } from "../modes/mode.ts";
import type { Trial, TrialEnd } from "../probe/trial.ts";
import type { RunStore } from "../runs/run-store.ts";

// Every report and export reads a run's cases and modes through these.

/** In the order they ended, read as they are needed. */
export function* trialsOf(store: RunStore): Generator<Trial> {
  for (const { trial } of store.events<TrialEnd>("trial-end")) yield trial;
}

export function modesOf(store: RunStore): FoundModes {
  return store.lastEvent<ModesEvent>("modes") ?? { modes: [], errors: {} };
}
