import { planValues } from "../../src/environments/highway/opd.ts";
import { DILU_CONFIG } from "../../src/environments/highway/simulation.ts";
import { spawn } from "../../src/environments/highway/spawn.ts";
import type { Comparison } from "./comparison.ts";

export const opdComparison: Comparison = {
  name: "OPD",
  unit: "decisions",
  ours(seed) {
    planValues(spawn(DILU_CONFIG, seed));
    return 1;
  },
  original: new URL("opd.py", import.meta.url),
};
