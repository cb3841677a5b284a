import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { tinyCheckpoint } from "../../../test/local-models/tiny-checkpoint.ts";
import { scratchFolder } from "../../../test/scratch.ts";
import { ggufOf } from "../../../test/servers/gguf.ts";
import { openLocalModel } from "./chat-model.ts";

const messages = [{ role: "user", content: "hi" }];

function checkpointWith(file, change) {
  vi.stubEnv("WEAKSPOT_CACHE", scratchFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  const folder = tinyCheckpoint();
  const path = join(folder, file);
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), ...change }));
  return folder;
}
const plainCheckpoint = () => checkpointWith("config.json", {});

async function open(path, settings) {
  const model = await openLocalModel(path, { settings });
  onTestFinished(() => model.close());
  return model;
}

const byteName = (byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`;
const SENTENCE_PIECE = {
  pre_tokenizer: null,
  decoder: { type: "Sequence", decoders: [{ type: "ByteFallback" }, { type: "Fuse" }] },
  model: {
    type: "BPE",
    byte_fallback: true,
    vocab: Object.fromEntries(Array.from({ length: 256 }, (_, byte) => [byteName(byte), byte])),
    merges: [],
  },
};

test("a converted file answers alone, with the tokenizer and template inside it", async () => {
  const model = await open(await ggufOf(plainCheckpoint()));
  expect(await model.generate({ messages })).toMatchObject({ text: "ok", finish: "stop", usage: { inputTokens: 4 } });
});

test.each([
  ["byte-level", {}],
  ["SentencePiece", SENTENCE_PIECE],
])("replies sampled at random fit a schema, with a %s vocabulary", async (_, tokenizer) => {
  const model = await open(checkpointWith("tokenizer.json", tokenizer));
  const shape = z.strictObject({ a: z.enum(["x", "y"]).nullable(), b: z.array(z.boolean()).max(2) });
  for (const seed of [1, 2, 3]) {
    const reply = await model.generate({ messages, schema: z.toJSONSchema(shape), temperature: 100, seed });
    expect(reply.finish).toBe("stop");
    expect(reply.text).toMatch(/\}$/);
    expect(shape.safeParse(JSON.parse(reply.text)).error).toBeUndefined();
  }
});

test("follows references and lists of types, and names the keywords that it does not enforce", async () => {
  const model = await open(plainCheckpoint());
  const definitions = { one: { const: 1, minimum: 0 } };
  const schema = { type: ["object"], properties: { pattern: { $ref: "#/definitions/one" } }, definitions };
  const { text, warnings } = await model.generate({ messages, schema });
  expect(JSON.parse(text)).toEqual({ pattern: 1 });
  expect(warnings).toEqual([expect.stringContaining('"minimum"')]);
});

test("a vocabulary that llama.cpp cannot spell still answers, and claims no schemas", async () => {
  const model = await open(checkpointWith("tokenizer.json", { decoder: null }));
  expect(model.followsSchema).toBe(false);
  expect((await model.generate({ messages, schema: { type: "null" } })).text).toMatch(/^o ?k$/);
});

test("a template without tools refuses them", async () => {
  const model = await open(plainCheckpoint());
  expect(model.callsTools).toBe(false);
  await expect(model.generate({ messages, tools: [{ name: "add" }] })).rejects.toThrow("cannot take tools");
});

test("reasoning: none reaches a template's switch, and is reported where there is none", async () => {
  const chat_template = "{% if enable_thinking is false %}off{% endif %}<go>";
  const folder = checkpointWith("tokenizer_config.json", { chat_template });
  const ask = async (path, settings) => (await open(path, settings)).generate({ messages });
  expect((await ask(folder)).usage.inputTokens).toBe(1);
  const off = await ask(folder, { reasoning: "none" });
  expect([off.usage.inputTokens, off.warnings]).toEqual([4, undefined]);
  expect((await ask(plainCheckpoint(), { reasoning: "none" })).warnings).toEqual([expect.stringMatching("no switch")]);
});

test("the body sets the sampling, and other fields are reported", async () => {
  const model = await open(plainCheckpoint(), { body: { top_k: 1, logprobs: true } });
  const reply = await model.generate({ messages, temperature: 100, seed: 1 });
  expect(reply).toMatchObject({ text: "ok", warnings: [expect.stringContaining("logprobs")] });
  await expect(open(plainCheckpoint(), { body: { top_p: 2 } })).rejects.toThrow("top_p");
});
