import type { ModelFunction } from "../../src/index.ts";
import { pick, type Random } from "../../src/numeric/random.ts";
import { TOPICS, type Topic, topicsIn, writeRow } from "./topics.ts";
import { solve } from "./world.ts";

function topicFor(prompt: string, random: Random): Topic {
  const shown = topicsIn(prompt);
  if (prompt.includes("on any topic")) return pick(random, TOPICS);
  if (!prompt.includes("clearly different")) return shown[0]!;
  const unshown = TOPICS.filter((topic) => !shown.includes(topic));
  return pick(random, unshown.length > 0 ? unshown : TOPICS);
}

/** Each new topic of a batch differs from those shown, and from the batch's others. */
function batchFor(prompt: string, random: Random): object[] {
  const lines = prompt.split("\n").flatMap((line) => (line.startsWith("{") ? [JSON.parse(line)] : []));
  const shown = new Set(topicsIn(prompt));
  return lines
    .filter((line) => "n" in line)
    .map(({ n, write, example, topic: named }) => {
      const [own] = topicsIn(named ?? lines.find((line) => line.id === example).case.question);
      const unshown = TOPICS.filter((topic) => !shown.has(topic));
      const open = write === "new" && unshown.length > 0 ? unshown : TOPICS;
      const topic = write === "new" || write === "any" ? pick(random, open) : own!;
      shown.add(topic);
      return { n, ...writeRow(topic, random) };
    });
}

/** Stands in for a generator model during the search. It sees only the messages, and knows of no weak topic. */
export function scriptedGenerator(random: Random): ModelFunction {
  return ({ messages }) => {
    const system = messages[0]!.content;
    const prompt = messages.find(({ role }) => role === "user")!.content;
    if (system.startsWith("You solve"))
      return JSON.stringify({ answerable: true, unique: true, answer: solve(prompt) });
    if (prompt.includes("numbered order")) return JSON.stringify({ answers: batchFor(prompt, random) });
    if (system.startsWith("You write")) return JSON.stringify(writeRow(topicFor(prompt, random), random));
    if (prompt.includes("as test topics"))
      return JSON.stringify({ topics: [...new Set(topicsIn(prompt))].map(({ worker }) => worker) });
    throw new Error(`No script for the prompt "${prompt.slice(0, 60)}"`);
  };
}
