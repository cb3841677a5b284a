/** How busy the searches keep a slow provider, and how their CPU time grows with the budget. */
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { TARGET_FLAGS } from "./check.ts";
import type { Served } from "./provider-process.ts";
import { CLI, type Rig } from "./rig.ts";
import { CONCURRENCY, MODEL } from "./sums.ts";

const FAMILIES = fileURLToPath(new URL("families.mjs", import.meta.url));
const SEARCH_ONLY = fileURLToPath(new URL("search-only.mjs", import.meta.url));
const STRATEGIES = ["coverage", "paper"];

/** From the first call's arrival to the last reply, so the ramps at both ends count against it. */
function printBusy(name: string, spans: Served["spans"]): void {
  const busy = spans.reduce((sum, [start, end]) => sum + end - start, 0);
  const elapsed = Math.max(...spans.map(([, end]) => end)) - spans[0]![0];
  console.log(`| ${name} | ${spans.length} | ${((100 * busy) / (CONCURRENCY * elapsed)).toFixed(1)}% |`);
}

export async function benchSlots(rig: Rig, delayMs: number): Promise<void> {
  const run = (args: string[]) =>
    rig.measure([process.execPath, CLI, ...args, ...TARGET_FLAGS], { folder: rig.newFolder(), delayMs });
  console.log("| Search | Calls | Slots busy |\n| --- | --- | --- |");
  for (const strategy of STRATEGIES) {
    const flags = `--strategy ${strategy} --budget 2000 --confirm-budget 0 --shrink-budget 0 --embedder lexical`;
    const { spans, stdout } = await run(["probe", "--tasks", FAMILIES, ...flags.split(" ")]);
    const { seed, search } = JSON.parse(stdout).byPhase;
    const seeds = seed.passed + seed.failed;
    assert.deepEqual([search.passed + search.failed, spans.length - seeds], [2000, 2000]);
    printBusy(`\`probe\`, \`${strategy}\``, spans.slice(seeds));
  }
  // With these flags the search makes every call.
  const flags = "--budget 100 --collect-with expert --fresh-samples 0 --embedder lexical";
  const { spans, stdout } = await run(["stress", "highway", ...flags.split(" ")]);
  assert.equal(JSON.parse(stdout).stopped, "budget");
  printBusy("`stress highway`", spans);
}

export async function benchGrowth(rig: Rig): Promise<void> {
  console.log("| Search's CPU, s | Budget 2,000 | Budget 20,000 | Ratio |\n| --- | --- | --- | --- |");
  for (const strategy of STRATEGIES) {
    const seconds: number[] = [];
    for (const budget of [2000, 20_000]) {
      const options = { target: `openai:${MODEL}`, tasks: FAMILIES, embedder: "lexical", concurrency: CONCURRENCY };
      const command = [process.execPath, SEARCH_ONLY, JSON.stringify({ ...options, strategy, budget })];
      const { stdout, distinctPrompts } = await rig.measure(command, { folder: rig.newFolder() });
      assert(distinctPrompts > budget);
      seconds.push(Number(stdout));
    }
    const cells = [...seconds, seconds[1]! / seconds[0]!].map((each) => each.toFixed(1));
    console.log(`| \`${strategy}\` | ${cells.join(" | ")} |`);
  }
}
