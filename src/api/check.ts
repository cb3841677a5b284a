import { readCases } from "../cases/read.ts";
import { numberWithin, parseOptions } from "../input/options.ts";
import { runCheck } from "../probe/run-check.ts";
import type { CheckSettings } from "../probe/settings.ts";
import { type ProbeSummary, summariseProbe } from "../report/probe-summary.ts";
import { type AskingOptions, askingSchema, askingSettings, prepareAsking } from "./asking.ts";
import { type Job, startRun } from "./execute.ts";
import { paths } from "./run-options.ts";

export interface CheckOptions extends AskingOptions {
  files: string | string[];
  /** From 0 to 1. The result's `gate` says whether the model kept within it. */
  maxErrorRate?: number;
}

const schema = askingSchema.extend({ files: paths, maxErrorRate: numberWithin(0, 1).optional() });

export const checkJob: Job<CheckSettings, ProbeSummary> = {
  kind: "check",
  async prepare(settings, resources) {
    const askingFor = await prepareAsking(settings, resources);
    return (run) => runCheck(run, askingFor(run).examine);
  },
  summarise: summariseProbe,
};

/** Asks each case of a dataset once. */
export async function check(given: CheckOptions): Promise<ProbeSummary> {
  const options = parseOptions(schema, given);
  const { files, maxErrorRate } = options;
  const cases = await readCases(files, options);
  return startRun(checkJob, { ...askingSettings(options, cases), files, maxErrorRate }, cases, options);
}
