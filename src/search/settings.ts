import type { AskingSettings, WritingOptions } from "../trials/settings.ts";
import type { TreeSettings } from "./strategies/paper.ts";

export const PROBE_STRATEGIES = ["coverage", "paper", "random", "static", "autodetect", "pair"] as const;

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
  /** The column that says which rows belong together. */
  group?: string;
}
