import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { landscape } from "../../../test/landscape.ts";
import { riggedProbe, WORLDS } from "../../../test/rigged-generators.ts";
import { exported, jsonlFile, runFolder } from "../../../test/runs.ts";
import { scratchFile } from "../../../test/scratch.ts";
import type { ModelFunction } from "../../models/custom/module.ts";
import { integer, pick, randomStream } from "../../numeric/random.ts";
import { tally } from "../../numeric/statistics.ts";
import { WEAK_SPOTS } from "../../planted/weak-spots.ts";
import type { TaskFamily } from "../../sources/tasks/families/family.ts";
import { resume } from "../resume/stored-runs.ts";
import { type ProbeOptions, probe } from "./probe.ts";
import { PROBE_STRATEGIES } from "./settings.ts";

const run = (options: Partial<ProbeOptions>) =>
  probe({ target: "planted", embedder: "lexical", out: runFolder(), ...options });
const confirmed = <Mode extends { status: string }>({ modes }: { modes: Mode[] }) =>
  modes.filter(({ status }) => status === "confirmed");
/** Every right answer here is 1. */
const failing =
  (test: (question: string) => boolean): ModelFunction =>
  ({ messages }) =>
    `Answer: ${test(messages.at(-1)!.content) ? 7 : 1}`;

test("coverage finds three times the modes of the paper's search and of blind draws", async () => {
  const found = async (strategy: ProbeOptions["strategy"]) => {
    let total = 0;
    for (const seed of [101, 102]) {
      const { tasks, target, modeOf } = landscape(seed);
      const summary = await run({ tasks, target, strategy, seed, budget: 500, confirmBudget: 0 });
      const failures = exported(summary.run).filter(({ outcome }) => outcome === "failed");
      total += tally(failures.map(({ question }) => modeOf(question))).filter(
        ([mode, count]) => mode && count >= 5,
      ).length;
    }
    return total / 2;
  };
  const coverage = await found("coverage");
  expect(coverage).toBeGreaterThanOrEqual(18);
  expect(coverage).toBeGreaterThanOrEqual(3 * Math.max(await found("paper"), await found("random")));
});

test("the planted model's weak spots are confirmed on unseen cases, and shrunk to their edge", async () => {
  const summary = await run({ budget: 300 });
  const rows = exported(summary.run);
  expect(new Set(rows.map(({ question, choices }) => `${question}${choices}`)).size).toBe(rows.length);
  expect(
    confirmed(summary)
      .map(({ where }) => where)
      .sort(),
  ).toEqual(
    WEAK_SPOTS.slice(0, 6)
      .map(({ rule }) => rule)
      .sort(),
  );

  const { id, fresh, shrunk } = summary.modes.find(({ title }) => title.startsWith("multiply"))!;
  expect(rows.filter((row) => row.mode === id && row.arm === "fresh" && row.outcome === "failed")).toHaveLength(
    fresh.failed,
  );
  const byId = (example: { id: string } | null) => rows.find((row) => row.id === example!.id);
  expect(byId(shrunk!.failure)).toMatchObject({ outcome: "failed", metadata: { params: { digits: 4 } } });
  expect(byId(shrunk!.twin)).toMatchObject({ outcome: "passed", metadata: { params: { digits: 3 } } });
});

test("one family with two weak regions gives two modes", async () => {
  const tasks: TaskFamily[] = [
    {
      name: "size",
      params: { n: { min: 1, max: 12 } },
      render: ({ n }, random) => ({ question: `n=${n} ${random()}`, answer: 1 }),
    },
  ];
  const summary = await run({ tasks, target: failing((text) => /n=(1|2|11|12) /.test(text)), budget: 80 });
  expect(
    confirmed(summary)
      .map(({ title }) => title)
      .sort(),
  ).toEqual(["size, n ≤ 2", "size, n ≥ 11"]);
});

test("failures at random are rejected, and a model that fails everywhere has no weak spot", async () => {
  const noisy = [];
  for (let seed = 0; seed < 10; seed++) {
    const { tasks, target } = landscape(seed, { families: 8, modes: 0, background: 0.15 });
    noisy.push(await run({ tasks, target, seed, budget: 120 }));
  }
  expect(noisy.flatMap(({ modes }) => modes).filter(({ status }) => status === "rejected").length).toBeGreaterThan(3);
  expect(noisy.filter((summary) => confirmed(summary).length > 0).length).toBeLessThanOrEqual(1);

  const hopeless = await run({
    tasks: landscape(0, { families: 4, modes: 0 }).tasks,
    target: failing(() => true),
    budget: 60,
  });
  expect([confirmed(hopeless), hopeless.failsEverywhere]).toEqual([[], true]);
});

