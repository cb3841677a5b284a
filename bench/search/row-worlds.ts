import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pick, randomStream, shuffled } from "../../src/numeric/random.ts";
import { scriptedGenerator } from "./scripted-generator.ts";
import { TOPICS, topicsIn, writeRow } from "./topics.ts";
import { between, QUIET, STRONG, type World } from "./world.ts";

const WEAK_TOPICS = 12;
const ROWS_PER_TOPIC = 30;
const SMALL_DATASET = 400;
export const CHANNELS = ["email", "chat", "phone", "forum", "kiosk"];
export const ADVERBS = ["exactly", "briefly", "promptly", "carefully", "plainly"];

export function identityOf(text: string): string {
  return `${topicsIn(text)[0]!.worker} ${text.match(/\b\d{3}\b/g)}`;
}

export function saved(folder: string, name: string, text: string): string {
  const path = join(folder, name);
  writeFileSync(path, text);
  return path;
}

export function savedRows(rows: object[], folder: string): string {
  return saved(folder, "rows.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
}

/** A dataset of many topics, some of them weak. */
export function topicWorld(generator: "dataset" | "model", seed: number): World {
  const random = randomStream("search benchmark", "topics", seed);
  const weak = shuffled(random, TOPICS).slice(0, WEAK_TOPICS);
  const rows = TOPICS.flatMap((topic) => Array.from({ length: ROWS_PER_TOPIC }, () => writeRow(topic, random)));
  return {
    rates: weak.map(() => between(random, STRONG)),
    backgroundOf: () => QUIET,
    identityOf,
    modesOf: (text) => [weak.indexOf(topicsIn(text)[0]!)].filter((mode) => mode >= 0),
    source: (folder) => ({
      seeds: savedRows(rows, folder),
      ...(generator === "model" && { generator: scriptedGenerator(randomStream("scripted generator", seed)) }),
    }),
  };
}

/** Rows that vary in topic, in one word and in a column. One value of `trait`, on a fifth of the rows, is weak. */
export function fifthWorld(trait: "topic" | "keyword" | "column", seed: number): World {
  const random = randomStream("search benchmark", "fifth", seed);
  const [weakTopic, ...otherTopics] = shuffled(random, TOPICS).slice(0, 13);
  const fifths = <Value>(first: Value, others: Value[]): Value[] =>
    shuffled(
      random,
      Array.from({ length: SMALL_DATASET }, (_, index) => (index % 5 === 0 ? first : pick(random, others))),
    );
  const [weakAdverb, ...otherAdverbs] = shuffled(random, ADVERBS);
  const [weakChannel, ...otherChannels] = shuffled(random, CHANNELS);
  const adverbs = fifths(weakAdverb!, otherAdverbs);
  const channels = fifths(weakChannel!, otherChannels);
  const rows = fifths(weakTopic!, otherTopics).map((topic, index) => {
    const { question, answer } = writeRow(topic, random);
    return { question: `${question} Say it ${adverbs[index]}.`, answer, channel: channels[index] };
  });
  const sign = { topic: `${weakTopic!.worker} `, keyword: `Say it ${weakAdverb}`, column: `Sent by ${weakChannel}` }[
    trait
  ];
  return {
    rates: [between(random, STRONG)],
    backgroundOf: () => QUIET,
    identityOf,
    modesOf: (text) => (text.includes(sign) ? [0] : []),
    source: (folder) => ({
      seeds: savedRows(rows, folder),
      ...(trait === "column" && { prompt: saved(folder, "prompt.txt", "Sent by {{channel}}.\n\n{{question}}") }),
    }),
  };
}
