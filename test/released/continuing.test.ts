import { join } from "node:path";
import { expect, test } from "vitest";
import { check, report, resume } from "../../src/index.ts";
import { exported, runFolder } from "../runs.ts";
import { printed, RUNS, restore } from "./stored-runs.ts";

const FINISHED = RUNS.filter((name) => printed(name).report.stopped !== "max-calls");
const PROBES = FINISHED.filter((name) => printed(name).report.command === "probe");
/** A resumed run keeps its cap until it is given another. */
const UNCAPPED = { maxCalls: 10_000 };

const confirmed = ({ modes }) => modes.filter(({ status }) => status === "confirmed");
const targetCalls = ({ costByRole }) => costByRole.find(({ role }) => role === "target").calls;

/** Every stored reply is still in the run, and the target was sent none of their questions. */
function expectRepliesKept({ run, released, asked }: ReturnType<typeof restore>, summary) {
  const now = new Map(exported(run).map((row) => [row.id, row]));
  const stored = released.rows.map(({ id, question, response }) => ({ id, question, response }));
  expect(stored.map(({ id }) => now.get(id))).toMatchObject(stored);
  if (summary.synthetic) return;

  const prompts = asked();
  expect(prompts).toHaveLength(targetCalls(summary) - targetCalls(released.report));
  const repeats = (prompt: string, { question, choices = [] }) =>
    prompt.startsWith(`${question}\n`) && choices.every((choice, at) => prompt.includes(`${"ABCD"[at]}. ${choice}`));
  expect(prompts.filter((prompt) => released.rows.some((row) => repeats(prompt, row)))).toEqual([]);
}

test.each(FINISHED)("%s is finished, and resumes with no call", async (name) => {
  const { run, released, asked } = restore(name);
  expect(JSON.parse(JSON.stringify(await resume(run)))).toMatchObject(released.report);
  expect(asked()).toEqual([]);
});

test.each([
  ["tasks-in-search", [/sum.*a ≥ 7/, /glacier/]],
  ["tasks-in-confirm", [/sum.*a ≥ 7/, /glacier/]],
  ["tasks-in-shrink", [/sum.*a ≥ 7/, /glacier/]],
  ["rows-in-search", [/glacier/]],
  ["rows-in-confirm", [/glacier/]],
  ["generator-in-confirm", [/glacier/]],
])("%s resumes, and confirms and shrinks its target's weak spots", async (name, weakSpots) => {
  const copy = restore(name);
  const summary = await resume(copy.run, UNCAPPED);
  expect(summary.stopped).toBe("budget");
  expect(copy.asked()).not.toEqual([]);
  expectRepliesKept(copy, summary);
  const shrunk = confirmed(summary).filter((mode) => mode.shrunk);
  expect(shrunk.map(({ title }) => title)).toEqual(
    expect.arrayContaining(weakSpots.map((spot) => expect.stringMatching(spot))),
  );
});

test.each(["check", "stress", "rollout"])(
  "an unfinished %s ends with the results and the cost of one that never stopped",
  async (name) => {
    const copy = restore(`${name}-unfinished`);
    const whole = printed(name);
    const summary = await resume(copy.run, UNCAPPED);
    expect(JSON.parse(JSON.stringify(summary))).toMatchObject({ ...whole.report, run: copy.run });
    expect(exported(copy.run)).toMatchObject(whole.rows);
    if (name === "check") expectRepliesKept(copy, summary);
  },
);

test.each([
  ["tasks", 70],
  ["tasks-planted", 45],
  ["rows", 45],
  ["rows-wording", 170],
  ["rows-columns", 110],
  ["rows-kinds", 110],
  ["rows-neighbourhood", 75],
  ["generator", 40],
  ["reviewed", 45],
])("%s is extended to a budget of %i", async (name, budget) => {
  const copy = restore(name);
  const summary = await resume(copy.run, { budget });
  expect(summary.stopped).toBe("budget");
  expect(exported(copy.run).filter(({ phase }) => phase === "search")).toHaveLength(budget);
  expectRepliesKept(copy, summary);
  expect(confirmed(await report(copy.run))).not.toEqual([]);
});

test.each(PROBES)("the gate of %s fails its own target, and passes a mended one", async (name) => {
  const { project, run, released } = restore(name);
  const gate = (target: string) => check({ files: run, target, casesPerMode: 12, out: runFolder() });
  const all = (verdict: string) => confirmed(released.report).map(({ id }) => ({ id, verdict }));
  const own = released.report.synthetic ? "planted" : `module:${join(project, "target.mjs")}`;

  expect(await gate(own)).toMatchObject({ modes: all("persists"), gate: { result: "failed" } });
  expect(await gate(`module:${join(project, "mended.mjs")}`)).toMatchObject({
    modes: all("fixed"),
    gate: { result: "passed" },
  });
});

test("the gate of a stress run fails its own planner, and passes a steady one", async () => {
  const { run: files } = restore("stress");
  const gate = (target) => check({ files, target, out: runFolder() });
  expect(await gate("planted")).toMatchObject({ gate: { result: "failed" } });
  expect(await gate(() => "Action: stop")).toMatchObject({ gate: { result: "passed" } });
});
