import { expect, test } from "vitest";
import { openOrSkip, REAL_EMBEDDER } from "../../../test/real-model.ts";
import { openLocalEmbedder } from "./embedder.ts";

const cosine = (one, other) => one.reduce((sum, value, index) => sum + value * other[index], 0);

test("a sentence is nearer to its paraphrase than to one that shares its words", async (context) => {
  const embedder = await openOrSkip(context, () => openLocalEmbedder(REAL_EMBEDDER));
  const { vectors } = await embedder.embed([
    "How much does the car cost?",
    "What is the price of this automobile?",
    "How much does the baby sleep?",
  ]);
  const [sentence, paraphrase, lookalike] = vectors;
  expect(cosine(sentence, sentence)).toBeCloseTo(1, 5);
  expect(cosine(sentence, paraphrase)).toBeGreaterThan(cosine(sentence, lookalike) + 0.2);
});

test("a long text is cut to its first 256 tokens", async (context) => {
  const embedder = await openOrSkip(context, () => openLocalEmbedder(REAL_EMBEDDER));
  const long = "The ship left the harbour at dawn. ".repeat(2000);
  const { vectors, usage } = await embedder.embed([long, `${long} Bake the cake.`, `Bake the cake. ${long}`]);
  expect(usage.inputTokens).toBe(3 * 256);
  expect(vectors[1]).toEqual(vectors[0]);
  expect(vectors[2]).not.toEqual(vectors[0]);
});

test("a text gets the same vector alone, in a batch and in overlapping calls", async (context) => {
  const embedder = await openOrSkip(context, () => openLocalEmbedder(REAL_EMBEDDER));
  const texts = ["What is 2 + 2?", "", "Name the longest river in South America.", "What is 2 + 2?"];
  const alone = await Promise.all(texts.map(async (text) => (await embedder.embed([text])).vectors[0]));
  expect((await embedder.embed(texts)).vectors).toEqual(alone);
  expect(alone[2]).not.toEqual(alone[0]);
});
