import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GATE_WORLDS, noisyProbe } from "../test/noisy-gate.ts";

const [seeds = 100, firstSeed = 0] = process.argv.slice(2).map(Number);
const tallies = Object.entries(GATE_WORLDS).map(([name, world]) => ({
  name,
  ...world,
  gates: 0,
  failed: 0,
  worse: 0,
  calls: 0,
}));

for (let seed = firstSeed; seed < firstSeed + seeds; seed++) {
  // Worlds that start alike share a probe.
  for (const start of new Set(tallies.map(({ before }) => String(before)))) {
    const alike = tallies.filter(({ before }) => String(before) === start);
    const folder = mkdtempSync(join(tmpdir(), "weakspot-gate-"));
    try {
      const gateOf = await noisyProbe(folder, alike[0]!.before, seed);
      if (!gateOf) continue;
      for (const tally of alike) {
        const { gate, regression, cost } = await gateOf(tally.after);
        tally.gates++;
        tally.failed += Number(gate.result !== "passed");
        tally.worse += Number(regression?.verdict === "worse");
        tally.calls += cost.calls;
      }
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}

console.log(`Synthetic. ${seeds} seeds with default flags. A probe that confirms no mode has no gate.\n`);
console.log("| System | Gates | Failed | Ordinary cases worse | Mean calls |\n| --- | --- | --- | --- | --- |");
for (const { name, gates, failed, worse, calls } of tallies)
  console.log(`| ${name} | ${gates} | ${failed} | ${worse} | ${Math.round(calls / gates)} |`);
