import { existsSync, readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { jsonLines, weakspot } from "../../../test/cli.ts";
import { exported, jsonlFile, runFolder } from "../../../test/runs.ts";
import { scratchFile } from "../../../test/scratch.ts";
import { readResults } from "../../ingest/results/read-results.ts";
import { pick, randomStream } from "../../numeric/random.ts";
import { terminalReport } from "../../report/terminal/report.ts";
import { check } from "../check/check.ts";
import { report, resume } from "../resume/stored-runs.ts";
import { analyze } from "./analyze.ts";

const run = (rows, options = {}) =>
  analyze({ files: Array.isArray(rows) ? jsonlFile(rows) : rows, out: runFolder(), ...options });
const confirmed = ({ modes }) => modes.filter(({ status }) => status === "confirmed");
const places = (summary) => confirmed(summary).map(({ where }) => where);
const printed = (summary, details?) => terminalReport(summary, details).replace(/\s+/g, " ");

/** Of 400 sums, the legal team's 100 fail nine times in ten, and 12 of the others fail. */
function sums(columns) {
  return Array.from({ length: 400 }, (_, n) => {
    const isLegal = n % 4 === 0;
    const fails = isLegal ? n % 40 !== 0 : n % 25 === 1;
    const team = isLegal ? "legal" : ["sales", "support", "design"][n % 3];
    return { question: `What is ${n} + 4?`, team, ...columns(fails, n) };
  });
}
const verdicts = (fails) => ({ correct: !fails });
const replies = (fails, n) => ({ answer: n + 4, response: `It is ${n + (fails ? 5 : 4)}.` });
const LEGAL = { counts: { passed: 298, failed: 102 }, unexplained: { failures: 12, of: 102 }, cost: { calls: 0 } };

test("a table of prompts and thumbs is enough", async () => {
  const rows = sums((fails) => ({ thumbs: fails ? "👎" : "👍" })).map((row) => Object.values(row).join());
  const summary = await run(scratchFile("feedback.csv", ["prompt,team,thumbs", ...rows].join("\n")));
  expect(summary).toMatchObject(LEGAL);
  expect(confirmed(summary)).toMatchObject([{ title: "team = legal", share: 0.25 }]);
  expect(summary.modes[0].fresh.of + summary.modes[0].controls.of).toBe(400);
  expect(printed(summary)).toContain(`account for ${summary.findings[0].excessFailures} of the`);
  await expect(check({ files: summary.run, target: () => "", out: runFolder() })).rejects.toThrow("Add a --grader");
});

test("responses are graded against references, and the modes then gate another model", async () => {
  const summary = await run(sums(replies));
  expect(summary).toMatchObject(LEGAL);
  expect(confirmed(summary)).toMatchObject([
    { where: "team = legal", errors: [{ error: "is off by one", count: 90 }] },
  ]);
  for (const [added, result] of [
    [4, "passed"],
    [5, "failed"],
  ]) {
    const target = ({ messages }) => `Answer: ${Number(/\d+/.exec(messages.at(-1).content)) + added}`;
    expect(await check({ files: summary.run, target, out: runFolder() })).toMatchObject({ gate: { result } });
  }
  expect(await resume(summary.run)).toEqual(summary);
  await expect(resume(summary.run, { budget: 10 })).rejects.toThrow(/budget/);
});

test("a check has a breakdown, and its run can be analysed", async () => {
  const answers = new Map(sums(replies).map(({ question, response }) => [question, response]));
  const checked = await check({
    files: jsonlFile(sums((_, n) => ({ answer: n + 4, evidence: n % 2 ? [null] : [{ tool: "python" }] }))),
    target: ({ messages }) => answers.get(/What.*?\?/.exec(messages.at(-1).content)[0]),
    out: runFolder(),
  });
  expect(printed(checked)).toMatch(/Failures by team legal 90 of 100 90.*weakspot analyze \S+ ?$/);
  expect(checked.byTool).toEqual({});
  expect(await report(checked.run)).toEqual(checked);
  const summary = await run(checked.run);
  expect(summary).toMatchObject(LEGAL);
  expect(places(summary)).toEqual(["team = legal"]);
});

const logs = readdirSync("test/logs", { recursive: true }).filter((path) =>
  /^(inspect|promptfoo)\/|samples_/.test(path),
);

test.each(logs)("the verdicts of %s stand", async (path) => {
  const rows = await readResults([`test/logs/${path}`]);
  const summary = await run(`test/logs/${path}`);
  const outcomes = new Map(exported(summary.run).map(({ id, outcome }) => [id, outcome]));
  const judged = rows.filter(({ correct }) => correct !== undefined);
  expect(judged.length).toBeGreaterThan(0);
  expect(judged.map((row) => outcomes.get(row.case.id))).toEqual(
    judged.map(({ correct }) => (correct ? "passed" : "failed")),
  );
  expect(printed(summary)).toContain(`Outcomes of ${rows.length} cases`);
});

test.each([
  ["one failure", sums(verdicts).slice(1, 2), "More rows"],
  ["ten rows", sums(verdicts).slice(0, 10), "More rows"],
  ["only passes", sums(() => verdicts(false)), "No failures were found"],
  ["only failures", sums(() => verdicts(true)), "Every graded case failed"],
])("%s confirm nothing, and the report says why", async (_, rows, message) => {
  const summary = await run(rows);
  expect(confirmed(summary)).toEqual([]);
  expect(printed(summary)).toContain(message);
});

/** Six rows share each of 60 passages, and a third of the passages fail throughout. */
function passages(seed, rowOf) {
  const random = randomStream("passages", seed);
  const vocabulary = Array.from({ length: 300 }, () =>
    [1, 2, 3].map(() => pick(random, "ba do ki lu me no pa ri".split(" "))).join(""),
  );
  const words = (length) => Array.from({ length }, () => pick(random, vocabulary)).join(" ");
  return Array.from({ length: 60 }, (_, n) => ({ passage: words(30), n, correct: random() > 1 / 3 })).flatMap(
    ({ correct, ...shared }) => Array.from({ length: 6 }, () => ({ ...rowOf(shared, words), correct })),
  );
}

test("rows that share a passage confirm no word", async () => {
  for (let seed = 0; seed < 6; seed++) {
    const rows = passages(seed, ({ passage }, words) => ({ question: `${passage}.\n${words(4)}?` }));
    expect(places(await run(rows))).toEqual([]);
  }
});

test("--group makes one observation of the rows of a conversation", async () => {
  const rows = sums((_, n) => ({ chat: `c${n % 8}`, correct: n % 4 !== 0 || n % 40 === 0 }));
  expect(places(await run(rows, { ignore: "chat" }))).toEqual(["team = legal"]);
  expect(places(await run(rows, { group: "chat" }))).toEqual([]);
  await expect(run(rows, { group: "chta" })).rejects.toThrow(/chta.*chat/);
});

test("columns that report the result are left out with a warning, and --keep brings one back", async () => {
  const rows = sums((fails, n) => ({
    correct: !fails,
    checker_said: fails ? "mismatch" : "fine",
    remark: fails ? `see line ${n}` : "",
    latency_ms: fails && n % 7 ? 900 : 100,
    cost_center: n % 7,
  }));
  const onWarning = vi.fn();
  expect(places(await run(rows, { onWarning }))).toEqual(["team = legal"]);
  expect(onWarning.mock.calls).toEqual([[expect.stringContaining('uses "checker_said", "remark" or "latency_ms", ')]]);
  expect(places(await run(rows, { keep: "checker_said" }))).toEqual(["checker_said = mismatch"]);
});

test("a category that fails throughout is a mode, though nothing else fails", async () => {
  expect(places(await run(sums((_, n) => verdicts(n % 4 === 0))))).toEqual(["team = legal"]);
});

test("a generator describes each confirmed mode, whose title stays its rule", async () => {
  const generator = vi.fn(() => '{"title": "Contracts", "description": "It miscounts in contracts."}');
  const out = runFolder();
  await run(sums(replies), { generator, dryRun: true, out });
  expect([generator.mock.calls, existsSync(out)]).toEqual([[], false]);
  const summary = await run(sums(replies), { generator });
  expect(generator).toHaveBeenCalledTimes(2);
  expect(confirmed(summary)).toMatchObject([{ title: "team = legal", description: "It miscounts in contracts." }]);
  expect(printed(summary)).toContain("It miscounts in contracts.");
});

test("a judge grades only the rows without a verdict, and a capped analysis resumes", async () => {
  const rows = sums((fails, n) => ({
    answer: "the sum is small and even",
    response: `${fails ? "Poor" : "Good"} guess ${n}`,
    correct: n < 60 ? null : !fails,
  }));
  const judge = vi.fn(({ messages }) => (messages[1].content.includes("Poor") ? "incorrect" : "correct"));
  const capped = await run(rows, { judge, maxCalls: 20 });
  expect(printed(capped)).toContain("The run has not ended");
  const summary = await resume(capped.run, { judge, maxCalls: 100 });
  // This judge cannot read a batch, which the run and its resume each try once.
  const alone = judge.mock.calls.filter(([{ messages }]) => !messages[1].content.includes("\n"));
  expect(alone).toHaveLength(60);
  expect(summary).toMatchObject({ ...LEGAL, cost: { calls: 62 } });
  expect(places(summary)).toEqual(["team = legal"]);
});

test("cases --modes places rows that have no answer, and their risk depends on the modes alone", async () => {
  const summary = await run(sums(verdicts));
  const file = scratchFile("new.csv", "prompt,team\nHello,legal\nWhat is 4 + 4?,legal\nHello there,sales\nWhy?,");
  const rows = jsonLines((await weakspot(["cases", file, "--modes", summary.run, "--json"])).stdout);
  expect(rows.map(({ modes }) => modes)).toEqual([["mode-1"], ["mode-1"], [], []]);
  expect([rows[1].risk, rows[3].risk]).toEqual([rows[0].risk, rows[2].risk]);
  expect(rows[0].risk).toBeCloseTo(0.9, 1);
  expect(rows[2].risk).toBeCloseTo(0.04, 1);
  const [respelt, lacking] = [scratchFile("a.csv", "prompt,Team\nHi, LEGAL"), scratchFile("b.csv", "prompt\nHo")];
  const placed = await weakspot(["cases", respelt, "--modes", summary.run, "--json"]);
  expect(jsonLines(placed.stdout)).toMatchObject([{ modes: ["mode-1"], risk: rows[0].risk }]);
  const refused = await weakspot(["cases", respelt, lacking, "--modes", summary.run]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('b.csv: no row has the column "team"') });
});

