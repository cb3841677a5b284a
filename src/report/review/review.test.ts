import fc from "fast-check";
import { expect, test } from "vitest";
import { adder, runFolder, sumsFile } from "../../../test/runs.ts";
import { check } from "../../api/check.ts";
import { probe } from "../../api/probe.ts";
import type { TaskFamily } from "../../cases/families/family.ts";
import { InputError } from "../../input/input-error.ts";
import { RunStore, readRun } from "../../runs/run-store.ts";
import { summariseProbe } from "../probe-summary.ts";
import { probeReport } from "../terminal/probe-report.ts";
import { modesOf, trialsOf } from "../trials.ts";
import { krippendorffAlpha } from "./agreement.ts";
import { reviewResults, reviewTasks, submitReview } from "./index.ts";

const SOUND = { answerable: "yes", unambiguous: "yes", referenceCorrect: "yes", relevance: 4 };
const checked = async (count = 8) =>
  (await check({ files: sumsFile(count), target: adder((a) => a < 2), out: runFolder() })).run;
const trials = (run: string) => readRun(run, (store) => [...trialsOf(store)]);
const trial = (run: string, id: string) => trials(run).find((each) => each.case.id === id)!;
const tasksFor = (run: string, reviewer: string) => readRun(run, (store) => reviewTasks(store, reviewer));
const figure = (run: string, name: string) => readRun(run, reviewResults).figures.find(({ label }) => label === name);
const judge = (run: string, item: string, reviewer: string, reply: string) =>
  submitReview(run, { protocol: "E2", item, reviewer, answers: { reply } });
const reject = (run: string, item: string, reviewer: string) =>
  submitReview(run, {
    protocol: "E1",
    item,
    reviewer,
    answers: { ...SOUND, unambiguous: "no" },
    note: "Two readings.",
  });

async function probed() {
  const tasks = ["left", "right"].map(
    (name): TaskFamily => ({
      name,
      params: { a: { min: 0, max: 9 } },
      render: ({ a }, random) => {
        const b = Math.floor(random() * 1e6);
        return { question: `${name}: ${a} + ${b}`, answer: `${Number(a) + b}` };
      },
    }),
  );
  return (
    await probe({
      tasks,
      target: adder((a) => a >= 7),
      embedder: "lexical",
      budget: 80,
      concurrency: 1,
      out: runFolder(),
    })
  ).run;
}

test("alpha matches the example in Krippendorff's Computing Krippendorff's Alpha-Reliability (2011)", () => {
  const units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"].map(
    (unit) => [...unit],
  );
  expect(krippendorffAlpha(units)).toBeCloseTo(0.743, 3);
  expect(krippendorffAlpha(units.map((unit) => unit.map(Number)))).toBeCloseTo(0.849, 3);
});

test("alpha is 1 when reviewers always agree, and unknown when nothing varies", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 5 })), (ratings) => {
      expect(krippendorffAlpha(ratings.map((each) => [each, each]))).toBe(new Set(ratings).size > 1 ? 1 : null);
    }),
    { seed: 1 },
  );
});

test("every reviewer gets one blind sample, in which rare failures have their turn", async () => {
  const run = await checked(200);
  const before = tasksFor(run, "first");
  const verdicts = before.filter(({ protocol }) => protocol === "E2");
  expect(verdicts).toHaveLength(30);
  expect(verdicts.map(({ item }) => item)).toEqual(expect.arrayContaining(["q0", "q1"]));
  expect(JSON.stringify(before)).not.toMatch(/passed|failed|wrong-answer|original/);
  judge(run, "q0", "first", "correct");
  expect(tasksFor(run, "second")).toEqual(before);
  expect(tasksFor(run, "first").filter(({ given }) => given)).toMatchObject([
    { item: "q0", given: { answers: { reply: "correct" } } },
  ]);
});

