/** npm run bench:crashes [-- --seeds N --only WORD]. A synthetic driver that is fragile in a tenth of the highway's situations. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { FRAGILITIES, fragileTenth, huntPlanted } from "../test/fragile-planner.ts";

const { values } = parseArgs({
  options: { seeds: { type: "string", default: "5" }, only: { type: "string", default: "" } },
});
/** Tests and trials use seeds below this one. */
const FIRST_SEED = 1000;
const SIZE = { scenarios: 20, budget: 40 };

const row = (cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
const folder = mkdtempSync(join(tmpdir(), "weakspot-crashes-"));
try {
  row(["Fragile when", "`--hunt`", "Distinct crashes, by seed", "Calls", "For 1,000 calls"]);
  row(Array(5).fill("---"));
  for (const [name, measure] of Object.entries(FRAGILITIES)) {
    if (!name.includes(values.only)) continue;
    const isFragile = await fragileTenth(measure, 15);
    for (const hunt of [0, 0.5]) {
      const found: number[] = [];
      let spent = 0;
      for (let seed = FIRST_SEED; seed < FIRST_SEED + Number(values.seeds); seed++) {
        const out = join(folder, `${name} ${hunt} ${seed}`);
        const { crashes, calls } = await huntPlanted(out, isFragile, { ...SIZE, seed, hunt });
        found.push(crashes.length);
        spent += calls;
      }
      const rate = (1000 * found.reduce((sum, each) => sum + each, 0)) / spent;
      row([name, String(hunt), found.join(", "), spent.toLocaleString("en-US"), rate.toFixed(1)]);
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
