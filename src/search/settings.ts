import type { TargetSettings } from "../trials/examiner.ts";
import type { TreeSettings } from "./strategies/paper.ts";

export const PROBE_STRATEGIES = ["coverage", "paper", "random", "static", "autodetect", "pair"] as const;

export interface GradingSettings {
  judge?: string;
  /** The path of the user's grader. */
  grader?: string;
  seed: number;
}

/** What `probe` and `check` share. Settings are stored with the run, with every default filled in. */
export interface AskingSettings extends TargetSettings, GradingSettings {
  target: string;
}

export interface CheckSettings extends AskingSettings {
  files: string[];
  maxErrorRate?: number;
}

export interface WritingOptions {
  generator?: string;
  mcp?: string[];
  tools?: string;
  webSearch?: boolean;
  trustReferences?: boolean;
}

export interface ProbeSettings extends AskingSettings, WritingOptions, TreeSettings {
  seeds?: string[];
  tasks?: string;
  families?: string[];
  embedder: string;
  strategy: (typeof PROBE_STRATEGIES)[number];
  budget: number;
  seedBudget: number;
  confirmBudget: number;
  shrinkBudget: number;
  maxFailures?: number;
  minClusterSize?: number;
}