test("a majority corrects a verdict, a tie leaves it, and a later answer replaces the earlier", async () => {
  const run = await checked();
  judge(run, "q0", "First", "correct");
  expect(trial(run, "q0")).toMatchObject({ outcome: "passed", reason: null, original: { outcome: "failed" } });
  expect(readRun(run, summariseProbe)).toMatchObject({ errorRate: 1 / 8, review: { corrected: 1 } });
  expect(probeReport(readRun(run, summariseProbe))).toContain("1 verdict corrected");
  expect(figure(run, "false failures")).toMatchObject({ value: 1, items: 1 });
  judge(run, "q0", "second", "incorrect");
  expect(trial(run, "q0").original).toBeUndefined();
  judge(run, "q0", " first", "incorrect");
  expect(readRun(run, reviewResults).reviewers).toEqual([
    { name: "First", answers: 1 },
    { name: "second", answers: 1 },
  ]);
  expect(figure(run, "verdicts upheld")).toMatchObject({ value: 1, items: 1 });
});

test("a rejected case is unverifiable whatever its reply, even while the run is being written", async () => {
  const run = await checked();
  const writer = RunStore.open(run, "write");
  judge(run, "q5", "first", "incorrect");
  reject(run, "q5", "first");
  writer.append({ type: "warning", message: "still going" });
  writer.close();
  expect(trial(run, "q5")).toMatchObject({ outcome: "unverifiable", original: { outcome: "passed" } });
});

test("a mode's members, counts and status follow the corrections", async () => {
  const run = await probed();
  const mode = readRun(run, modesOf).modes[0]!;
  const now = () => readRun(run, summariseProbe).modes.find(({ id }) => id === mode.id)!;
  const fresh = trials(run).filter((each) => each.mode === mode.id && each.arm === "fresh");
  expect(mode.status).toBe("confirmed");
  reject(run, mode.cases[0]!, "first");
  expect(now()).toMatchObject({ cases: mode.cases.slice(1), status: "confirmed", fresh: mode.fresh, test: mode.test });
  for (const each of fresh) judge(run, each.case.id, "first", "correct");
  expect(now()).toMatchObject({ status: "rejected", fresh: { failed: 0, of: mode.fresh.of }, controls: mode.controls });
  for (const each of fresh) reject(run, each.case.id, "first");
  expect([now().status, now().test]).toEqual(["untested", undefined]);
  for (const id of mode.cases) reject(run, id, "first");
  expect(now()).toBeUndefined();
});

test("the intruder is the one case from another mode", async () => {
  const run = await probed();
  const lineUps = tasksFor(run, "first").filter(({ protocol }) => protocol === "E3");
  expect(lineUps).toHaveLength(2);
  for (const [number, { item, cases }] of lineUps.entries()) {
    const families = cases.map(({ question }) => question.split(":")[0]);
    const odd = families.findIndex((name) => families.indexOf(name) === families.lastIndexOf(name));
    submitReview(run, {
      protocol: "E3",
      item,
      reviewer: "first",
      answers: { intruder: "ABCDE"[(odd + number) % 5], coherence: 5 },
    });
    expect(figure(run, "intruders found")!.value).toBe(number === 0 ? 1 : 0.5);
  }
});

test("a bad review is refused, and nothing is stored", async () => {
  const run = await checked();
  const good = { protocol: "E1", item: "q0", reviewer: "first", answers: SOUND };
  const faults = [
    { protocol: "E9" },
    { item: "q99" },
    { reviewer: " " },
    { original: "passed" },
    { answers: { ...SOUND, relevance: 6 } },
    { answers: { ...SOUND, answerable: "no" } },
  ];
  for (const body of [null, ...faults.map((fault) => ({ ...good, ...fault }))]) {
    expect(() => submitReview(run, body)).toThrow(InputError);
  }
  expect(readRun(run, reviewResults)).toEqual({ reviewers: [], corrected: 0, figures: [] });
});
