import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { noisyAnalysis, noisyFix, PROMPTS } from "../test/noisy-fix.ts";

const seeds = Number(process.argv[2] ?? 100);
const folder = mkdtempSync(join(tmpdir(), "weakspot-fix-"));
const nine = PROMPTS.useless.slice(1);
const SETS = {
  "ten useless": PROMPTS.useless,
  "nine useless, and one that mends the mode": [...nine, PROMPTS.helpful],
  "nine useless, and one that mends it and breaks other cases": [...nine, PROMPTS.harmful],
};

console.log(`Synthetic. ${seeds} seeds, with the default budget.\n`);
console.log("| Prompts | A useless one is named | The other is named | Calls |\n| --- | --- | --- | --- |");
try {
  const run = await noisyAnalysis(folder);
  for (const [name, prompts] of Object.entries(SETS)) {
    let [useless, other, calls] = [0, 0, 0];
    for (let seed = 0; seed < seeds; seed++) {
      const summary = await noisyFix(folder, run, prompts, seed);
      if (summary.best && PROMPTS.useless.includes(readFileSync(summary.best, "utf8"))) useless++;
      else if (summary.best) other++;
      calls += summary.cost.calls;
      rmSync(summary.run, { recursive: true });
    }
    const others = prompts === PROMPTS.useless ? "" : `${other} of ${seeds}`;
    console.log(`| ${name} | ${useless} of ${seeds} | ${others} | ${Math.round(calls / seeds)} |`);
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
