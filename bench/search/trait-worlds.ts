import { pick, type Random, randomStream, shuffled } from "../../src/numeric/random.ts";
import { ADVERBS, CHANNELS, identityOf, saved, savedRows } from "./row-worlds.ts";
import { TOPICS, type Topic, writeRow } from "./topics.ts";
import { between, NOISY, STRONG, type World } from "./world.ts";

const MILD_ROWS = { rows: 3000, topics: 6, rate: 0.45, background: 0.27 };
const HARMLESS = { rows: 1200, topics: 12 };
const PASSAGES = { count: 150, rowsEach: 6, words: 12, hardShare: 0.3, topics: 12 };
const REGIONS = ["north", "south", "east", "west"];
const PLANS = ["free", "basic", "premium"];
const ITEMS = TOPICS.flatMap(({ items }) => items);

/** Every trait is drawn apart from the others, so none but a planted one predicts failure. */
function variedRow(topics: readonly Topic[], random: Random): object {
  const { question, answer } = writeRow(pick(random, topics), random);
  return {
    question: `${question} Say it ${pick(random, ADVERBS)}.`,
    answer,
    channel: pick(random, CHANNELS),
    region: pick(random, REGIONS),
    plan: pick(random, PLANS),
  };
}

/** `signs` holds, for each planted mode, the words that show it in a prompt. */
function signedWorld(rows: object[], signs: string[]): Pick<World, "identityOf" | "modesOf" | "source"> {
  return {
    identityOf,
    modesOf: (text) => signs.flatMap((sign, mode) => (text.includes(sign) ? [mode] : [])),
    source: (folder) => ({
      seeds: savedRows(rows, folder),
      prompt: saved(folder, "prompt.txt", "Sent by {{channel}}.\n\n{{question}}"),
    }),
  };
}

/** A column's value, a topic and a word each fail somewhat more often than the rest, and they overlap. */
export function mildRowsWorld(seed: number): World {
  const random = randomStream("search benchmark", "mild rows", seed);
  const topics = shuffled(random, TOPICS).slice(0, MILD_ROWS.topics);
  const rows = Array.from({ length: MILD_ROWS.rows }, () => variedRow(topics, random));
  const signs = [`Sent by ${pick(random, CHANNELS)}`, `${topics[0]!.worker} `, `Say it ${pick(random, ADVERBS)}`];
  return {
    ...signedWorld(rows, signs),
    rates: signs.map(() => MILD_ROWS.rate),
    backgroundOf: () => MILD_ROWS.background,
  };
}

/** One value of a column is weak. Every topic, word and other column shares in its failures, and causes none. */
export function harmlessWorld(seed: number): World {
  const random = randomStream("search benchmark", "harmless", seed);
  const topics = shuffled(random, TOPICS).slice(0, HARMLESS.topics);
  const rows = Array.from({ length: HARMLESS.rows }, () => variedRow(topics, random));
  return {
    ...signedWorld(rows, [`Sent by ${pick(random, CHANNELS)}`]),
    rates: [between(random, STRONG)],
    backgroundOf: () => NOISY,
  };
}

/** Rows share passages, and all the rows of a hard passage fail. Which passages are hard has nothing to do with their words. */
export function passageWorld(hasWeakWord: boolean, seed: number): World {
  const random = randomStream("search benchmark", "passages", seed);
  const topics = shuffled(random, TOPICS).slice(0, PASSAGES.topics);
  const passages = Array.from(
    { length: PASSAGES.count },
    () => `The store holds ${shuffled(random, ITEMS).slice(0, PASSAGES.words).join(", ")}.`,
  );
  const hard = passages.filter(() => random() < PASSAGES.hardShare);
  const rows = passages.flatMap((passage) =>
    Array.from({ length: PASSAGES.rowsEach }, () => ({ passage, ...variedRow(topics, random) })),
  );
  const signs = hasWeakWord ? [`Say it ${pick(random, ADVERBS)}`] : [];
  return {
    ...signedWorld(rows, signs),
    source: (folder) => ({ seeds: savedRows(rows, folder), columns: { context: "passage" } }),
    rates: signs.map(() => between(random, STRONG)),
    backgroundOf: (text) => Number(hard.some((passage) => text.includes(passage))),
  };
}
