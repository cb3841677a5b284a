import { hash32 } from "../numeric/random.ts";
import type { Embedder, Embeddings } from "./model.ts";

const DIMENSIONS = 384;
const GRAM_LENGTH = 3;
/** Scripts written without spaces count each character as a word. Symbols are words too: they tell 2+2 from 2*2. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}])+|\p{N}+|\S/gu;

/** Compares texts by the words and spellings they share. Needs no download, and knows nothing of meaning. */
export function lexicalEmbedder(): Embedder {
  return {
    spec: "lexical",
    builtIn: true,
    price: () => 0,
    async embed(texts: string[], signal?: AbortSignal): Promise<Embeddings> {
      signal?.throwIfAborted();
      return { vectors: texts.map(vectorOf), usage: { inputTokens: 0, outputTokens: 0, usd: 0 } };
    },
  };
}

function vectorOf(text: string): Float32Array {
  const vector = new Float32Array(DIMENSIONS);
  for (const [feature, weight] of featuresOf(text)) {
    const hash = hash32(feature);
    // The sign makes collisions cancel on average, and the root keeps a repeated word from drowning the rest.
    vector[(hash >>> 1) % DIMENSIONS]! += (hash & 1 ? 1 : -1) * Math.sqrt(weight);
  }
  const length = Math.hypot(...vector);
  return length === 0 ? vector.fill(DIMENSIONS ** -0.5) : vector.map((value) => value / length);
}

function featuresOf(text: string): Map<string, number> {
  const weights = new Map<string, number>();
  const add = (feature: string, weight: number): void => {
    weights.set(feature, (weights.get(feature) ?? 0) + weight);
  };
  const words = text.normalize("NFKC").toLowerCase().match(WORD) ?? [];
  for (const [position, word] of words.entries()) {
    add(`word ${word}`, 1);
    if (position > 0) add(`pair ${words[position - 1]} ${word}`, 0.5);
    const padded = ` ${word} `;
    for (let start = 0; start + GRAM_LENGTH <= padded.length; start++) {
      add(padded.slice(start, start + GRAM_LENGTH), 0.25);
    }
  }
  return weights;
}
