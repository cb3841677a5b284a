import type { Rate } from "../numeric/significance.ts";
import type { Interval } from "../numeric/statistics.ts";
import type { TaskRule } from "../sources/tasks/region.ts";
import type { Sensitivity } from "./sensitivity.ts";

export interface ModeText {
  title: string;
  description: string;
}

/**
 * Which cases belong to a mode. A rule that `isBroad` is set against other families. `reach` is a squared distance from
 * the centre of the cases `around`.
 */
export type ModeRule =
  | ({ kind: "task"; isBroad: boolean } & TaskRule)
  | { kind: "trait"; trait: string }
  | { kind: "neighbourhood"; around: string[]; reach: number };

/** A group of failures that seem to share a cause. */
export interface Mode extends ModeText {
  id: string;
  rule: ModeRule;
  /** The ids of its seed and search failures, most typical first. */
  cases: string[];
  /** The id of the passing case nearest to the most typical failure. */
  nearbyPass: string | null;
  /** `rejected`: no difference was shown. */
  status: "confirmed" | "rejected" | "untested";
  fresh: Rate;
  controls: Rate;
  /** For a tested mode. `difference` is the 95% interval of the fresh rate less the controls'. */
  test?: { pValue: number; adjustedPValue: number; difference: Interval; controlsFrom: string };
  /** For an untested one: what it would take. */
  whyUntested?: string;
  /** The ids of its smallest failing case and of the passing case most like that. */
  shrunk?: { failure: string; twin: string | null };
}

export interface FoundModes {
  modes: Mode[];
  /** What went wrong in each failure, by case id. */
  errors: Record<string, string>;
  sensitivity?: Sensitivity;
}

export interface ModesEvent extends FoundModes {
  type: "modes";
}
