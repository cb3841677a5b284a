import type { Draft } from "../cases/case.ts";
import type { TaskFamily } from "../cases/families/family.ts";
import { checkFamilies, loadFamilies } from "../cases/families/load.ts";
import { renderCase } from "../cases/families/render.ts";
import { randomParams } from "../cases/families/space.ts";
import { readCases } from "../cases/read.ts";
import { isText, numberWithin, OptionError, oneOf, option, text, trueOrFalse, wholeNumber } from "../input/options.ts";
import { suggest } from "../input/suggest.ts";
import { recordedEmbedder } from "../models/recorded-embedder.ts";
import { randomStream } from "../numeric/random.ts";
import type { Estimate } from "../report/estimate.ts";
import { type ProbeSummary, summariseProbe } from "../report/probe-summary.ts";
import { storedAs } from "../runs/supplied.ts";
import { runChanges } from "../search/changes/run-changes.ts";
import { runProbe } from "../search/run-probe.ts";
import { PROBE_STRATEGIES, type ProbeSettings } from "../search/settings.ts";
import { shareToSetAside } from "../sources/rows/split.ts";
import type { Tool } from "../tools/tool.ts";
import { type AskingOptions, askingSchema, askingSettings, prepareAsking } from "./asking.ts";
import { changesDemands, fittingChanges, namedChanges } from "./changes.ts";
import { type ColumnOptions, checkColumns, columnOptions } from "./column-options.ts";
import { checkDocsOptions, DOCS_SEEDS, docsDemands, exampleQuestion, withDocumentsJudge } from "./documents.ts";
import { askingDemands } from "./estimate.ts";
import { type Job, startRun } from "./execute.ts";
import type { ModelOption } from "./role-options.ts";
import { parseRunOptions } from "./role-options.ts";
import type { Runner } from "./run-options.ts";
import { embedder, model, names, paths } from "./run-options.ts";
import { prepareWriting } from "./writing.ts";

export interface ProbeOptions extends AskingOptions, ColumnOptions {
  /** Datasets to start from. Without them, cases come from task families. */
  seeds?: string | string[];
  /** Files or folders of Markdown, text or HTML, on which the `generator` writes the questions. */
  docs?: string | string[];
  /** Asks the rows of `seeds` again with `order`, `typos`, `case`, `format`, `distractor`, `padding` or `all`. */
  changes?: string | string[];
  /** Replaces the built-in task families: a list, or a file that exports one. */
  tasks?: string | TaskFamily[];
  /** Keeps only these of the built-in families. It has no effect with `seeds` or `tasks`. */
  families?: string[];
  /** A model that writes new cases and describes the modes. */
  generator?: ModelOption;
  /** A cheaper model for the generator's simple work: labelling cases and describing errors. */
  helper?: ModelOption;
  /** A sentence on what the target is for, which keeps the generator on that job. */
  about?: string;
  /** MCP servers whose tools the generator may call: commands, URLs or `mcpServers` files. */
  mcp?: string | string[];
  tools?: Tool[];
  /** Lets the generator use its provider's web search, which is billed. */
  webSearch?: boolean;
  /** Skips the second solve of failing cases. */
  trustReferences?: boolean;
  embedder?: string;
  strategy?: ProbeSettings["strategy"];
  /** The search's own calls to the target. */
  budget?: number;
  /** The most calls that seeding may make. By default the budget again. */
  seedBudget?: number;
  /** The most calls that confirmation may make. By default the budget again. */
  confirmBudget?: number;
  /** The most calls that shrinking may make, out of what the other stages left. */
  shrinkBudget?: number;
  /** Ends the search once the run has this many failures. */
  maxFailures?: number;
  explorationWeight?: number;
  maxWidth?: number;
  minClusterSize?: number;
}

const isTool = (tool?: Partial<Tool>): boolean =>
  isText(tool?.name) && isText(tool.description) && typeof tool.run === "function";
const tasksOption = option<string | TaskFamily[]>("a path", (value) => isText(value) || Array.isArray(value));

const schema = askingSchema.extend({
  seeds: paths.optional(),
  docs: paths.optional(),
  changes: names.optional(),
  tasks: tasksOption.optional(),
  families: names.optional(),
  generator: model.optional(),
  helper: model.optional(),
  about: text("a sentence on what the target is for").optional(),
  mcp: paths.optional(),
  tools: option<Tool[]>(
    "a list of { name, description, run }",
    (value) => Array.isArray(value) && value.every(isTool),
  ).optional(),
  webSearch: trueOrFalse.optional(),
  trustReferences: trueOrFalse.optional(),
  embedder,
  strategy: oneOf(PROBE_STRATEGIES).default("coverage"),
  budget: wholeNumber(1).default(200),
  seedBudget: wholeNumber(1).optional(),
  confirmBudget: wholeNumber(0).optional(),
  shrinkBudget: wholeNumber(0).optional(),
  maxFailures: wholeNumber(1).optional(),
  explorationWeight: numberWithin(0).default(1),
  maxWidth: wholeNumber(1).default(3),
  minClusterSize: wholeNumber(2).optional(),
  ...columnOptions,
});

