import { type Result, recordedVerdict } from "../analysis/recorded-verdict.ts";
import { type AnalysisSettings, runAnalysis } from "../analysis/run-analysis.ts";
import { evidenceOf, rewordingOf } from "../cases/origin.ts";
import { readResults } from "../cases/results/read-results.ts";
import { InputError } from "../input/input-error.ts";
import { text } from "../input/options.ts";
import { estimateTokens } from "../models/recorded-calls.ts";
import { recordedEmbedder } from "../models/recorded-embedder.ts";
import { recordedModel } from "../models/recorded-model.ts";
import { MOST_RULES } from "../modes/discover/discover.ts";
import { mean } from "../numeric/statistics.ts";
import type { Estimate } from "../report/estimate.ts";
import { type ProbeSummary, summariseProbe } from "../report/probe-summary.ts";
import { trialsOf } from "../report/trials.ts";
import { holdsRun, type RunStore, readRun } from "../runs/run-store.ts";
import { storedAs } from "../runs/supplied.ts";
import { regrade } from "../trials/regrade.ts";
import { runCheck } from "../trials/run-check.ts";
import { type ColumnOptions, checkColumns, columnOptions } from "./column-options.ts";
import { type Demand, embedderDemand, judgeDemand } from "./estimate.ts";
import { handedOver, type Job, startRun } from "./execute.ts";
import { type GradingOptions, gradingSchema, gradingSettings, prepareGrading, warnOfFreeText } from "./grading.ts";
import type { ModelOption } from "./role-options.ts";
import { parseRunOptions } from "./role-options.ts";
import { model, paths, type Runner } from "./run-options.ts";

/** The cases that a model is shown to describe a mode. */
const CASES_SHOWN = 9;

export interface AnalyzeOptions extends GradingOptions, ColumnOptions {
  /** Files whose rows have a verdict or a response, logs of other tools, or one run. */
  files: string | string[];
  /** A model that describes each confirmed mode. */
  generator?: ModelOption;
  /** With one other than `lexical`, clusters of failures are candidates too. */
  embedder?: string;
}

const schema = gradingSchema.extend({
  files: paths,
  generator: model.optional(),
  embedder: text("an embedder, such as lexical").default("lexical"),
  ...columnOptions,
});

export const analyzeJob: Job<AnalysisSettings, ProbeSummary> = {
  kind: "analyze",
  async prepare(settings, resources) {
    const gradingFor = await prepareGrading(settings, resources);
    const generator =
      settings.generator === undefined ? undefined : await resources.model("generator", settings.generator, settings);
    const embedder = await resources.embedder(settings.embedder);
    return async (run) => {
      const { grade } = gradingFor(run);
      await runCheck<Result>(
        run,
        (result) => regrade(result, grade),
        (result) => recordedVerdict(result, settings),
      );
      const ask = generator && recordedModel(generator, run, "generator", settings.seed);
      return runAnalysis(run, settings, { embed: recordedEmbedder(embedder, run), ask });
    };
  },
  summarise: summariseProbe,
};

/** Variants that a search made of its own failures are left out, since they would confirm any mode that they lie in. */
function resultsOf(store: RunStore, { onWarning }: AnalyzeOptions): { results: Result[]; target?: string } {
  const results: Result[] = [];
  for (const {
    case: testCase,
    response,
    toolCalls,
    phase,
    move,
    outcome,
    reason,
    error,
    answer,
    detail,
    gradedBy,
  } of trialsOf(store)) {
    const isVariant =
      phase === "shrink" || rewordingOf(testCase) || (evidenceOf(testCase) && (move === "micro" || move === "harder"));
    if (!isVariant)
      results.push({
        case: testCase,
        response,
        toolCalls,
        verdict: { outcome, reason, error, answer, detail, gradedBy },
      });
  }
  const { kind, settings } = store.header;
  if (results.length === 0)
    throw new InputError(`${store.folder}: this ${kind} run has no graded cases. Name a run of check, probe or grade.`);
  if (kind === "probe" || kind === "gate") {
    onWarning?.(
      `${store.folder}: a ${kind} seeks out failures, so these rates and shares describe its cases and not your data.`,
    );
  }
  return { results, target: (settings as { target?: string }).target };
}

async function start(given: AnalyzeOptions): Promise<ProbeSummary | Estimate> {
  const options = parseRunOptions(schema, given);
  const { files, embedder, group, ignore, keep } = options;
  const { results, target } =
    files.length === 1 && holdsRun(files[0]!)
      ? readRun(files[0]!, (store) => resultsOf(store, options))
      : { results: (await readResults(files, options)) as Result[], target: undefined };
  checkColumns(
    { group, ignore, keep },
    results.map((each) => each.case),
  );
  const ungraded = results.flatMap((each) =>
    each.verdict || each.correct !== undefined || !each.response ? [] : each.case,
  );
  warnOfFreeText(ungraded, options);

  const generator = storedAs(options.generator);
  const settings: AnalysisSettings = {
    ...(await gradingSettings(
      options,
      results.map((each) => each.case),
    )),
    files,
    target,
    generator,
    embedder,
    group,
    ignore,
    keep,
  };
  return startRun(analyzeJob, settings, handedOver(results), options, (): Demand[] => {
    const tokens = mean(results.map((each) => estimateTokens(each.case.question)));
    const replyTokens = mean(results.map(({ response }) => estimateTokens(response ?? "")));
    return [
      ...(ungraded.length > 0 ? [judgeDemand(settings, ungraded, ungraded.length, tokens)] : []),
      { role: "generator", spec: generator, calls: MOST_RULES, inputTokens: CASES_SHOWN * (tokens + replyTokens) },
      embedderDemand(embedder, results.length, tokens),
    ];
  });
}

/** Finds and confirms failure modes in results that exist already. It calls no target. */
export const analyze = start as Runner<AnalyzeOptions, ProbeSummary>;