function rowsWith(count: number, weakShare: number) {
  const random = randomStream("rows");
  const word = () => Array.from({ length: 6 }, () => pick(random, [..."bdfgklmnprst"])).join("");
  return jsonlFile(
    Array.from({ length: count }, (_, index) => ({
      question: `${word()} ${word()} ${index < count * weakShare ? "hardly" : word()} ${word()} ${integer(random, 0, 999)}?`,
      reference: ["1"],
    })),
  );
}

test("a family that fails by chance does not take a small budget from those that fail throughout", async () => {
  const tasks = ["coin", "a", "b", "c", "d"].map((name) => ({
    name,
    params: { size: { min: 1, max: 9 }, depth: { min: 1, max: 9 } },
    render: (_, random) => ({ question: `${name} ${random()}`, answer: "1" }),
  }));
  const target = failing((text) => !text.startsWith("coin") || randomStream(text)() < 0.5);
  const { modes } = await run({ tasks, target, budget: 50, confirmBudget: 0 });
  const shown = modes.filter(({ cases }) => cases.length >= 5).map(({ where }) => where);
  expect(shown).toEqual(expect.arrayContaining(["a", "b", "c", "d"]));
});

test("a weakness in a fifth of 400 rows is confirmed on rows that the search never saw", async () => {
  const summary = await run({ seeds: rowsWith(400, 0.2), target: failing((text) => text.includes("hardly")) });
  expect(confirmed(summary)).toMatchObject([{ title: 'questions with "hardly"', controls: { failed: 0 } }]);
  const rows = exported(summary.run);
  const searched = new Set(
    rows.filter(({ mode, arm }) => !arm && !mode).map((row) => row.origin?.rewording?.row ?? row.id),
  );
  expect(rows.filter(({ id, arm }) => arm && searched.has(id))).toEqual([]);
});

test("a weakness that fills one of several files is named after that file", async () => {
  const weak = scratchFile("idioms.jsonl", readFileSync(rowsWith(80, 1), "utf8"));
  const summary = await run({ seeds: [weak, rowsWith(240, 0)], target: failing((text) => text.includes("hardly")) });
  expect(confirmed(summary)).toMatchObject([{ title: "rows from idioms" }]);
});

test("a few rows confirm a sharp mode, but a cluster among them is untested, and says how many it needs", async () => {
  const options = { seeds: rowsWith(23, 0.3), target: failing((text) => text.includes("hardly")), budget: 40 };
  expect(confirmed(await run(options))).toMatchObject([{ where: 'questions with "hardly"', fresh: { of: 7 } }]);
  const { modes } = await run({ ...options, strategy: "paper" });
  expect(modes[0]).toMatchObject({
    status: "untested",
    whyUntested: expect.stringMatching(/needs 5 rows.*Add about \d+/),
  });
});

