import type { Case } from "../cases/case.ts";
import type { TaskFamily } from "../cases/families/family.ts";
import type { Embed } from "../models/recorded-embedder.ts";
import type { MakeArms } from "../modes/confirm/arms.ts";
import { rowArms, splitRows } from "../modes/confirm/row-arms.ts";
import { taskArms } from "../modes/confirm/task-arms.ts";
import { writtenArms } from "../modes/confirm/written-arms.ts";
import { type ModeTools, questionVectors } from "../modes/find-modes.ts";
import type { Mode } from "../modes/mode.ts";
import { taskShrinker } from "../modes/shrink/shrink-task.ts";
import { rowShrinker, writtenShrinker } from "../modes/shrink/shrink-text.ts";
import type { Shrinker } from "../modes/shrink/shrinker.ts";
import type { CaseGenerator } from "../sources/generator.ts";
import { datasetGenerator } from "../sources/rows/dataset-generator.ts";
import { taskGenerator } from "../sources/tasks/task-generator.ts";
import { modelGenerator } from "../sources/written/model-generator.ts";
import type { WritingSettings } from "../sources/written/written-case.ts";
import type { ReferenceChecking } from "../trials/checked-examiner.ts";
import type { Examine } from "../trials/examiner.ts";
import type { TrialLog } from "../trials/trial-log.ts";
import type { ProbeSettings } from "./settings.ts";

/** More rows than this are not embedded for confirmation, since the tests could not use them. */
const MAX_ROWS_CONSIDERED = 1500;

export interface ProbeParts {
  examine: Examine;
  embed: Embed;
  writing?: WritingSettings;
  checking?: ReferenceChecking;
  /** Where cases come from when the run has no dataset. */
  families: readonly TaskFamily[];
}

/** How each stage gets its cases: from task families, from a dataset, or from a generator model. */
export interface CaseSource {
  kind: ModeTools["source"];
  seeds: CaseGenerator;
  search: CaseGenerator;
  armsFor(modes: readonly Mode[]): Promise<MakeArms>;
  shrink: Shrinker;
}

export function caseSource(rows: Case[], settings: ProbeSettings, parts: ProbeParts, log: TrialLog): CaseSource {
  const { embed, families, writing, checking } = parts;
  const { seed } = settings;
  const caseOf = (id: string): Case => log.trials.get(id)!.case;
  // Under the user's own instructions a question may be raw input, such as a text to translate, and not a question.
  const hasInstructions = (row: Case): boolean => settings.system !== undefined || row.messages !== undefined;
  const mayAddWords = (row: Case): boolean =>
    settings.template === undefined && (row.kind === "choice" || !hasInstructions(row));
  const generatorOf = (from: Case[]): CaseGenerator =>
    from.length > 0 ? datasetGenerator(from, { embed, seed, mayAddWords }) : taskGenerator(families);

  if (writing) {
    return {
      kind: "model",
      seeds: generatorOf(rows),
      search: modelGenerator(writing, embed, seed),
      armsFor: async () => writtenArms(writing, (mode) => caseOf(mode.cases[0]!), log.claimer(), "confirm"),
      shrink: writtenShrinker(writing),
    };
  }
  const { searched, setAside } = splitRows(rows, seed);
  const generator = generatorOf(searched);
  const shared = { seeds: generator, search: generator };
  if (rows.length === 0) {
    const armsFor: CaseSource["armsFor"] = async (modes) => taskArms(modes, families, log.claimer(), seed);
    return { kind: families, ...shared, armsFor, shrink: taskShrinker(families, seed) };
  }
  return {
    kind: "dataset",
    ...shared,
    async armsFor(modes) {
      // A row that an earlier round of confirmation asked is still one that the search never saw.
      const claim = log.claimer();
      const unseen = setAside.filter((row) => log.trials.has(row.id) || claim(row)).slice(0, MAX_ROWS_CONSIDERED);
      const centres = modes.flatMap(({ rule }) => (rule.kind === "neighbourhood" ? rule.around.map(caseOf) : []));
      return rowArms(modes, unseen, await questionVectors([...unseen, ...centres], embed), caseOf);
    },
    shrink: rowShrinker(checking?.includesRows === true),
  };
}
