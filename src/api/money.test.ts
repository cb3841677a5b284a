import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { weakspot } from "../../test/cli.ts";
import { adder, runFolder, serving, sumsFile } from "../../test/runs.ts";
import { scratchFolder } from "../../test/scratch.ts";
import { check } from "./check.ts";
import { probe } from "./probe.ts";
import { rollout } from "./rollout.ts";
import { resume } from "./stored-runs.ts";
import { stress } from "./stress.ts";

/** Every call costs a cent, far more than its size suggests. */
const dearServer = () =>
  serving((request) => ({ text: adder()(request), usage: { inputTokens: 10_000, outputTokens: 0 } }));

test("a dollar cap holds with calls in flight, is used up, and holds across a resume", async () => {
  const server = await dearServer();
  const options = { files: sumsFile(100), target: server.spec(), price: "1,1", concurrency: 32, out: runFolder() };
  const capped = await check({ ...options, maxUsd: 0.205 });
  expect(capped).toMatchObject({ stopped: "max-usd", counts: { passed: 20 }, cost: { usd: expect.closeTo(0.2, 6) } });
  expect((await resume(capped.run)).cost.calls).toBe(20);
  await resume(capped.run, { maxUsd: 0.505 });
  expect(server.requests).toHaveLength(50);
});

test("under a dollar cap no reply may be longer than what is left could pay for", async () => {
  const server = await serving((request) => ({
    text: adder()(request),
    usage: { inputTokens: 10, outputTokens: request.body.max_tokens },
  }));
  const { cost } = await check({
    files: sumsFile(50),
    target: server.spec(),
    price: "0,10",
    maxUsd: 0.1,
    out: runFolder(),
  });
  expect(cost.usd).toBeGreaterThan(0.05);
  expect(cost.usd).toBeLessThanOrEqual(0.1);
});

test("attempts that timed out count against the cap, since they may be billed", async () => {
  const server = await serving(() => ({ fault: "hang" }));
  const options = {
    files: sumsFile(1),
    target: server.spec(),
    price: "0,1000",
    maxTokens: 10,
    timeout: 1,
    out: runFolder(),
  };
  expect((await check({ ...options, maxUsd: 0.025 })).stopped).toBe("max-usd");
  expect(server.requests).toHaveLength(2);
});

test("a cap on a model with no known price is refused, with the way to give one", async () => {
  await expect(check({ files: sumsFile(1), target: adder(), maxUsd: 1 })).rejects.toThrow(/--price IN,OUT/);
  await expect(check({ files: sumsFile(1), target: adder(), price: "cheap" })).rejects.toThrow(/such as 0.15,0.6/);
  const { cost } = await check({ files: sumsFile(2), target: adder(), maxUsd: 1, price: "1,2", out: runFolder() });
  expect(cost.usd).toBeCloseTo((cost.inputTokens + 2 * cost.outputTokens) / 1e6, 12);
  expect(cost.usd).toBeGreaterThan(0);
});

test("a dry run needs no key, and stores nothing", async () => {
  const cwd = scratchFolder();
  const models = ["--target", "openai:gpt-4o-mini", "--generator", "openai:gpt-4o", "--judge", "exec:judge"];
  const { code, stdout } = await weakspot(["probe", ...models, "--budget", "50", "--dry-run", "--json"], { cwd });
  const { costByRole, cost } = JSON.parse(stdout);
  expect([code, readdirSync(cwd), cost.usd]).toEqual([0, [], null]);
  expect(costByRole).toMatchObject([
    { role: "target", calls: 150 },
    { role: "generator" },
    { role: "judge", usd: null },
  ]);
  expect(costByRole[0].usd).toBeCloseTo((costByRole[0].inputTokens * 0.15 + costByRole[0].outputTokens * 0.6) / 1e6, 9);
});

test("an estimate covers what the run then spends, and is of its size", async () => {
  const planted = { target: "planted", embedder: "lexical" };
  const planning = { ...planted, environment: "lander" };
  const starts = [
    (extra: object) => probe({ ...planted, budget: 150, ...extra }),
    (extra: object) => stress({ ...planning, scenarios: 2, budget: 100, ...extra }),
    (extra: object) => rollout({ ...planning, episodes: 2, maxSteps: 20, ...extra }),
  ];
  for (const start of starts) {
    const [estimated, spent] = [(await start({ dryRun: true })).cost, (await start({ out: runFolder() })).cost];
    expect(spent.calls).toBeLessThanOrEqual(estimated.calls);
    expect(spent.inputTokens / estimated.inputTokens).toBeCloseTo(0.85, 0);
  }
});
