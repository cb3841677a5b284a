import type { Rate } from "../../numeric/significance.ts";
import type { Interval } from "../../numeric/statistics.ts";

// Runs are named by their place in `runs`. Nothing here needs Node, so that the page can use these types.

export interface ComparedRun {
  run: string;
  kind: string;
  target: string;
  synthetic: boolean;
}

/** `newly-found`: a later run has it, and nothing shows whether the first had. `absent`: both are shown to lack it. */
export type Change = "persists" | "fixed" | "new" | "newly-found" | "absent" | "unclear";

/** What is known of one mode on one model. */
export interface ModeEvidence {
  state: "present" | "absent" | "unclear";
  from: "confirmation" | "matching mode" | "gate" | "unselected cases";
  rate: Rate;
  interval: Interval | null;
  /** For a matching mode: its title. */
  matched?: string;
  /** From the first model to this one. */
  change?: Change;
  /** When unclear: the command that settles it. */
  settle?: string;
}

export interface ModeRow {
  id: string;
  title: string;
  /** The probe that first confirmed it. */
  run: number;
  /** One for each of `columns`. */
  evidence: ModeEvidence[];
}

export interface ModeChanges {
  /** The runs that stand for each model. */
  columns: number[];
  rows: ModeRow[];
  /** For unselected cases. A gate has its own. */
  threshold: number;
}

export interface MapPoint {
  x: number;
  y: number;
  run: number;
  /** Its mode's place in `modes.rows`. */
  row: number | null;
  question: string;
}

export interface Overlap {
  benchmark: number;
  probe: number;
  /** Failures drawn from each. */
  sampled: number;
  clusters: { benchmarkOnly: number; both: number; probeOnly: number };
}

export interface PairedChecks {
  first: number;
  later: number;
  /** Shared cases that both runs decided, and shared cases that either did not. */
  cases: number;
  undecided: number;
  bothFailed: number;
  onlyFirstFailed: number;
  onlyLaterFailed: number;
  /** The later error rate less the first. */
  difference: number;
  interval: Interval;
  /** McNemar's exact test, two-sided. */
  pValue: number;
}

export interface Measure {
  value: number | null;
  interval?: Interval | null;
}

export interface PlannerTable {
  title: string;
  columns: number[];
  rows: { label: string; unit: "share" | "number" | "count"; values: Measure[] }[];
}

/** What `compare` prints with `--json`. */
export interface Comparison {
  kind: "comparison";
  runs: ComparedRun[];
  notes: string[];
  /** The embedder behind the map, the overlaps and the matches that no rule decides. */
  embedder: string | null;
  modes: ModeChanges | null;
  map: MapPoint[];
  overlaps: Overlap[];
  paired: PairedChecks[];
  planners: PlannerTable[];
}
