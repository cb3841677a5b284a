export interface ModeText {
  title: string;
  description: string;
}

/** A group of failures that seem to share a cause. */
export interface Mode extends ModeText {
  id: string;
  /** The ids of its seed and search failures, most typical first. */
  cases: string[];
  /** The id of the passing case nearest to the most typical failure. */
  nearbyPass: string | null;
  status: "confirmed" | "rejected" | "untested";
  fresh: { failed: number; of: number };
  controls: { failed: number; of: number };
}

export interface FoundModes {
  modes: Mode[];
  /** What went wrong in each failure, by case id. */
  errors: Record<string, string>;
}

export interface ModesEvent extends FoundModes {
  type: "modes";
}
