import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { check, report } from "../../src/index.ts";
import { exportCsv } from "../../src/report/export/csv.ts";
import { exportGrpo } from "../../src/report/export/grpo.ts";
import { exportInspect } from "../../src/report/export/inspect.ts";
import { exportPromptfoo } from "../../src/report/export/promptfoo.ts";
import { runHtml } from "../../src/report/page/offline.ts";
import { serveRuns } from "../../src/report/server/serve.ts";
import { RunStore } from "../../src/runs/run-store.ts";
import { jsonLines, weakspot } from "../cli.ts";
import { exported, runFolder } from "../runs.ts";
import { filesOf, TRAITS } from "./datasets.ts";
import { printed, RUNS, restore } from "./stored-runs.ts";

const EXPORTERS = {
  csv: exportCsv,
  promptfoo: exportPromptfoo,
  inspect: exportInspect,
  grpo: async (store) => Object.values(await exportGrpo(store)).flat(),
};

async function linesOf(run: string, format: string) {
  const store = RunStore.open(run, "read");
  try {
    const text = [...(await EXPORTERS[format](store))].join("");
    // promptfoo now gets the run's target and more of its settings, where the release wrote a placeholder.
    const asReleased = text
      .replace(/^providers:\n( .*\n)+/m, "providers:\n  - echo\n")
      .replace(/^ +(omitDefaults|max_completion_tokens|maxOutputTokens):.*\n/gm, "");
    return asReleased.split("\n").length - 1;
  } finally {
    store.close();
  }
}

async function viewed(runs: string[], route: string) {
  const { url, close } = await serveRuns(runs);
  onTestFinished(close);
  const response = await fetch(`${url}api/${route}`);
  expect(response.status).toBe(200);
  return response.json();
}

const pageData = (html: string) => JSON.parse(/id="data">(.*?)<\/script>/s.exec(html)![1]!);

test.each(RUNS)("%s reports, exports and shows what the release did, and its file is left as it was", async (name) => {
  const { run, file, released } = restore(name);
  const before = readFileSync(file);

  expect(JSON.parse(JSON.stringify(await report(run)))).toMatchObject(released.report);
  expect(exported(run)).toMatchObject(released.rows);
  for (const [format, lines] of Object.entries(released.lines)) expect(await linesOf(run, format), format).toBe(lines);

  const { stopped, cost, modes = [] } = released.report;
  const isProbe = released.report.command === "probe";
  const findings = {
    overview: { stopped, cost },
    ...(isProbe && { cases: { modes: modes.map(({ title, status }) => ({ title, status })) } }),
  };
  expect(await viewed([run], "runs/0/findings")).toMatchObject(findings);
  expect(pageData((await runHtml(run)).html).runs).toMatchObject([{ findings }]);

  expect(readFileSync(file).equals(before)).toBe(true);
  // A write may still be waiting in the log beside the file.
  expect(existsSync(`${file}-wal`) ? statSync(`${file}-wal`).size : 0).toBe(0);
});

test("the stored runs hold each kind of rule, rewordings, and both meanings of `evidence`", () => {
  const ruleKinds = (name: string) => printed(name).report.modes.map(({ rule, status }) => `${status} ${rule.kind}`);
  const metadata = (name: string) => printed(name).rows.map((row) => row.metadata ?? {});
  expect(ruleKinds("tasks")).toContain("confirmed task");
  expect(ruleKinds("rows")).toContain("confirmed trait");
  expect(ruleKinds("rows-neighbourhood")).toContain("confirmed neighbourhood");
  expect(metadata("rows-neighbourhood").some(({ rewording }) => rewording)).toBe(true);
  expect(metadata("generator").some(({ evidence }) => evidence?.[0]?.tool)).toBe(true);
  expect(metadata("check")[0].evidence).toEqual(["page 0", "the index"]);
});

test("the command line prints a stored run as the release did", async () => {
  const { project, run, released } = restore("reviewed");
  const grade = restore("grade");
  const page = join(project, "page.html");
  const [json, text, rows, grades] = await Promise.all([
    weakspot(["report", run, "--json", "--html", page]),
    weakspot(["report", run]),
    weakspot(["export", run]),
    weakspot(["report", grade.run, "--json"]),
  ]);
  expect(JSON.parse(json.stdout)).toMatchObject({ ...released.report, review: { corrected: 1 } });
  expect(pageData(readFileSync(page, "utf8")).runs[0].reviews.corrected).toBe(1);
  expect(text.stdout).toContain(released.report.modes[0].title);
  expect(jsonLines(rows.stdout)).toMatchObject(released.rows);
  expect(jsonLines(grades.stdout)).toMatchObject(grade.released.rows.map(({ id, outcome }) => ({ id, outcome })));
});

test.each([
  ["tasks", ["fixed", "fixed"]],
  ["generator", ["persists"]],
])("%s is compared with its stored gate", async (name, changes) => {
  const { modes } = await viewed([restore(name).run, restore(`${name}-gate`).run], "comparison");
  expect(modes.rows.map(({ evidence }) => evidence[1])).toMatchObject(
    changes.map((change) => ({ from: "gate", change })),
  );
});

test.each(Object.keys(TRAITS))("the trait sentences of rows-%s select the rows that they did", async (dataset) => {
  const { project, run } = restore(`rows-${dataset}`);
  const { default: target } = await import(join(project, "target.mjs"));
  const files = filesOf(dataset).map((file) => join(project, file));
  // As a function it is another subject, which `compare` measures on the rows that each rule selects.
  const checked = await check({ files, target, out: runFolder() });
  const { modes } = await viewed([run, checked.run], "comparison");

  // Only the rows made with a trait fail, and no two traits have as many, so these counts name the rows.
  const selected = printed(`rows-${dataset}`).report.modes.map(({ id, rule }) => [
    rule.trait,
    modes.rows.find((row) => row.id === id).evidence[1].rate,
  ]);
  const expected = Object.entries(TRAITS[dataset]!).map(([trait, [count]]) => [trait, { failed: count, of: count }]);
  expect(Object.fromEntries(selected)).toEqual(Object.fromEntries(expected));
});
