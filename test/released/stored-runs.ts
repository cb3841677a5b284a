import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { jsonLines } from "../cli.ts";
import { scratchFolder } from "../scratch.ts";
import { layOutProject } from "./datasets.ts";
import { NEUTRAL_FOLDER, relocate } from "./relocate.ts";

const STORED = new URL("runs/", import.meta.url);
const unpacked = (file: string) => gunzipSync(readFileSync(new URL(file, STORED)));

export const RUNS = readdirSync(STORED).flatMap((file) => /^(.*)\.sqlite\.gz$/.exec(file)?.[1] ?? []);

/** What the release gave for a run: its `report`, the `rows` of its export, and the `lines` of each other format. */
export function printed(name: string, project = NEUTRAL_FOLDER) {
  const released = JSON.parse(unpacked(`${name}.json.gz`).toString().replaceAll(NEUTRAL_FOLDER, project));
  // The release took a user's column named `evidence` for a model's tool calls. That wrong count need not be kept.
  delete released.report.byTool?.undefined;
  return released;
}

/** A scratch copy of a stored run, in a folder that holds all the files it names. */
export function restore(name: string) {
  const project = scratchFolder();
  layOutProject(project);
  const run = join(project, name);
  const file = join(run, "run.sqlite");
  mkdirSync(run);
  writeFileSync(file, unpacked(`${name}.sqlite.gz`));
  relocate(file, NEUTRAL_FOLDER, project);
  const log = join(project, "asked.jsonl");
  writeFileSync(log, "");
  const { report, rows, lines } = printed(name, project);
  return {
    project,
    run,
    file,
    released: { report: { ...report, run }, rows, lines },
    /** The prompts that target.mjs has been sent since. */
    asked: (): string[] => jsonLines(readFileSync(log, "utf8")),
  };
}
