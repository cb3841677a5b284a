import type { RunStore } from "../../runs/run-store.ts";
import type { SampleEvent } from "../../stress/measurements.ts";
import type { EpisodeEvent } from "../../stress/run-rollout.ts";
import { modesOf, trialsOf } from "../trials.ts";

/** A line per case: the case in the native format, then what became of it. */
export function* exportJsonl(store: RunStore): Generator<string> {
  // A stress run has a line per sample instead, and a rollout one per episode.
  for (const { type: _type, ...row } of store.events<SampleEvent | EpisodeEvent>("sample", "episode")) {
    yield `${JSON.stringify(row)}\n`;
  }
  const { modes, errors } = modesOf(store);
  const modeOf = new Map(modes.flatMap((mode) => mode.cases.map((id) => [id, mode.id])));
  const errorOf = new Map(Object.entries(errors));
  for (const trial of trialsOf(store)) {
    const { case: testCase, number: _number, ...result } = trial;
    const mode = modeOf.get(testCase.id) ?? trial.mode ?? null;
    yield `${JSON.stringify({ ...testCase, ...result, mode, error: errorOf.get(testCase.id) })}\n`;
  }
}
