export { analyze } from "./api/analyze.ts";
export { check } from "./api/check.ts";
export { fix } from "./api/fix.ts";
export { openMonitor } from "./api/monitor.ts";
export { probe } from "./api/probe.ts";
export { rollout } from "./api/rollout.ts";
export { report, resume } from "./api/stored-runs.ts";
export { stress } from "./api/stress.ts";
// The types that users implement. Options and results are inferred from the functions.
export type { TaskFamily } from "./cases/families/family.ts";
export type { Environment } from "./environments/environment.ts";
export type { Grader } from "./grading/verdict.ts";
export { InputError } from "./input/input-error.ts";
export type { ModelFunction } from "./models/custom/module.ts";
export type { Tool } from "./tools/tool.ts";
