import { test } from "vitest";
import { pick, randomStream } from "../../src/numeric/random.ts";
import { holdsRun } from "../../src/runs/run-store.ts";
import { start } from "../cli.ts";
import type { Raw } from "../provider-server.ts";
import { adder } from "../runs.ts";
import { setUp } from "./workloads.ts";

/** Dollars for a million input tokens, and for a million output tokens. */
const [INPUT_RATE, OUTPUT_RATE] = [1, 10];
const LOSSES: Raw[] = [{ fault: "hang" }, { fault: "cut-off" }, { fault: "reset" }, { status: 504 }];
const KILL_EVERY = 13;

// A synthetic server bills each lost attempt, and each that a kill cuts short, for the longest reply that it allowed.
test.concurrent.for([
  ["with --max-tokens", ["--max-tokens", "1000"], [0.3, 0.6]],
  ["with no limit of the user's", [], [4, 8]],
] as const)("timeouts, broken replies, 504s, kills and resumes never pass the cap, %s", async (row, context) => {
  const [name, flags, caps] = row;
  const { expect } = context;
  const random = randomStream("cap", name);
  const lost: Raw[] = [];
  let [billedUsd, kills] = [0, 0];
  let kill = () => {};
  const { args, cwd, out, server } = await setUp(context, "check", (request) => {
    const inputTokens = Math.ceil(JSON.stringify(request.messages).length / 4);
    const isKilled = server.requests.length % KILL_EVERY === 0;
    const loss = random() < 0.35 ? LOSSES[lost.length % LOSSES.length] : undefined;
    const outputTokens = isKilled || loss ? request.body.max_tokens : pick(random, [200, 1000]);
    billedUsd += (inputTokens * INPUT_RATE + outputTokens * OUTPUT_RATE) / 1e6;
    if (isKilled) kill();
    if (loss) lost.push(loss);
    return loss ?? { text: adder()(request), usage: { inputTokens, outputTokens } };
  });

  const limits = ["--price", `${INPUT_RATE},${OUTPUT_RATE}`, "--timeout", "1", "--concurrency", "4", ...flags];
  for (const cap of caps) {
    for (let stopsAtCap = 0; stopsAtCap < 2; ) {
      const command = holdsRun(out) ? ["resume", out] : [...args, ...limits];
      const { child, ended } = start([...command, "--max-usd", `${cap}`, "--json"], { cwd });
      kill = () => child.kill("SIGKILL");
      const { stdout, stderr } = await ended;
      expect(billedUsd).toBeLessThanOrEqual(cap);
      if (child.signalCode === "SIGKILL") {
        kills++;
        continue;
      }
      const { stopped, cost } = JSON.parse(stdout);
      expect(stopped, stderr).toBe("max-usd");
      expect(cost.usd).toBeGreaterThanOrEqual(billedUsd - 1e-9);
      stopsAtCap++;
    }
    const figures = `${server.requests.length} requests, ${lost.length} lost, ${kills} kills`;
    await context.annotate(`$${billedUsd.toFixed(3)} of $${cap} could be billed: ${figures}`);
    expect(billedUsd).toBeGreaterThan(cap / 2);
  }
  expect(new Set(lost).size).toBe(LOSSES.length);
  expect(kills).toBeGreaterThanOrEqual(2);
});
