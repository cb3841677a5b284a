import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { z } from "zod";
import type { TaskFamily } from "../cases/families/family.ts";
import { loadFamilies } from "../cases/families/load.ts";
import { type GateCase, type GateSettings, runGate } from "../gate/run-gate.ts";
import { InputError } from "../input/input-error.ts";
import { moduleFileOf } from "../models/open.ts";
import { casesWithin } from "../modes/confirm/task-arms.ts";
import type { Mode } from "../modes/mode.ts";
import { DEFAULT_THRESHOLD } from "../numeric/gate-verdict.ts";
import { randomStream } from "../numeric/random.ts";
import { type GateSummary, summariseModeGate } from "../report/gate/gate-summary.ts";
import { modesOf, trialsOf } from "../report/trials.ts";
import type { RunStore } from "../runs/run-store.ts";
import { isSupplied, storedAs } from "../runs/supplied.ts";
import type { ConfirmPlan } from "../search/run-confirm.ts";
import type { AskingSettings, ProbeSettings } from "../search/settings.ts";
import { checkingFirst } from "../trials/checked-examiner.ts";
import { TrialLog } from "../trials/trial-log.ts";
import { askingSettings, prepareAsking } from "./asking.ts";
import type { checkSchema } from "./check-options.ts";
import type { Job } from "./execute.ts";
import { prepareWriting } from "./writing.ts";

const DEFAULT_CASES = 30;

type Options = z.output<typeof checkSchema>;

export const gateJob: Job<GateSettings, GateSummary> = {
  kind: "gate",
  async prepare(settings, resources) {
    const writingFor = await prepareWriting(settings, resources);
    const askingFor = await prepareAsking(settings, resources);
    return (run) => {
      const asking = askingFor(run);
      const { writing, checking } = writingFor(run, asking);
      const examine = checkingFirst(asking.examine, writing && checking);
      return runGate({ run, log: new TrialLog(settings, []), examine, seed: settings.seed }, settings, writing);
    };
  },
  summarise: summariseModeGate,
};

/** A path that a run stored. It starts where that run started, or here when that folder is gone, as on another machine. */
export function inherited({ header }: RunStore, path: string): string {
  const there = resolve(header.baseDirectory, path);
  return existsSync(there) ? there : path;
}

function inheritedModel(store: RunStore, spec: string | undefined): string | undefined {
  const file = spec && moduleFileOf(spec);
  return file ? `module:${inherited(store, file)}` : isSupplied(spec) ? undefined : spec;
}

/** The run's own prompt and grading, but for what the options set. */
export function inheritedAsking(store: RunStore, options: Options, cases: GateCase["case"][]): AskingSettings {
  const earlier = store.header.settings as AskingSettings;
  const grader = earlier.grader && (isSupplied(earlier.grader) ? earlier.grader : inherited(store, earlier.grader));
  const judge = options.judge ?? inheritedModel(store, earlier.judge);
  const own = askingSettings({ ...options, judge, grader: options.grader ?? grader }, cases);
  return {
    ...own,
    system: own.system ?? earlier.system,
    template: own.template ?? earlier.template,
    temperature: options.temperature ?? earlier.temperature,
    maxTokens: own.maxTokens ?? earlier.maxTokens,
  };
}

function newTaskCases(store: RunStore, modes: Mode[], families: TaskFamily[], count: number, seed: number): GateCase[] {
  const seen = new TrialLog({}, []);
  for (const trial of trialsOf(store)) seen.addCase(trial.case);
  const claim = seen.claimer();
  return modes.flatMap(({ id, rule }) => {
    const family = families.find(({ name }) => rule.kind === "task" && name === rule.family);
    if (!family || rule.kind !== "task")
      throw new InputError(`${store.folder}: the family of ${id} is gone from its tasks. Restore it.`);
    const drafts = casesWithin(rule, family, count, claim, randomStream(seed, "gate", id));
    return drafts.map((draft, index) => ({ mode: id, case: { id: `${id}-new-${index + 1}`, ...draft } }));
  });
}

export async function planGate(
  store: RunStore,
  options: Options,
): Promise<{ settings: GateSettings; cases: GateCase[] }> {
  const earlier = store.header.settings as ProbeSettings;
  const modes = modesOf(store).modes.filter(({ status }) => status === "confirmed");
  if (modes.length === 0) {
    throw new InputError(
      `${store.folder}: this run has no confirmed mode to check. Finish it, or probe with a larger --budget.`,
    );
  }
  const { casesPerMode = DEFAULT_CASES, maxErrorRate: threshold = DEFAULT_THRESHOLD } = options;
  const { tests } = store.lastEvent<ConfirmPlan>("confirm-plan")!;
  // A row may have confirmed two modes, and is asked once for each.
  const confirming = modes.flatMap(({ id }) =>
    tests
      .find(({ mode }) => mode === id)!
      .fresh.map((each) => ({ mode: id, case: { ...each, id: `${id}-${each.id}` } })),
  );

  const generator = earlier.generator && (storedAs(options.generator) ?? inheritedModel(store, earlier.generator));
  let cases = confirming;
  if (modes[0]!.rule.kind === "task" && !isSupplied(earlier.tasks)) {
    const drawn = newTaskCases(
      store,
      modes,
      await loadFamilies(earlier.tasks && inherited(store, earlier.tasks)),
      casesPerMode,
      options.seed,
    );
    // A small family may have run out of new cases.
    cases = modes.flatMap(({ id }) =>
      [...drawn, ...confirming].filter(({ mode }) => mode === id).slice(0, casesPerMode),
    );
  }
  const settings: GateSettings = {
    ...inheritedAsking(
      store,
      options,
      cases.map((each) => each.case),
    ),
    ...{ modes, threshold, casesPerMode, generator },
    source: { run: store.folder, target: earlier.target },
    casesFrom: generator || cases !== confirming ? "new" : "confirmation",
  };
  return { settings, cases };
}
