import type { z } from "zod";
import { hasKey } from "../cases/case.ts";
import type { TaskFamily } from "../cases/families/family.ts";
import { loadFamilies } from "../cases/families/load.ts";
import { confirmingCases, type GateCase, newCases } from "../gate/plan.ts";
import { type GateSettings, runGate } from "../gate/run-gate.ts";
import { InputError } from "../input/input-error.ts";
import type { Deployed } from "../models/deployment.ts";
import type { Mode } from "../modes/mode.ts";
import { DEFAULT_THRESHOLD } from "../numeric/gate-verdict.ts";
import { type GateSummary, summariseModeGate } from "../report/gate/gate-summary.ts";
import { modesOf, roundsOf, trialsOf } from "../report/trials.ts";
import type { RunStore } from "../runs/run-store.ts";
import { isSupplied, storedAs } from "../runs/supplied.ts";
import type { ProbeSettings } from "../search/settings.ts";
import { taskRuleOf } from "../sources/tasks/task-rules.ts";
import { taskSource } from "../sources/tasks/task-source.ts";
import { checkingFirst } from "../trials/checked-examiner.ts";
import { TrialLog } from "../trials/trial-log.ts";
import { prepareAsking } from "./asking.ts";
import type { checkSchema } from "./check-options.ts";
import type { Job } from "./execute.ts";
import { inherited, inheritedAsking, inheritedModel } from "./inherited.ts";
import { prepareWriting } from "./writing.ts";

const DEFAULT_CASES = 30;

type Options = z.output<typeof checkSchema> & Deployed;

export const gateJob: Job<GateSettings, GateSummary> = {
  kind: "gate",
  async prepare(settings, resources) {
    const writingFor = await prepareWriting(settings, resources);
    const askingFor = await prepareAsking(settings, resources);
    return (run) => {
      const asking = askingFor(run);
      const { writing, checking } = writingFor(run, asking);
      const examine = checkingFirst(asking.examine, writing && checking);
      return runGate({ run, log: new TrialLog(settings, []), examine }, settings, writing);
    };
  },
  summarise: summariseModeGate,
};

/** The probe's own families, which must still hold those that its modes name. */
async function familiesOf(store: RunStore, modes: readonly Mode[]): Promise<TaskFamily[]> {
  const { tasks, families: kept } = store.header.settings as ProbeSettings;
  const all = await loadFamilies(tasks && inherited(store, tasks));
  const families = all.filter(({ name }) => tasks !== undefined || (kept?.includes(name) ?? true));
  for (const { id, rule } of modes) {
    const family = taskRuleOf(rule)?.family;
    if (family !== undefined && !families.some(({ name }) => name === family))
      throw new InputError(`${store.folder}: the family of ${id} is gone from its tasks. Restore it.`);
  }
  return families;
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
  const asked = new Map(Array.from(trialsOf(store), (trial) => [trial.case.id, trial.case]));
  let confirming = confirmingCases(modes, roundsOf(store), asked);
  if (store.header.kind === "analyze") {
    // Results that exist already may be many thousands, and may have had no reference.
    const gradable = confirming.filter((each) => hasKey(each.case) || options.grader);
    confirming = modes.flatMap(({ id }) => gradable.filter(({ mode }) => mode === id).slice(0, casesPerMode));
    if (confirming.length === 0)
      throw new InputError(`${store.folder}: its rows have no right answers to grade new replies by. Add a --grader.`);
  }

  // An analysis tested its modes on rows, so its generator writes no cases unless it is named again.
  const inherits = store.header.kind !== "analyze";
  // A run on documents asks the questions that confirmed its modes, which needs no writer.
  const writer = earlier.docs ? undefined : earlier.generator;
  const generator = writer && (storedAs(options.generator) ?? (inherits ? inheritedModel(store, writer) : undefined));
  let cases = confirming;
  if (store.inputCount() === 0 && !earlier.generator && !isSupplied(earlier.tasks)) {
    const { inside } = taskSource(await familiesOf(store, modes), options.seed);
    const drawn = (await Promise.all(modes.map(newCases(inside, casesPerMode, asked.values())))).flat();
    // A small family may have run out of new cases.
    cases = modes.flatMap(({ id }) =>
      [...drawn, ...confirming].filter(({ mode }) => mode === id).slice(0, casesPerMode),
    );
  }
  const settings: GateSettings = {
    ...(await inheritedAsking(
      store,
      options,
      cases.map((each) => each.case),
    )),
    ...{ modes, threshold, casesPerMode, generator, about: earlier.about },
    helper: generator && (storedAs(options.helper) ?? inheritedModel(store, earlier.helper)),
    source: { run: store.folder, target: earlier.target ?? "" },
    casesFrom: generator || cases !== confirming ? "new" : "confirmation",
  };
  return { settings, cases };
}
