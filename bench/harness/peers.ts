/** promptfoo and Inspect, installed outside the project. Each grades by exact match, and keeps its usual log. */
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Harness } from "./harness.ts";
import { CONCURRENCY, jsonLines, MODEL } from "./sums.ts";

const PROMPTFOO_FAILED_TESTS = 100;

const INSPECT_TASK = `from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import match

@task
def sums():
    return Task(dataset=json_dataset("cases.jsonl"), scorer=match("exact"))
`;

function promptfoo(program: string): Harness {
  const node = process.env.PROMPTFOO_NODE ?? process.execPath;
  return {
    name: "promptfoo",
    async run(rig, cases) {
      const folder = rig.newFolder();
      const env = {
        PATH: dirname(node) + delimiter + process.env.PATH,
        PROMPTFOO_DISABLE_TELEMETRY: "1",
        PROMPTFOO_DISABLE_UPDATE: "1",
        PROMPTFOO_DISABLE_SHARING: "1",
        PROMPTFOO_CONFIG_DIR: join(folder, "config"),
      };
      const tests = cases.map(({ question, answer }) => ({
        vars: { question },
        assert: [{ type: "equals", value: answer }],
      }));
      writeFileSync(join(folder, "cases.jsonl"), jsonLines(tests));
      const config = { prompts: ["{{question}}"], providers: [`openai:chat:${MODEL}`], tests: "file://cases.jsonl" };
      writeFileSync(join(folder, "pf.yaml"), JSON.stringify(config));
      const flags = `eval -c pf.yaml -j ${CONCURRENCY} --no-cache --no-table --no-progress-bar`.split(" ");
      const measured = await rig.measure([program, ...flags], { folder, env, allowedExit: PROMPTFOO_FAILED_TESTS });
      const count = (word: string): number =>
        Number(new RegExp(`([\\d,]+) ${word}`).exec(measured.stdout)?.[1]?.replaceAll(",", ""));
      return { ...measured, passed: count("passed"), failed: count("failed") };
    },
  };
}

function inspect(program: string): Harness {
  return {
    name: "Inspect",
    async run(rig, cases) {
      const folder = rig.newFolder();
      const samples = cases.map(({ question, answer }) => ({ input: question, target: answer }));
      writeFileSync(join(folder, "cases.jsonl"), jsonLines(samples));
      writeFileSync(join(folder, "task.py"), INSPECT_TASK);
      const flags = `eval task.py --model openai/${MODEL} -M responses_api=false --display none --max-connections ${CONCURRENCY}`;
      const measured = await rig.measure([program, ...flags.split(" ")], { folder });
      const log = join(folder, "logs", readdirSync(join(folder, "logs")).find((name) => name.endsWith(".eval"))!);
      const header = execFileSync(program, ["log", "dump", "--header-only", log], { maxBuffer: 2 ** 28 });
      const [{ scored_samples: scored, metrics }] = JSON.parse(header.toString()).results.scores;
      const passed = Math.round(metrics.accuracy.value * scored);
      return { ...measured, passed, failed: scored - passed };
    },
  };
}

export function installedPeers(): Harness[] {
  return Object.entries({ PROMPTFOO: promptfoo, INSPECT: inspect }).flatMap(([variable, open]) => {
    const program = process.env[variable];
    if (!program) console.error(`NOT MEASURED: ${open.name}. Set ${variable} to the path of its program.`);
    return program ? open(program) : [];
  });
}
