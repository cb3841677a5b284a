// Makes the stored runs again: npx tsx test/released/make.ts CHECKOUT, where CHECKOUT is a built checkout of 059dcaf.
// A run holds the hashes of target.mjs, mended.mjs, generator.mjs, tasks.mjs and planner.yaml, so a change to one of
// those needs new runs. The modules that they import can be edited freely.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import Database from "libsql";
import { jsonLines } from "../cli.ts";
import { filesOf, layOutProject, TRAITS } from "./datasets.ts";
import { NEUTRAL_FOLDER, relocate } from "./relocate.ts";

const [checkout] = process.argv.slice(2);
assert(checkout, "Name a built checkout of the release.");
const dist = resolve(checkout, "dist");
const stored = fileURLToPath(new URL("runs", import.meta.url));
const project = realpathSync(mkdtempSync(join(tmpdir(), "weakspot-released-")));

const load = (path: string) => import(pathToFileURL(join(dist, path)).href);
const { report: summarise } = await load("index.js");
const { submitReview } = await load("report/review/index.js");

const TARGET = "--target module:target.mjs";
const PROBE = `probe ${TARGET} --embedder lexical`;
const TASKS = `${PROBE} --tasks tasks.mjs --budget 50 --confirm-budget 60`;
const ROWS = `${PROBE} --seeds glacier.jsonl --budget 30`;
const GENERATOR = `${PROBE} --seeds few.jsonl --generator module:generator.mjs --budget 30 --confirm-budget 24`;
const CHECK = `check cited.jsonl ${TARGET}`;
const STRESS = "stress planner.yaml --target planted --embedder lexical --budget 60 --fresh-samples 10";
const ROLLOUT = "rollout lander --target planted --embedder lexical --episodes 3 --max-steps 6 --perturbations noise";

function release(command: string) {
  const options = { cwd: project, encoding: "utf8", maxBuffer: 2 ** 26 } as const;
  return spawnSync(process.execPath, [join(dist, "cli/main.js"), ...command.split(" ")], options);
}

const made: string[] = [];

function make(name: string, command: string): void {
  const { stdout, stderr } = release(`${command} --concurrency 1 --out ${name} --json`);
  assert(stdout, stderr);
  made.push(name);
}

const reportOf = (name: string) => JSON.parse(release(`report ${name} --json`).stdout);
const rowsOf = (name: string) => jsonLines(release(`export ${name}`).stdout);

/** Makes a finished run again, with a cap that falls in the middle of a phase. */
function makeStopped(name: string, command: string, finished: string, phase?: string): void {
  const database = new Database(join(project, finished, "run.sqlite"));
  const calls = database.prepare("SELECT id, key FROM calls WHERE role = 'target'").raw().all() as [number, string][];
  database.close();
  const ids = rowsOf(finished).flatMap((row) => (row.phase === phase ? row.id : []));
  const within = calls.filter(([, key]) => !phase || ids.includes(JSON.parse(key).replace(/^target\W/, "")));
  assert(within.length > 1, `${finished} has too few calls to stop in ${phase}.`);
  const [cap] = within[Math.floor(within.length / 2) - 1]!;
  make(name, `${command} --max-calls ${cap}`);
  assert.equal(reportOf(name).stopped, "max-calls");
  if (phase) assert.equal(rowsOf(name).at(-1).phase, phase);
}

function overturnConfirmationCase(name: string): void {
  const { id } = rowsOf(name).find(({ arm, outcome }) => arm === "fresh" && outcome === "failed");
  for (const reviewer of ["first", "second"]) {
    submitReview(join(project, name), { protocol: "E2", item: id, reviewer, answers: { reply: "correct" } });
  }
}

async function store(name: string): Promise<void> {
  const formats = ["csv", "promptfoo", "inspect", "grpo"].flatMap((format) => {
    const { status, stdout } = release(`export ${name} --format ${format}`);
    return status === 0 ? [[format, stdout.split("\n").length - 1]] : [];
  });
  // The command prints a line for each case of a grade run, and only the function gives its summary.
  const report = name === "grade" ? await summarise(join(project, name)) : reportOf(name);
  const printed = JSON.stringify({
    report: { ...report, run: name },
    rows: rowsOf(name),
    lines: Object.fromEntries(formats),
  });
  const file = join(project, name, "run.sqlite");
  relocate(file, project, NEUTRAL_FOLDER);
  const contents = { sqlite: readFileSync(file), json: printed.replaceAll(project, NEUTRAL_FOLDER) };
  for (const [ending, content] of Object.entries(contents)) {
    assert(!content.includes(project) && !content.includes(dist), `${name}.${ending} holds a path of this machine.`);
    writeFileSync(join(stored, `${name}.${ending}.gz`), gzipSync(content, { level: 9 }));
  }
  const modes = (report.modes ?? []).map(
    (mode) => `${mode.status ?? mode.verdict}: ${mode.rule?.trait ?? `(${mode.rule?.kind}) ${mode.title}`}`,
  );
  console.log([`${name}: ${report.stopped}, ${report.cost.calls} calls`, ...modes].join("\n  "));
}

try {
  layOutProject(project);
  make("tasks", TASKS);
  make("tasks-planted", "probe --target planted --embedder lexical --families multiply --budget 30");
  make("rows", ROWS);
  for (const name of Object.keys(TRAITS)) {
    const budget = name === "wording" ? 150 : 90;
    make(`rows-${name}`, `${PROBE} --seeds ${filesOf(name).join(" ")} --strategy static --budget ${budget}`);
  }
  make("rows-neighbourhood", `${PROBE} --seeds sea.jsonl --strategy paper --budget 60 --min-cluster-size 10 --seed 1`);
  make("generator", GENERATOR);
  make("reviewed", ROWS);
  overturnConfirmationCase("reviewed");
  make("check", CHECK);
  make("grade", "grade replies.jsonl");
  make("stress", STRESS);
  make("rollout", ROLLOUT);
  make("tasks-gate", "check tasks --target module:mended.mjs --cases-per-mode 12");
  make("generator-gate", `check generator ${TARGET} --cases-per-mode 12`);
  make("stress-gate", "check stress --target planted");

  for (const phase of ["search", "confirm", "shrink"]) makeStopped(`tasks-in-${phase}`, TASKS, "tasks", phase);
  for (const phase of ["search", "confirm"]) makeStopped(`rows-in-${phase}`, ROWS, "rows", phase);
  makeStopped("generator-in-confirm", GENERATOR, "generator", "confirm");
  makeStopped("check-unfinished", CHECK, "check");
  makeStopped("stress-unfinished", STRESS, "stress");
  makeStopped("rollout-unfinished", ROLLOUT, "rollout");

  rmSync(stored, { recursive: true, force: true });
  mkdirSync(stored);
  for (const name of made) await store(name);
} finally {
  rmSync(project, { recursive: true, force: true });
}
