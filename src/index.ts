export { type CheckOptions, check } from "./api/check.ts";
export { type ProbeOptions, probe } from "./api/probe.ts";
export { type ResumeOptions, report, resume } from "./api/stored-runs.ts";
export type { Case } from "./cases/case.ts";
export type { TaskFamily } from "./cases/families/family.ts";
export type { Grader, Outcome } from "./grading/verdict.ts";
export { InputError } from "./input/input-error.ts";
export type { ModelFunction } from "./models/custom/module.ts";
export type { ProbeSummary } from "./report/probe-summary.ts";