test("--details shows every mode with its examples", async () => {
  const rows = Array.from({ length: 800 }, (_, n) => ({ question: `${n}?`, desk: `d${n % 20}`, n })).map(
    ({ n, ...row }) => ({
      ...row,
      answer: "yes please",
      response: `label${n % 20}`,
      correct: n % 20 > 6 && n % 31 > 0,
    }),
  );
  const summary = await run(rows);
  expect(confirmed(summary)).toHaveLength(7);
  expect(printed(summary).match(/Typical failure/g)).toHaveLength(1);
  const { stdout } = await weakspot(["report", summary.run, "--details"]);
  expect(stdout.match(/Typical failure/g)).toHaveLength(1 + 7);
});

test("the commonest error among the failures in no mode is named", async () => {
  const invoices = sums((fails, n) => {
    const right = { total: n, vendor: "Acme" };
    const slip = n % 4 === 0 ? { total: n + 1 } : { vendor: "Apex" };
    return { answer: right, response: JSON.stringify({ ...right, ...(fails && slip) }) };
  });
  const summary = await run(invoices);
  expect(summary).toMatchObject({ ...LEGAL, unexplainedError: { error: "wrong vendor", count: 12 } });
  expect(printed(summary)).toContain("Of the 12 failures in no confirmed mode, 12 have one error: wrong vendor.");
  expect(await run(sums(verdicts))).not.toHaveProperty("unexplainedError");
});