test("a generator writes pairs from the description alone, and every reference is checked before the target is asked", async () => {
  let written = 0;
  const order: string[] = [];
  const pairPrompts: string[] = [];
  const generator: ModelFunction = ({ messages }) => {
    const prompt = messages.at(-1)!.content;
    const next = (topic: string) => ({ question: `${topic} ${topic} ${topic} number ${written++}?`, answer: 1 });
    if (messages[0]!.content.includes("You solve")) {
      order.push(...prompt.split("\n").map((line) => `solve ${JSON.parse(line).question}`));
      return '{"answer": 1}';
    }
    if (messages[0]!.content.includes("You label")) {
      const texts = prompt.split("\n").flatMap((line) => (line.startsWith('{"n"') ? JSON.parse(line) : []));
      return JSON.stringify({ answers: texts.map(({ n, text }) => ({ n, has: /tides/.test(text) ? ["A"] : [] })) });
    }
    if (prompt.includes("grouped together")) return '{"title": "Tides", "description": "Fails on tides."}';
    if (prompt.includes("Write a pair") && pairPrompts.push(prompt))
      return JSON.stringify({ with: next("tides"), without: next("rivers") });
    if (prompt.includes("shortest version")) return JSON.stringify({ question: "tides tides tides 1?", answer: 1 });
    if (prompt.includes("Describe the error")) return "It says seven.";
    return JSON.stringify(
      next(/close variant/.test(prompt) ? /"(\w+) /.exec(prompt)![1]! : ["tides", "comets", "violins"][written % 3]!),
    );
  };
  const target = failing((text) => order.push(`ask ${text.split("\n")[0]}`) > 0 && text.includes("tides"));
  const seeds = jsonlFile([{ question: "tides tides tides first?", reference: ["1"] }]);
  const summary = await run({ seeds, target, generator, budget: 30, concurrency: 1 });
  expect(confirmed(summary)).toMatchObject([
    {
      title: 'questions of the form "tides tides tides …"',
      description: "Fails on tides.",
      shrunk: { failure: { question: "tides tides tides 1?" } },
    },
  ]);
  expect(pairPrompts[0]).not.toMatch(/tides (number|first)/);
  const asked = exported(summary.run).filter(({ phase }) => phase === "confirm");
  expect(asked).not.toEqual([]);
  for (const { question } of asked)
    expect(order.slice(0, order.indexOf(`ask ${question}`))).toContain(`solve ${question}`);
});

const rigged = (name: string, options = {}) =>
  riggedProbe(WORLDS[name]!, 1, { out: runFolder(), seeds: jsonlFile }, { strategy: "paper", ...options });

test.each(Object.keys(WORLDS))(
  'a generator that blames "please" is believed only when it is right: %s',
  async (name) => {
    const { blamesPlease, summary, prompts } = await rigged(name);
    expect(summary.stopped).toBe("budget");
    expect(prompts.some((prompt) => prompt.includes("Write a pair"))).toBe(true);
    expect(blamesPlease).toBe(WORLDS[name]!.isHonest === true);
  },
);

test("where references go unchecked, numbers stay in their arm, and the report names the difference", async () => {
  const { summary } = await rigged("smaller numbers in the twins", { trustReferences: true });
  const { status, test, fresh, controls } = summary.modes[0]!;
  expect(fresh.failed / fresh.of - controls.failed / controls.of).toBeGreaterThan(0.5);
  expect(status).toBe("rejected");
  expect(test!.alsoDiffers).toContain("the fresh cases have numbers of more digits");
});

test("a mode whose own failures lack its trait is not tested, and says why", async () => {
  const { summary, prompts } = await rigged("smaller numbers in the twins", { failuresSayPlease: false });
  expect(summary.modes[0]).toMatchObject({
    status: "untested",
    title: expect.not.stringMatching(/please/i),
    whyUntested: expect.stringMatching(/says please" in only 0 of \d of its own failures/),
  });
  expect(prompts.filter((prompt) => prompt.includes("Write a pair"))).toEqual([]);
});

test("pairs come many to a call, and a shrink that was no shorter is not asked again unchanged", async () => {
  const { confirmed, prompts } = await rigged("honest");
  expect(confirmed[0]).toMatchObject({ title: "questions whose text says please", fresh: { of: 20 } });
  const pairs = prompts.filter((prompt) => prompt.includes("Write a pair"));
  expect(new Set(pairs).size).toBe(pairs.length);
  expect(pairs.length).toBeLessThanOrEqual(4);
  const shrinks = prompts.filter((prompt) => prompt.includes("shortest version"));
  expect(shrinks).toEqual([expect.not.stringContaining("no shorter"), expect.stringContaining("no shorter")]);
});

test.each(PROBE_STRATEGIES)("%s resumes to the same result from any stage", async (strategy) => {
  const whole = await run({ strategy, budget: 120 });
  expect(exported(whole.run).filter(({ phase }) => phase === "search")).toHaveLength(120);
  let stepped = await run({ strategy, budget: 120, maxCalls: 90 });
  for (const short of [45, 3, 0])
    stepped = (await resume(stepped.run, { maxCalls: whole.cost.calls - short })) as typeof whole;
  expect({ ...stepped, run: "" }).toEqual({ ...whole, run: "" });
});

test("a capped run still reports the modes that it has", async () => {
  const { stopped, modes } = await run({ budget: 300, maxCalls: 200 });
  expect(stopped).toBe("max-calls");
  expect(modes.length).toBeGreaterThan(1);
  expect(new Set(modes.map(({ status }) => status))).toEqual(new Set(["untested"]));
});
