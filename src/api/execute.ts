import { join } from "node:path";
import { InputError } from "../input/input-error.ts";
import { OptionError } from "../input/options.ts";
import { ActiveRun } from "../runs/active-run.ts";
import { type LifeEvent, type RunLimits, RunStopped } from "../runs/run-stopped.ts";
import { holdsRun, RunStore } from "../runs/run-store.ts";
import { Resources } from "./resources.ts";
import type { NewRunOptions, RunControls } from "./run-options.ts";

const DEFAULT_CONCURRENCY = 8;
/** Calls in flight are paid for, so an interrupted run waits this long for their replies. */
const GRACE_MS = 5000;

/** Does whatever a run has left to do, and says why it ended. */
export type Work = (run: ActiveRun) => Promise<string>;

/** A command that makes a run. A new run and a resumed one take the same path from here on. */
export interface Job<Settings, Summary> {
  kind: string;
  /** Opens and checks all that the work needs, so that bad input is found before any paid call. */
  prepare(settings: Settings, resources: Resources): Promise<Work>;
  summarise(store: RunStore): Summary;
}

export async function startRun<Settings, Summary>(
  job: Job<Settings, Summary>,
  settings: Settings,
  inputs: Iterable<unknown>,
  options: NewRunOptions,
): Promise<Summary> {
  if (options.out !== undefined) RunStore.assertFree(options.out);
  const baseDirectory = process.cwd();
  const resources = new Resources({ baseDirectory, options });
  try {
    const work = await job.prepare(settings, resources);
    const limits = limitsFor(options, resources);
    const createdAt = new Date().toISOString();
    const header = { kind: job.kind, createdAt, baseDirectory, settings, moduleHashes: resources.moduleHashes };
    const store = RunStore.create(options.out ?? newFolder(job.kind, createdAt), header, inputs);
    try {
      const stop = await carryOut(work, store, limits, options);
      if (stop?.badSetup && !store.calls.hasReplies()) throw new InputError(stop.message);
      const summary = job.summarise(store);
      store.close();
      return summary;
    } catch (error) {
      if (error instanceof InputError && !store.calls.hasReplies()) store.discard();
      else store.close();
      throw error;
    }
  } finally {
    await resources.close();
  }
}

export async function continueRun<Settings, Summary>(
  job: Job<Settings, Summary>,
  store: RunStore,
  options: RunControls & { allowChanged?: boolean },
): Promise<Summary> {
  const { baseDirectory, moduleHashes, settings } = store.header;
  const earlier = store.lastEvent<LifeEvent & { type: "run-start" }>("run-start")?.limits;
  const controls = {
    ...earlier,
    ...Object.fromEntries(Object.entries(options).filter(([, set]) => set !== undefined)),
  };
  const expectedHashes = options.allowChanged ? undefined : moduleHashes;
  const resources = new Resources({ baseDirectory, options: controls, expectedHashes });
  try {
    const work = await job.prepare(settings as Settings, resources);
    await carryOut(work, store, limitsFor(controls, resources), controls);
    return job.summarise(store);
  } finally {
    await resources.close();
  }
}

function newFolder(kind: string, createdAt: string): string {
  const stem = join("weakspot-runs", `${kind}-${createdAt.slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}`);
  let folder = stem;
  for (let copy = 2; holdsRun(folder); copy++) folder = `${stem}-${copy}`;
  return folder;
}

function limitsFor({ concurrency, maxCalls, maxUsd, timeout, retries }: RunControls, resources: Resources): RunLimits {
  const [unpriced] = resources.unpriced();
  if (maxUsd !== undefined && unpriced !== undefined) {
    throw new OptionError("maxUsd", `cannot be kept, because the price of ${unpriced} is unknown. Use --max-calls.`);
  }
  const usual = Math.max(1, ...resources.models.map((model) => model.concurrency ?? DEFAULT_CONCURRENCY));
  return { concurrency: concurrency ?? usual, maxCalls, maxUsd, timeout, retries };
}

/** Runs the work between a start and an end event. Returns the reason when it stopped early. */
async function carryOut(
  work: Work,
  store: RunStore,
  limits: RunLimits,
  controls: RunControls,
): Promise<RunStopped | undefined> {
  const run = new ActiveRun(store, limits, controls);
  let grace: NodeJS.Timeout | undefined;
  const interrupt = (): void => {
    const reason = run.stop(new RunStopped("interrupted", "The run was interrupted."));
    grace = setTimeout(() => run.abandonCalls(reason), GRACE_MS);
  };
  if (controls.signal?.aborted) interrupt();
  controls.signal?.addEventListener("abort", interrupt);
  store.append<LifeEvent>({ type: "run-start", limits });
  try {
    store.append<LifeEvent>({ type: "run-end", stopped: await work(run) });
    return undefined;
  } catch (error) {
    if (!(error instanceof RunStopped)) throw error;
    store.append<LifeEvent>({ type: "run-end", stopped: error.reason, message: error.message });
    return error;
  } finally {
    clearTimeout(grace);
    controls.signal?.removeEventListener("abort", interrupt);
  }
}
