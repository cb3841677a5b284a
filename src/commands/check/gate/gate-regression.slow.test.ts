import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { GATE_WORLDS, noisyProbe } from "../../../../test/noisy-gate.ts";
import { adder, exported, jsonlFile, runFolder, serving } from "../../../../test/runs.ts";
import { scratchFile, scratchFolder } from "../../../../test/scratch.ts";
import { check, probe, resume } from "../../../index.ts";
import { junitReport, markdownReport } from "../../../report/gate/ci-formats.ts";
import { gateReport } from "../../../report/terminal/gate-report.ts";

const gate = (options) => check({ out: runFolder(), ...options });
const isWeak = (term: number) => term % 4 === 0;
const callsOf = ({ costByRole }) => Object.fromEntries(costByRole.map(({ role, calls }) => [role, calls]));

async function probedRows(target) {
  const rows = Array.from({ length: 600 }, (_, n) => ({
    ...{ id: `q${n}`, question: `What is ${n} + 4?`, reference: [`${n + 4}`] },
    metadata: { desk: isWeak(n) ? "north" : "south" },
  }));
  return (await probe({ seeds: jsonlFile(rows), target, embedder: "lexical", budget: 60, out: runFolder() })).run;
}

test.each([true, false])(
  "an app that is edited in place is held to the probe's results (random: %s)",
  async (isRandom) => {
    const gateOf = (await noisyProbe(scratchFolder(), { isRandom, source: "tasks", seed: 7 }))!;
    const [unchanged, mended, doubled] = [
      await gateOf(GATE_WORLDS.unchanged),
      await gateOf(GATE_WORLDS.mended, { strict: true }),
      await gateOf(GATE_WORLDS.doubled),
    ];
    expect([unchanged, mended, doubled].map(({ regression }) => regression!.verdict === "worse")).toEqual([
      false,
      false,
      true,
    ]);
    expect([unchanged.gate.result, mended.gate.result]).toEqual(["failed", "passed"]);
    expect(doubled.regression).toMatchObject({ isAimed: true, asked: { baseline: 0 } });
  },
);

test("breaking other rows fails the gate although more are mended, at the cost that a dry run gives", async () => {
  const files = await probedRows((await serving(adder(isWeak))).spec());
  const options = { files, target: adder((n) => n % 8 === 1), ordinaryCases: 200 };
  const stopped = await gate({ ...options, maxCalls: 80 });
  const summary = await resume(stopped.run, { target: options.target, maxCalls: 1000 });
  expect(summary).toMatchObject({
    gate: { result: "failed" },
    modes: [{ verdict: "fixed" }],
    regression: { verdict: "worse", pairs: 200, isWorseOutsideModes: true },
  });
  expect(summary.regression.broke.filter((id) => Number(id.slice(1)) % 8 !== 1)).toEqual([]);
  expect(callsOf(summary).baseline).toBeGreaterThan(0);
  expect(callsOf(await gate({ ...options, dryRun: true }))).toEqual(callsOf(summary));
  expect(junitReport(summary)).toContain('failures="1"');
  expect(markdownReport(summary)).toContain("| **worse** |");
  expect(await gate({ ...options, ordinaryCases: 0 })).not.toHaveProperty("regression");
});

test("a run's own system that is gone, edited or unchanged in name leaves only its stored results", async () => {
  let isRetired = false;
  const server = await serving((request) => (isRetired ? { status: 401 } : adder(isWeak)(request)));
  const files = await probedRows(server.spec());
  expect((await gate({ files, target: server.spec() })).regression.whyNoBaseline).toMatch(/same name/);
  isRetired = true;
  const summary = await gate({ files, target: adder() });
  expect(summary).toMatchObject({ gate: { result: "passed" }, regression: { whyNoBaseline: "it gave no reply" } });

  const file = scratchFile(
    "old.mjs",
    "export default ({ messages }) => { const n = Number(/(\\d+) \\+/.exec(messages.at(-1).content)[1]); return 'Answer: ' + (n % 4 ? n + 4 : 0); };",
  );
  const probed = await probedRows(`module:${file}`);
  appendFileSync(file, "\n// Edited.");
  const blind = await gate({ files: probed, target: adder(isWeak), temperature: 1 });
  expect(blind.regression).toMatchObject({ whyNoBaseline: "its file has changed", asked: { baseline: 0 } });
});

test("more cases for a mode are rows that the search never saw, until there are none", async () => {
  const files = await probedRows(adder(isWeak));
  const searched = new Set(exported(files).flatMap(({ phase, id }) => (["seed", "search"].includes(phase) ? id : [])));
  const more = await gate({ files, target: adder(), casesPerMode: 60, ordinaryCases: 0 });
  const ids = exported(more.run).map(({ id }) => id.replace("mode-1-", ""));
  expect([searched.size > 0, new Set(ids).size, ids.filter((id) => searched.has(id))]).toEqual([true, 60, []]);
  const all = await gate({ files, target: adder(isWeak), casesPerMode: 500, ordinaryCases: 5 });
  expect(gateReport(all).replace(/\s+/g, " ")).toMatch(/no more unseen cases.*too few to show a doubling/);
});
