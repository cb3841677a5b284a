import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { z } from "zod";
import { hasKey } from "../cases/case.ts";
import type { TaskFamily } from "../cases/families/family.ts";
import { loadFamilies } from "../cases/families/load.ts";
import { confirmingCases, type GateCase, newCases } from "../gate/plan.ts";
import { type GateSettings, runGate } from "../gate/run-gate.ts";
import { InputError } from "../input/input-error.ts";
import { type Deployed, type Deployments, ROLES, type Role, withoutSecretHeaders } from "../models/deployment.ts";
import { moduleFileOf } from "../models/open.ts";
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
import type { AskingSettings } from "../trials/settings.ts";
import { TrialLog } from "../trials/trial-log.ts";
import { askingSettings, prepareAsking } from "./asking.ts";
import type { checkSchema } from "./check-options.ts";
import type { Job } from "./execute.ts";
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

/** A path that a run stored. It starts where that run started, or here when that folder is gone, as on another machine. */
export function inherited({ header }: RunStore, path: string): string {
  const there = resolve(header.baseDirectory, path);
  return existsSync(there) ? there : path;
}

function inheritedModel(store: RunStore, spec: string | undefined): string | undefined {
  const file = spec && moduleFileOf(spec);
  return file ? `module:${inherited(store, file)}` : isSupplied(spec) ? undefined : spec;
}

/** A role keeps its settings while it keeps its model. Another model must not be sent its key or its fields. */
export function inheritedDeployments({ header }: RunStore, options: Options): Deployments | undefined {
  const earlier = header.settings as Deployed & Partial<Record<Role, string>>;
  const roles = ROLES.flatMap((role) => {
    const isSame = options[role] === undefined || storedAs(options[role]) === earlier[role];
    const [kept, given] = [isSame ? earlier.deployments?.[role] : undefined, options.deployments?.[role]];
    const headers = kept?.headers && given?.headers && { headers: { ...kept.headers, ...given.headers } };
    return kept || given ? [[role, { ...kept, ...given, ...headers }]] : [];
  });
  return withoutSecretHeaders(Object.fromEntries(roles));
}

/** The run's own prompt and grading, but for what the options set. */
export function inheritedAsking(store: RunStore, options: Options, cases: GateCase["case"][]): AskingSettings {
  const earlier = store.header.settings as AskingSettings;
  const grader = earlier.grader && (isSupplied(earlier.grader) ? earlier.grader : inherited(store, earlier.grader));
  const judge = options.judge ?? inheritedModel(store, earlier.judge);
  const database = options.database ?? (earlier.database && inherited(store, earlier.database));
  const answerPath = options.answerPath ?? earlier.answerPath;
  const own = askingSettings({ ...options, judge, grader: options.grader ?? grader, database, answerPath }, cases);
  return {
    ...own,
    deployments: inheritedDeployments(store, options),
    // A mode's cases may hold only a few of the labels.
    labels: earlier.labels,
    databaseSchema: earlier.databaseSchema,
    system: own.system ?? earlier.system,
    template: own.template ?? earlier.template,
    parsedTemplate: (own.template === undefined ? earlier : own).parsedTemplate,
    temperature: options.temperature ?? earlier.temperature ?? 0,
    maxTokens: own.maxTokens ?? earlier.maxTokens,
  };
}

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

  const generator = earlier.generator && (storedAs(options.generator) ?? inheritedModel(store, earlier.generator));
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
    ...inheritedAsking(
      store,
      options,
      cases.map((each) => each.case),
    ),
    ...{ modes, threshold, casesPerMode, generator },
    source: { run: store.folder, target: earlier.target ?? "" },
    casesFrom: generator || cases !== confirming ? "new" : "confirmation",
  };
  return { settings, cases };
}
