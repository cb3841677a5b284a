import type { DecidingSettings } from "./decide.ts";
import type { ScoreName } from "./scores.ts";

export const STRESS_STRATEGIES = ["surrogate", "whole", "deep", "shallow", "random", "exhaustive"] as const;

/** What `stress` and `rollout` share. `planner` is stored whole, so a report can rebuild any prompt. */
export interface PlanningSettings extends DecidingSettings {
  /** As the user named it. */
  environment: string;
  isSimulated: boolean;
  hasExamples: boolean;
  target: string;
  generator?: string;
  embedder: string;
  /** N: decisions sampled for each state, or at each step. */
  samples: number;
}

export interface StressSettings extends PlanningSettings {
  strategy: (typeof STRESS_STRATEGIES)[number];
  score: ScoreName;
  /** For each scenario. */
  budget: number;
  scenarios: number;
  collectWith: "expert" | "target";
  /** For each of the worst states and their minimal sets, outside the budget. */
  freshSamples: number;
  /** The calls of the baseline, and of finding where a fault matters. A run without them makes none. */
  baselineBudget?: number;
  whereBudget?: number;
}
