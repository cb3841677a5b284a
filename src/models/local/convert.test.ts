import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gguf } from "@huggingface/gguf";
import { beforeEach, expect, test, vi } from "vitest";
import { safetensors, tinyCheckpoint, tinyWeights, WIDTH } from "../../../test/local-models/tiny-checkpoint.ts";
import { scratchFolder } from "../../../test/scratch.ts";
import { convertedCheckpoint } from "./convert.ts";
import { readLlamaConfig } from "./llama-config.ts";
import { locateModel } from "./model-files.ts";
import { toFloat32 } from "./safetensors.ts";
import { readTokenizerFiles } from "./tokenizer-files.ts";

beforeEach(() => {
  vi.stubEnv("WEAKSPOT_CACHE", scratchFolder());
  return () => vi.unstubAllEnvs();
});

async function convert(folder) {
  const files = await locateModel(folder, { offlineAdvice: "" });
  return convertedCheckpoint(files, await readLlamaConfig(files), await readTokenizerFiles(files));
}

test("interleaves the halves of each query head", async () => {
  const path = await convert(tinyCheckpoint());
  const { tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  const start = Number(tensorDataOffset + tensorInfos.find(({ name }) => name === "blk.0.attn_q.weight").offset);
  const values = toFloat32(readFileSync(path).subarray(start, start + WIDTH * WIDTH * 2), "BF16");
  expect([0, 1, 2, 3, 15, 16, 17].map((row) => values[row * WIDTH])).toEqual([0, 8, 1, 9, 15, 16, 24]);
});

test("reads float16", () => {
  const halves = Buffer.from(Uint16Array.of(0x3c00, 0xc100, 0x0001, 0x7bff).buffer);
  expect([...toFloat32(halves, "F16")]).toEqual([1, -2.5, 2 ** -24, 65504]);
});

test("shards convert to the same bytes as one file", async () => {
  const folder = tinyCheckpoint();
  const whole = readFileSync(await convert(folder));
  rmSync(join(folder, "model.safetensors"));
  const weight_map = {};
  for (const [index, [name, tensor]] of Object.entries(tinyWeights("ok")).entries()) {
    weight_map[name] = `model-${index}.safetensors`;
    writeFileSync(join(folder, weight_map[name]), safetensors({ [name]: tensor }));
  }
  writeFileSync(join(folder, "model.safetensors.index.json"), JSON.stringify({ weight_map }));
  expect(readFileSync(await convert(folder)).equals(whole)).toBe(true);
});

test("keeps a conversion until the checkpoint changes", async () => {
  const folder = tinyCheckpoint();
  const first = await convert(folder);
  const [bytes, { mtimeMs }] = [readFileSync(first), statSync(first)];
  expect(statSync(await convert(folder)).mtimeMs).toBe(mtimeMs);
  writeFileSync(join(folder, "model.safetensors"), safetensors(tinyWeights("no")));
  expect(readFileSync(await convert(folder)).equals(bytes)).toBe(false);
  expect(readdirSync(dirname(first))).toHaveLength(1);
});

test.each([0, 5, 100, 5000])("refuses weights cut off after %i bytes", async (length) => {
  const folder = tinyCheckpoint();
  truncateSync(join(folder, "model.safetensors"), length);
  await expect(convert(folder)).rejects.toThrow("not a whole safetensors file");
});
