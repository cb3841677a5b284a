import { expect, test } from "vitest";
import reference from "../../../test/local-models/reference.json" with { type: "json" };
import { openOrSkip, REAL_CHAT_MODEL, REAL_EMBEDDER } from "../../../test/real-model.ts";
import { openLocalModel } from "./chat-model.ts";
import { openLocalEmbedder } from "./embedder.ts";

const { chats, maxTokens, embeddings } = reference;

test.for(Object.entries(reference.replies))(
  "%s replies as it does in transformers",
  async ([name, expected], context) => {
    const model = await openOrSkip(context, () => openLocalModel(name));
    expect(await Promise.all(chats.map((messages) => model.generate({ messages, maxTokens })))).toEqual(expected);
  },
);

test("a seeded reply does not depend on earlier calls", async (context) => {
  const model = await openOrSkip(context, () => openLocalModel(REAL_CHAT_MODEL));
  const ask = (messages) => model.generate({ messages, maxTokens, temperature: 1.5, seed: 1 });
  const first = await ask(chats[0]);
  await ask(chats[1]);
  expect(await ask(chats[0])).toEqual(first);
});

test("sentence vectors match those of transformers, alone or in a batch", async (context) => {
  const embedder = await openOrSkip(context, () => openLocalEmbedder(REAL_EMBEDDER));
  const { vectors } = await embedder.embed(embeddings.map(({ text }) => text));
  for (const [index, { vector }] of embeddings.entries()) {
    expect(Math.max(...vector.map((value, at) => Math.abs(value - vectors[index][at])))).toBeLessThan(1e-4);
  }
  expect((await embedder.embed([embeddings[1].text])).vectors).toEqual([vectors[1]]);
});
