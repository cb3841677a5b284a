import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { noisyAnalysis, PROMPTS, simulatedFixes } from "../test/noisy-fix.ts";

const seeds = Number(process.argv[2] ?? 100);
const folder = mkdtempSync(join(tmpdir(), "weakspot-fix-"));
const TENTH = {
  "is useless too": PROMPTS.useless[9]!,
  "mends the mode": PROMPTS.helpful,
  "mends it, and triples the errors outside it": PROMPTS.harmful,
};

console.log(`Synthetic. Ten prompts, of which nine are useless. ${seeds} seeds, with the default budget.\n`);
console.log("| The tenth prompt | Runs that name a useless prompt | Runs that name the tenth |\n| --- | --- | --- |");
try {
  const sets = Object.values(TENTH).map((tenth) => [...PROMPTS.useless.slice(0, 9), tenth]);
  const results = await simulatedFixes(await noisyAnalysis(folder), sets, seeds);
  for (const [index, [name, tenth]] of Object.entries(TENTH).entries()) {
    const times = (among: string[]): number => results[index]!.filter((best) => among.includes(best)).length;
    console.log(`| ${name} | ${times(PROMPTS.useless)} | ${times([tenth])} |`);
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
