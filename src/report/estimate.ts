import type { Cost, RoleCost } from "../runs/call-ledger.ts";

/** What a run would cost, from `--dry-run`. */
export interface Estimate {
  kind: "estimate";
  cost: Cost;
  costByRole: RoleCost[];
}
