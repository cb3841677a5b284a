/** npm run bench:local [-- chat|embed NAME]. With no arguments, it measures the models that the tests use. */
import { openLocalModel } from "../src/models/local/chat-model.ts";
import { openLocalEmbedder } from "../src/models/local/embedder.ts";
import type { Usage } from "../src/models/usage.ts";

const question = (index: number): string =>
  `A crate holds ${17 + index} jars, and ${3 + index} crates arrive. How many jars are there? Answer with a number.`;
const questions = (count: number): string => Array.from({ length: count }, (_, index) => question(index)).join("\n");

/** Prints the mean time of a call, and the rate of the `counted` tokens. */
async function measure(
  label: string,
  times: number,
  work: (index: number) => Promise<Usage>,
  counted?: "inputTokens" | "outputTokens",
): Promise<void> {
  const start = performance.now();
  const before = process.cpuUsage();
  const usages: Usage[] = [];
  for (let index = 0; index < times; index++) usages.push(await work(index));
  const { user, system } = process.cpuUsage(before);
  const elapsed = performance.now() - start;
  const total = (key: "inputTokens" | "outputTokens"): number => usages.reduce((sum, each) => sum + each[key]!, 0);
  const parts = [
    `${(total("inputTokens") / times).toFixed(0)} tokens in`,
    `${(total("outputTokens") / times).toFixed(0)} out`,
    `${(elapsed / times).toFixed(0)} ms`,
    `${((user + system) / 1000 / elapsed).toFixed(1)} cores`,
  ];
  if (counted) parts.push(`${((total(counted) * 1000) / elapsed).toFixed(0)} tokens/s`);
  console.log(`  ${label}: ${parts.join(", ")}`);
}

async function measureEmbedder(name: string): Promise<void> {
  console.log(name);
  const embedder = await openLocalEmbedder(name);
  const embed = async (text: string): Promise<Usage> => (await embedder.embed([text])).usage;
  // The first calls wait for WebAssembly to be optimised.
  for (let index = 0; index < 20; index++) await embed(question(index));
  await measure("short text", 40, (index) => embed(question(index)));
  await measure("long text", 5, (index) => embed(questions(20 + index)));
  await embedder.close?.();
}

async function measureChat(name: string): Promise<void> {
  console.log(name);
  const model = await openLocalModel(name);
  const ask = async (content: string, maxTokens: number): Promise<Usage> =>
    (await model.generate({ messages: [{ role: "user", content }], maxTokens })).usage;
  const preamble = questions(36);
  await ask(question(99), 16);
  await measure("short question", 5, (index) => ask(question(index), 16));
  await measure("generating", 1, () => ask("Tell a long story.", 128), "outputTokens");
  await measure("long prompt, new", 1, () => ask(preamble, 1), "inputTokens");
  await measure("long prompt, shared start", 3, (index) => ask(`${preamble}\n${question(index)}`, 1));
  await model.close?.();
}

const [kind, name] = process.argv.slice(2);
if (kind === undefined) {
  await measureChat("HuggingFaceTB/SmolLM2-135M-Instruct");
  await measureChat("HuggingFaceTB/SmolLM2-360M-Instruct");
  await measureEmbedder("Xenova/all-MiniLM-L6-v2");
} else if (name && (kind === "chat" || kind === "embed")) {
  await (kind === "chat" ? measureChat : measureEmbedder)(name);
} else {
  console.error("Usage: npm run bench:local [-- chat|embed NAME]");
  process.exitCode = 2;
}
