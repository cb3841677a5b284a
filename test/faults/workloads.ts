import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { hash32 } from "../../src/numeric/random.ts";
import { type Received, scriptedServer } from "../provider-server.ts";
import { adder } from "../runs.ts";

const TASKS = `export default [{
  name: "add",
  params: { digits: { min: 2, max: 7 } },
  render({ digits }, random) {
    const [a, b] = [random(), random()].map((share) => Math.floor((1 + 9 * share) * 10 ** (digits - 1)));
    return { question: "What is " + a + " + " + b + "?", answer: String(a + b) };
  },
}];`;

const lines = (count: number, row: (n: number) => object) =>
  Array.from({ length: count }, (_, n) => JSON.stringify({ id: `q${n}`, ...row(n) })).join("\n");

const FILES = {
  "tasks.mjs": TASKS,
  "thermostat.mjs": readFileSync(new URL("../../examples/thermostat.mjs", import.meta.url)),
  "sums.jsonl": lines(120, (n) => ({ question: `What is ${n * 300} + 4?`, reference: [`${n * 300 + 4}`] })),
  "replies.jsonl": lines(120, (n) => ({
    kind: "text",
    question: `Why is sky ${n} blue?`,
    reference: ["Air scatters short wavelengths of light more than long ones."],
    response: "It comes down to how tiny molecules treat the colours in sunshine.",
  })),
};

/** Each command's arguments. A word such as `@adder` names a model of the loopback provider. */
const WORKLOADS = {
  check: "check sums.jsonl --target @adder",
  grade: "grade replies.jsonl --judge @judge",
  probe: "probe --tasks tasks.mjs --target @adder --embedder lexical --budget 100",
  "probe with a generator":
    "probe --seeds sums.jsonl --target @adder --generator @generator --embedder lexical --budget 50",
  stress:
    "stress highway --target @driver --embedder lexical --strategy random --scenarios 2 --budget 40 --fresh-samples 4",
  rollout: "rollout thermostat.mjs --target @thermostat --episodes 6 --max-steps 10 --samples 3",
};
export type Workload = keyof typeof WORKLOADS;

export const isWriting = ({ messages }: Received) => messages[0]!.content.includes("You write");
const isSolving = ({ messages }: Received) => messages[0]!.content.includes("You solve");

/** Synthetic models. Only the generator's new cases depend on anything but the prompt. */
function syntheticModels() {
  let written = 0;
  const sum = (least: number) => {
    const term = least + (hash32(`term ${++written}`) % 10_000);
    return { question: `What is ${term} + ${written}?`, answer: `${term + written}` };
  };
  return (request: Received) => {
    const prompt = request.messages.at(-1)!.content;
    if (request.model === "adder") return adder((term) => term >= 10_000)(request);
    if (request.model === "judge") return JSON.stringify({ verdict: hash32(prompt) % 3 ? "correct" : "incorrect" });
    if (request.model === "driver") return `Action: ${hash32(prompt) % 3 ? "SLOWER" : "IDLE"}`;
    if (request.model === "thermostat") return `Action: ${hash32(prompt) % 3 ? "off" : "heat"}`;
    if (isSolving(request)) return JSON.stringify({ answer: adder()(request).replace("Answer: ", "") });
    if (prompt.includes("Write a pair")) return JSON.stringify({ with: sum(10_000), without: sum(0) });
    if (prompt.includes("grouped together")) return '{"title": "Large sums", "description": "Fails on five digits."}';
    return isWriting(request) ? JSON.stringify(sum(written % 3 ? 10_000 : 0)) : "It adds large numbers wrongly.";
  };
}

type Script = Parameters<typeof scriptedServer>[0];
export type Interference = (request: Received) => Awaited<ReturnType<Script>> | undefined;

/** A folder of inputs and a provider, for a test that runs beside others. `interfere` may answer in a model's place. */
export async function setUp({ onTestFinished }: TestContext, workload: Workload, interfere?: Interference) {
  const cwd = mkdtempSync(join(tmpdir(), "weakspot-"));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);
  const answer = syntheticModels();
  const server = await scriptedServer((request) => interfere?.(request) ?? answer(request));
  onTestFinished(server.close);
  const out = join(cwd, "run");
  const words = WORKLOADS[workload].split(" ").map((word) => (word[0] === "@" ? server.spec(word.slice(1)) : word));
  return { cwd, out, server, args: [...words, "--out", out] };
}

/** What a summary found, without what two equal runs may differ in. */
export function findings(summary: object) {
  const incidental = ["run", "target", "judge", "cost", "costByRole", "createdAt", "warnings", "otherFailures"];
  return JSON.parse(JSON.stringify(summary, (key, value) => (incidental.includes(key) ? undefined : value)));
}
