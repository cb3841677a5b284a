import { existsSync } from "node:fs";
import { readdir, realpath, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { z } from "zod";
import { InputError } from "../../input/input-error.ts";
import { digest } from "../../runs/digest.ts";
import type { DownloadListener } from "../model.ts";
import { cacheFolder, cacheProblem, writeWhole } from "./cache.ts";
import { ggufVocabulary } from "./gguf-vocabulary.ts";
import { type GgufTensor, ggufBytes } from "./gguf-writer.ts";
import { ggufMetadata, type LlamaConfig, ropeDivisors } from "./llama-config.ts";
import { type ModelFiles, readJson, requiredPath } from "./model-files.ts";
import { BYTES_PER_VALUE, listTensors, readInPieces, type StoredTensor, toFloat32 } from "./safetensors.ts";
import type { TokenizerFiles } from "./tokenizer-files.ts";

/** Raise it when the output changes, so that older conversions are made again. */
const CONVERTER_VERSION = 2;
const PIECE_BYTES = 4 * 2 ** 20;
const SHARD_INDEX = "model.safetensors.index.json";

const GGUF_NAMES = new Map([
  ["model.embed_tokens", "token_embd"],
  ["model.norm", "output_norm"],
  ["lm_head", "output"],
  ["input_layernorm", "attn_norm"],
  ["self_attn.q_proj", "attn_q"],
  ["self_attn.k_proj", "attn_k"],
  ["self_attn.v_proj", "attn_v"],
  ["self_attn.o_proj", "attn_output"],
  ["post_attention_layernorm", "ffn_norm"],
  ["mlp.gate_proj", "ffn_gate"],
  ["mlp.up_proj", "ffn_up"],
  ["mlp.down_proj", "ffn_down"],
  ["shared_mlp.output_linear", "ffn_down"],
]);

/** The path of a GGUF with the checkpoint's exact weights, its tokenizer and its template. It is kept until they change. */
export async function convertedCheckpoint(
  files: ModelFiles,
  config: LlamaConfig,
  tokenizer: TokenizerFiles,
  onProgress?: DownloadListener,
): Promise<string> {
  const shards = await shardPaths(files);
  const stamps = await Promise.all(shards.map((shard) => stat(shard)));
  const state = [
    CONVERTER_VERSION,
    config,
    tokenizer,
    stamps.map(({ size, mtimeMs, ctimeMs }) => [size, mtimeMs, ctimeMs]),
  ];
  const folder = join(cacheFolder(), "converted", shortDigest(await realpath(dirname(shards[0]!))));
  const name = `${shortDigest(state)}.gguf`;
  const path = join(folder, name);
  if (existsSync(path)) return path;

  const tensors = ggufTensors((await Promise.all(shards.map(listTensors))).flat(), config);
  const metadata = { ...ggufMetadata(config), ...ggufVocabulary(tokenizer, config.vocab_size) };
  const total = tensors.reduce((sum, tensor) => sum + tensor.bytes, 0);
  async function* reported(): AsyncGenerator<Uint8Array> {
    let written = 0;
    for await (const chunk of ggufBytes(metadata, tensors)) {
      yield chunk;
      written += chunk.length;
      if (written < total) onProgress?.({ label: `Converting ${files.name}`, done: written, total });
    }
    onProgress?.({ label: `Converting ${files.name}`, done: total, total });
  }
  await writeWhole(path, reported()).catch((error: unknown) => {
    const problem = cacheProblem(error);
    throw problem ? new InputError(`${files.name} could not be converted: ${problem}.`) : error;
  });
  const outdated = (await readdir(folder)).filter((file) => file.endsWith(".gguf") && file !== name);
  // On Windows, one that another run still has open stays until the next conversion.
  await Promise.allSettled(outdated.map((file) => rm(join(folder, file))));
  return path;
}

function shortDigest(value: unknown): string {
  return digest(JSON.stringify(value)).slice(0, 24);
}

async function shardPaths(files: ModelFiles): Promise<string[]> {
  if (files.names.includes("model.safetensors") || !files.names.includes(SHARD_INDEX)) {
    return [await requiredPath(files, "model.safetensors")];
  }
  const index = await readJson(files, SHARD_INDEX, z.object({ weight_map: z.record(z.string(), z.string()) }));
  const paths: string[] = [];
  for (const shard of new Set(Object.values(index.weight_map))) paths.push(await requiredPath(files, shard));
  return paths;
}

function ggufTensors(stored: StoredTensor[], config: LlamaConfig): GgufTensor[] {
  const tensors = stored
    .filter(({ name }) => !name.endsWith(".inv_freq"))
    .flatMap(unfused)
    .map((each) => ggufTensor(each, config));
  // Without this check, llama.cpp would quietly use the input embeddings as the output layer.
  if (!config.tie_word_embeddings && !tensors.some(({ name }) => name === "output.weight")) {
    throw new InputError(`${stored[0]?.path}: lm_head.weight is missing. Save the whole model again.`);
  }
  const divisors = ropeDivisors(config);
  if (divisors) {
    const bytes = Buffer.from(divisors.buffer);
    const shape = [divisors.length];
    tensors.push({ name: "rope_freqs.weight", type: "F32", shape, bytes: bytes.length, data: () => [bytes] });
  }
  return tensors;
}

/** Granite keeps its gate and up projections in one tensor, in that order. */
function unfused(tensor: StoredTensor): StoredTensor[] {
  const fused = "shared_mlp.input_linear";
  if (!tensor.name.includes(fused)) return [tensor];
  return ["mlp.gate_proj", "mlp.up_proj"].map((part, half) => ({
    ...tensor,
    name: tensor.name.replace(fused, part),
    shape: tensor.shape.with(0, tensor.shape[0]! / 2),
    start: tensor.start + (half * tensor.bytes) / 2,
    bytes: tensor.bytes / 2,
  }));
}

function ggufTensor(tensor: StoredTensor, { head_dim }: LlamaConfig): GgufTensor {
  const [, layer, part = "", suffix] = /^(?:model\.layers\.(\d+)\.)?(.+)\.(weight|bias)$/.exec(tensor.name) ?? [];
  const role = GGUF_NAMES.get(part);
  if (!role) {
    throw new InputError(
      `${tensor.path}: ${tensor.name} is not part of a Llama model. If it is an adapter's, merge that and save again.`,
    );
  }
  const valueBytes = BYTES_PER_VALUE[tensor.type];
  const rowBytes = (tensor.shape[1] ?? 1) * valueBytes;
  const isRotated = role === "attn_q" || role === "attn_k";
  // llama.cpp takes norms and biases only as float32.
  const isVector = tensor.shape.length === 1;
  return {
    name: `${layer === undefined ? "" : `blk.${layer}.`}${role}.${suffix}`,
    type: isVector ? "F32" : tensor.type,
    shape: tensor.shape,
    bytes: isVector ? (tensor.bytes / valueBytes) * BYTES_PER_VALUE.F32 : tensor.bytes,
    async *data(): AsyncGenerator<Uint8Array> {
      for await (const piece of readInPieces(tensor, isRotated ? head_dim * rowBytes : PIECE_BYTES)) {
        const ordered = isRotated ? interleaveHalves(piece, rowBytes) : piece;
        yield isVector ? Buffer.from(toFloat32(ordered, tensor.type).buffer) : ordered;
      }
    },
  };
}

/** transformers rotates row i of a head with row i + half; llama.cpp rotates neighbouring rows. */
function interleaveHalves(head: Buffer, rowBytes: number): Buffer {
  const rows = head.length / rowBytes;
  return Buffer.concat(
    Array.from({ length: rows }, (_, row) => {
      const source = (row >> 1) + (row % 2) * (rows / 2);
      return head.subarray(source * rowBytes, (source + 1) * rowBytes);
    }),
  );
}
