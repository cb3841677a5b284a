import { type Case, type Draft, fullQuestion } from "../cases/case.ts";
import { gistOf } from "../cases/seen.ts";
import { nearnessBy, QuestionVectors } from "../features/nearness.ts";
import { matcherOf, needsEmbeddings } from "../features/rule.ts";
import { isDecided, isFailure } from "../grading/graded-case.ts";
import { InputError } from "../input/input-error.ts";
import { isConfirmed } from "../modes/mode.ts";
import { riskModel } from "../modes/risk.ts";
import { modesOf, trialsOf } from "../report/trials.ts";
import { digest } from "../runs/digest.ts";
import { RunStore } from "../runs/run-store.ts";
import { Resources } from "./resources.ts";
import type { RunControls } from "./run-options.ts";

export interface Assigned extends Case {
  /** The ids of the confirmed modes that it lies in. */
  modes: string[];
  /** The chance that the run's model fails it, judged by those alone. */
  risk: number;
}

async function assign(
  store: RunStore,
  cases: readonly Case[],
  resources: Resources,
  { onWarning }: RunControls,
): Promise<Assigned[]> {
  const { kind, settings } = store.header;
  if (kind !== "probe" && kind !== "analyze")
    throw new InputError(`${store.folder}: a ${kind} run has no modes. Name a run of probe or analyze.`);
  const confirmed = modesOf(store).modes.filter(isConfirmed);
  if (confirmed.length === 0)
    onWarning?.(`${store.folder}: this run has no confirmed mode, so every row gets the same risk.`);
  const trials = [...trialsOf(store)].filter((trial) => isDecided(trial) && trial.phase !== "shrink");

  const { embedder: spec, generator } = settings as { embedder: string; generator?: string };
  const clusters = confirmed.filter(({ rule }) => needsEmbeddings(rule));
  // What a generator's pairs confirmed is the description, and a paid call needs a run to keep it.
  const isFree = /^(?:lexical$|local:|module:)/.test(spec);
  const skipped = (kind === "probe" && generator) || !isFree ? clusters : [];
  if (skipped.length > 0)
    onWarning?.(`Left out, since only a paid model could tell their rows: ${skipped.map(({ id }) => id).join(", ")}.`);
  const modes = confirmed.filter((mode) => !skipped.includes(mode));

  const embedder = clusters.length > skipped.length ? await resources.embedder(spec) : undefined;
  const shown = [...new Set(trials.flatMap((trial) => trial.case.shown ?? []))];
  // Older runs embedded a case's question alone, and a distance means something only between texts of one form.
  const textOf = trials.some(
    (trial) => gistOf(trial.case) !== fullQuestion(trial.case) && store.vector(digest(gistOf(trial.case))),
  )
    ? (each: Draft): string => gistOf({ ...each, shown })
    : fullQuestion;
  const vectors = new QuestionVectors(async (texts) => (await embedder!.embed([...texts])).vectors, textOf);
  if (embedder) await vectors.learn(cases);
  const byId = new Map(trials.map((trial) => [trial.case.id, trial.case]));
  const nearness = nearnessBy(
    (each) => vectors.of(each) ?? store.vector(digest(textOf(each))),
    (id) => byId.get(id)!,
  );
  const rules = modes.map(({ rule }) => matcherOf(rule, nearness));
  const termsOf = (testCase: Case): number[] => [...rules.keys()].filter((place) => rules[place]!(testCase));

  // The search's results flatter the rules that were chosen by them.
  const tested = trials.filter(({ phase }) => phase === "confirm");
  const known = (tested.length > 0 ? tested : trials).map((trial) => ({
    terms: termsOf(trial.case),
    failed: isFailure(trial),
  }));
  const riskOf = riskModel(known, modes.length);
  return cases.map((each) => {
    const terms = termsOf(each);
    return { ...each, modes: terms.map((place) => modes[place]!.id), risk: riskOf(terms) };
  });
}

/** Says which of a run's confirmed modes each case lies in. It makes no paid call. */
export async function assignModes(
  run: string,
  cases: readonly Case[],
  controls: RunControls = {},
): Promise<Assigned[]> {
  const store = RunStore.open(run, "read");
  const resources = new Resources({ baseDirectory: store.header.baseDirectory, options: controls });
  try {
    return await assign(store, cases, resources, controls);
  } finally {
    store.close();
    await resources.close();
  }
}