async function builtInFamilies(wanted?: string[]): Promise<TaskFamily[]> {
  const all = await loadFamilies();
  const known = all.map(({ name }) => name);
  const unknown = wanted?.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new OptionError("families", `has no family "${unknown}". ${suggest(unknown, known)}`);
  return all.filter(({ name }) => wanted?.includes(name) ?? true);
}

export const probeJob: Job<ProbeSettings, ProbeSummary> = {
  kind: "probe",
  async prepare(settings, resources) {
    const { tasks, changes } = settings;
    const families = await (tasks === undefined
      ? builtInFamilies(settings.families)
      : resources.value("tasks", tasks, loadFamilies));
    const writingFor = await prepareWriting(settings, resources);
    const askingFor = await prepareAsking(settings, resources);
    const opened = await resources.embedder(settings.embedder);
    return (run) => {
      const asking = askingFor(run);
      if (changes) return runChanges(run, { ...settings, changes }, { ...asking, ...writingFor(run, asking) });
      const embed = recordedEmbedder(opened, run);
      return runProbe(run, settings, { families, embed, examine: asking.examine, ...writingFor(run, asking) });
    };
  },
  summarise: summariseProbe,
};

async function start(given: ProbeOptions): Promise<ProbeSummary | Estimate> {
  const options = parseRunOptions(schema, withDocumentsJudge(given));
  const { seeds, docs, tasks, strategy, budget, maxFailures, explorationWeight, maxWidth } = options;
  const changes = options.changes && namedChanges(options.changes, options);
  if (docs) checkDocsOptions(options);
  if (seeds && tasks) throw new OptionError("tasks", "and --seeds are two sources of cases. Give one of them.");
  const toolOption = (["mcp", "tools"] as const).find((name) => options[name]);
  if (toolOption && !options.generator && !options.judge)
    throw new OptionError(toolOption, "needs a --generator or --judge to use the tools.");
  if (options.about && !options.generator) throw new OptionError("about", "is told to a --generator. Name one too.");

  const rows = seeds ? await readCases(seeds, options) : [];
  const passages = docs && (await import("../sources/docs/read-documents.ts")).readDocuments(docs, options.onWarning);
  const { group, ignore, keep } = options;
  const columnOption = (["group", "ignore", "keep"] as const).find((name) => options[name]);
  if (columnOption && (!seeds || options.generator))
    throw new OptionError(
      columnOption,
      "is about the rows of --seeds, and does nothing without them or with a --generator. Leave it out.",
    );
  checkColumns({ group, ignore, keep }, rows);
  const families = Array.isArray(tasks)
    ? checkFamilies(tasks, "tasks")
    : await (tasks ? loadFamilies(tasks) : builtInFamilies(options.families));
  const random = randomStream("template");
  const rendered = (): Draft[] => families.map((family) => renderCase(family, randomParams(family, random), random));
  const examples = passages ? [exampleQuestion(passages)] : seeds ? rows : rendered();
  const settings: ProbeSettings = {
    // A user sends the bare question. A line on the form of the answer would also betray that there is one.
    ...(docs && { template: "{{question}}" }),
    ...(await askingSettings(options, examples)),
    seeds,
    docs,
    tasks: storedAs(tasks),
    families: options.families,
    generator: storedAs(options.generator),
    helper: storedAs(options.helper),
    about: options.about,
    mcp: options.mcp,
    tools: storedAs(options.tools),
    webSearch: options.webSearch,
    trustReferences: options.trustReferences,
    // Changes embed nothing, so no model is downloaded or paid for.
    embedder: changes ? "lexical" : options.embedder,
    strategy,
    budget,
    seedBudget: options.seedBudget ?? (docs ? Math.min(budget, DOCS_SEEDS) : budget),
    confirmBudget: options.confirmBudget ?? budget,
    shrinkBudget: options.shrinkBudget ?? Math.ceil(budget / 3),
    maxFailures,
    explorationWeight,
    maxWidth,
    minClusterSize: options.minClusterSize,
    shareSetAside: seeds && shareToSetAside(rows, budget, group),
    group,
    ignore,
    keep,
  };
  if (changes) settings.changes = fittingChanges(changes, rows, settings, options.onWarning);
  return startRun(probeJob, settings, passages ?? rows, options, () => {
    if (passages) return docsDemands(settings, passages);
    if (settings.changes) return changesDemands({ ...settings, changes: settings.changes }, rows);
    const written = budget + settings.confirmBudget;
    return askingDemands(settings, examples, settings.seedBudget + written, settings.generator ? written : 0);
  });
}

/** Searches for a model's failure modes. Bad input rejects with an `InputError`, before any paid call. */
export const probe = start as Runner<ProbeOptions, ProbeSummary>;
