import type { Condition } from "../core/rule.ts";
import { integer, type Random } from "../numeric/random.ts";
import { type Feature, listed, quoted } from "./feature.ts";
import { BARE_NEGATIONS, contentTest } from "./function-words.ts";
import type { TextField } from "./text.ts";
import { topicWords } from "./words.ts";

/** Topics are found at three sizes. A size is skipped when its topics would be too small to test. */
const TOPIC_COUNTS = [8, 24, 72];
const FEWEST_ROWS = 15;
const ROWS_CLUSTERED = 6000;
const ROUNDS = 8;
const TERMS_KEPT = 24;
export const TERMS_NAMED = 3;
const TYPICAL_TEXTS = 12;
const LONGEST_EXAMPLE = 70;

/** A topic is a few weighted words, so a rule that holds one needs neither an embedder nor the other topics. */
interface Topic {
  terms: Record<string, number>;
  /** Of the texts that were clustered. */
  share: number;
}

interface Document {
  words: number[];
  /** Makes its vector of word weights a unit long. */
  scale: number;
}

function topicScore(words: readonly string[], terms: Topic["terms"]): number {
  let sum = 0;
  for (const word of words) if (Object.hasOwn(terms, word)) sum += terms[word]!;
  return sum === 0 ? 0 : sum / Math.sqrt(words.length);
}

/** The words by which a topic is named. */
export function leadingTerms(terms: Topic["terms"]): string[] {
  const ranked = Object.entries(terms).sort((a, b) => b[1] - a[1]);
  return ranked.flatMap(([word, weight]) => (weight >= ranked[0]![1] / 3 ? word : [])).slice(0, TERMS_NAMED);
}

/** Such as `questions on "card" and "fee" (such as "Why was I charged?")`. */
export function topicWording(noun: string, { terms = {}, example }: Omit<Condition, "feature">): string {
  const named = leadingTerms(terms);
  const topic = named.length > 0 ? `the topic of ${listed(quoted(named), "and")}` : "one topic";
  return `${noun} on ${topic}${example ? ` (such as "${example}")` : ""}`;
}

/** Of a topic's texts, the most typical first, one that is short enough to show whole, or else the start of the first. */
export function exampleAmong(texts: readonly string[]): string {
  const lines = texts.slice(0, TYPICAL_TEXTS).map((text) => text.replace(/\s+/g, " ").trim());
  const start = [...lines[0]!].slice(0, LONGEST_EXAMPLE).join("");
  return lines.find(({ length }) => length <= LONGEST_EXAMPLE) ?? `${start.replace(/ \S{0,20}$/, "")} …`;
}

export function topicFeature({ suffix, noun, one, read }: TextField, terms: Condition["terms"] = {}): Feature {
  return {
    id: `topic${suffix}`,
    name: `the topic of ${one}`,
    tier: "topic",
    type: "number",
    read: (testCase) => topicScore(topicWords(read(testCase) ?? ""), terms),
    wording: (condition) => topicWording(noun, condition),
  };
}

/** The numbers of topics to look for among so many texts. */
export function topicCounts(textCount: number): number[] {
  return TOPIC_COUNTS.filter((count) => textCount >= count * FEWEST_ROWS);
}

/** Spherical k-means on TF-IDF vectors. `texts` holds each text's `topicWords`. */
export function findTopics(texts: readonly (readonly string[])[], random: Random): Topic[] {
  const step = Math.ceil(texts.length / ROWS_CLUSTERED);
  const sample = texts.filter((_, index) => index % step === 0);
  const counts = new Map<string, number>();
  for (const words of sample) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const isContent = contentTest((word) => counts.has(word));
  const vocabulary = [...counts.keys()].filter(
    (word) =>
      isContent(word) &&
      !BARE_NEGATIONS.includes(word) &&
      counts.get(word)! >= 3 &&
      counts.get(word)! < sample.length / 2,
  );
  const places = new Map(vocabulary.map((word, place) => [word, place]));
  const rarity = vocabulary.map((word) => Math.log(sample.length / counts.get(word)!));
  const documents = sample
    .map((words) => words.flatMap((word) => places.get(word) ?? []))
    .filter((words) => words.length > 0)
    .map((words) => ({ words, scale: words.reduce((sum, word) => sum + rarity[word]! ** 2, 0) ** -0.5 }));

  return topicCounts(documents.length).flatMap((count) => {
    const { centres, sizes } = cluster(documents, rarity, count, random);
    return sizes.flatMap((size, topic) => {
      const weightOf = (place: number): number => centres[place * count + topic]! * rarity[place]!;
      const terms = [...vocabulary.keys()]
        .filter((place) => weightOf(place) >= 0.001)
        .sort((a, b) => weightOf(b) - weightOf(a))
        .slice(0, TERMS_KEPT)
        .map((place) => [vocabulary[place]!, Number(weightOf(place).toFixed(3))]);
      return size < FEWEST_ROWS / 2 ? [] : { terms: Object.fromEntries(terms), share: size / sample.length };
    });
  });
}

/** The vectors are sparse, which the k-means libraries cannot use. `centres` has a row of `count` for each word. */
function cluster(
  documents: readonly Document[],
  rarity: readonly number[],
  count: number,
  random: Random,
): { centres: Float32Array; sizes: number[] } {
  const centres = new Float32Array(rarity.length * count);
  const scores = new Float32Array(count);
  const nearestTo = ({ words }: Document): number => {
    scores.fill(0);
    for (const word of words) {
      for (let topic = 0; topic < count; topic++) scores[topic]! += centres[word * count + topic]! * rarity[word]!;
    }
    let best = integer(random, 0, count - 1);
    for (let topic = 0; topic < count; topic++) if (scores[topic]! > scores[best]!) best = topic;
    return best;
  };
  const add = ({ words, scale }: Document, topic: number): void => {
    for (const word of words) centres[word * count + topic]! += rarity[word]! * scale;
  };

  // Each centre starts at the one of a few documents that is least like the centres so far.
  for (let topic = 0; topic < count; topic++) {
    const drawn = Array.from({ length: 6 }, () => documents[integer(random, 0, documents.length - 1)]!);
    const likeness = drawn.map((each) => scores[nearestTo(each)]! * each.scale);
    add(drawn[likeness.indexOf(Math.min(...likeness))]!, topic);
  }
  const sizes: number[] = Array(count);
  for (let round = 0; round < ROUNDS; round++) {
    const homes = documents.map(nearestTo);
    centres.fill(0);
    sizes.fill(0);
    for (const [index, topic] of homes.entries()) {
      add(documents[index]!, topic);
      sizes[topic]!++;
    }
    const squares = new Float64Array(count);
    for (let at = 0; at < centres.length; at++) squares[at % count]! += centres[at]! ** 2;
    for (let at = 0; at < centres.length; at++) centres[at]! /= Math.sqrt(squares[at % count]!) || 1;
  }
  return { centres, sizes };
}
