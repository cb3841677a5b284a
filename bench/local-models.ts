/** npm run build && npx tsx bench/local-models.ts chat|embed NAME */
import { openLocalModel } from "../src/models/local/chat-model.ts";
import { openLocalEmbedder } from "../src/models/local/embedder.ts";

const [kind, name = ""] = process.argv.slice(2);
const question = (index: number): string =>
  `A crate holds ${17 + index} jars, and ${3 + index} crates arrive. How many jars are there? Answer with a number.`;

async function measure(label: string, times: number, work: (index: number) => Promise<unknown>): Promise<void> {
  const start = performance.now();
  const before = process.cpuUsage();
  let last: unknown;
  for (let index = 0; index < times; index++) last = await work(index);
  const { user, system } = process.cpuUsage(before);
  const each = (milliseconds: number): string => (milliseconds / times).toFixed(0);
  console.log(`${label}: ${each(performance.now() - start)} ms, ${each((user + system) / 1000)} ms of CPU`, last);
}

if (kind === "embed") {
  const embedder = await openLocalEmbedder(name);
  await measure("a text", 40, async (index) => (await embedder.embed([question(index)])).usage);
  await embedder.close?.();
} else {
  const model = await openLocalModel(name);
  const ask = async (content: string, maxTokens: number): Promise<unknown> =>
    (await model.generate({ messages: [{ role: "user", content }], maxTokens })).usage;
  const preamble = Array.from({ length: 36 }, (_, index) => question(index)).join("\n");
  await ask(question(99), 4);
  await measure("short prompt, one token", 5, (index) => ask(question(index), 1));
  await measure("short prompt, 16 tokens", 5, (index) => ask(question(index), 16));
  await measure("long prompt, new", 1, () => ask(preamble, 1));
  await measure("long prompt, shared start", 3, (index) => ask(`${preamble}\n${question(index)}`, 1));
  await model.close?.();
}
