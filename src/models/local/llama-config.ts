import { z } from "zod";
import { InputError } from "../../input/input-error.ts";
import type { GgufValue } from "./gguf-writer.ts";
import { type ModelFiles, readJson } from "./model-files.ts";

const ARCHITECTURES = ["LlamaForCausalLM", "MistralForCausalLM", "GraniteMoeHybridForCausalLM"];
const BYTE_TOKENS = 256;

const Rope = z.object({
  rope_type: z.string().optional(),
  type: z.string().optional(),
  rope_theta: z.number().optional(),
  factor: z.number().default(1),
  low_freq_factor: z.number().default(1),
  high_freq_factor: z.number().default(4),
  original_max_position_embeddings: z.number().default(8192),
});

const Design = z.object({
  architectures: z.array(z.string()).nullish(),
  quantization_config: z.unknown().optional(),
  hidden_act: z.string().default("silu"),
  layer_types: z.array(z.string()).nullish(),
  num_local_experts: z.int().nullish(),
  position_embedding_type: z.string().nullish(),
});

const Config = z
  .object({
    architectures: z.array(z.string()),
    vocab_size: z.int().min(BYTE_TOKENS),
    hidden_size: z.int(),
    intermediate_size: z.int(),
    shared_intermediate_size: z.int().optional(),
    num_hidden_layers: z.int(),
    num_attention_heads: z.int(),
    num_key_value_heads: z.int().nullish(),
    head_dim: z.int().nullish(),
    max_position_embeddings: z.int().default(2048),
    sliding_window: z.int().nullish(),
    rms_norm_eps: z.number().default(1e-6),
    tie_word_embeddings: z.boolean().default(false),
    /** Granite is a Llama with these four factors. */
    attention_multiplier: z.number().default(1),
    embedding_multiplier: z.number().default(1),
    residual_multiplier: z.number().default(1),
    logits_scaling: z.number().default(1),
    rope_theta: z.number().default(10_000),
    rope_scaling: Rope.nullish(),
    /** Where transformers 5 keeps both of the above. */
    rope_parameters: Rope.nullish(),
  })
  .transform((config) => {
    const rope = config.rope_parameters ?? config.rope_scaling ?? Rope.parse({});
    return {
      ...config,
      head_dim: config.head_dim ?? config.hidden_size / config.num_attention_heads,
      rope_theta: rope.rope_theta ?? config.rope_theta,
      rope: { ...rope, type: rope.rope_type ?? rope.type ?? "default" },
    };
  });

export type LlamaConfig = z.infer<typeof Config>;

/** Reads config.json alone, so that a model which cannot run is refused before its weights are downloaded. */
export async function readLlamaConfig(files: ModelFiles): Promise<LlamaConfig> {
  const unsupported = (what: string): InputError =>
    new InputError(
      `${files.name}: ${what} cannot be converted; plain Llama, Mistral and Granite 4 checkpoints can. Name a GGUF of this model as local:FILE.gguf or local:OWNER/NAME/FILE.gguf, or serve it and use ollama: or compat:.`,
    );
  const design = await readJson(files, "config.json", Design);
  const architecture = design.architectures?.[0] ?? "(not named)";
  if (!ARCHITECTURES.includes(architecture)) throw unsupported(`the architecture ${architecture}`);
  if (design.quantization_config) throw unsupported("a quantized checkpoint");
  if (design.hidden_act !== "silu") throw unsupported(`the activation ${design.hidden_act}`);
  const config = await readJson(files, "config.json", Config);
  const isPlainAttention =
    design.position_embedding_type === "rope" && design.layer_types?.every((type) => type.endsWith("attention"));
  if (isGranite(config) && (design.num_local_experts || !isPlainAttention)) {
    throw unsupported("a Granite with experts, with Mamba layers or without RoPE");
  }
  if (!["default", "linear", "llama3"].includes(config.rope.type)) throw unsupported(`${config.rope.type} RoPE`);
  return config;
}

const isGranite = ({ architectures }: LlamaConfig): boolean => architectures[0]!.startsWith("Granite");

export function ggufMetadata(config: LlamaConfig): Record<string, GgufValue> {
  const architecture = isGranite(config) ? "granite" : "llama";
  const design: Record<string, GgufValue> = {
    vocab_size: config.vocab_size,
    // Within its window, sliding attention is plain attention.
    context_length: Math.min(config.max_position_embeddings, config.sliding_window ?? Infinity),
    embedding_length: config.hidden_size,
    feed_forward_length: config.shared_intermediate_size ?? config.intermediate_size,
    block_count: config.num_hidden_layers,
    "attention.head_count": config.num_attention_heads,
    "attention.head_count_kv": config.num_key_value_heads ?? config.num_attention_heads,
    "attention.key_length": config.head_dim,
    "attention.value_length": config.head_dim,
    "attention.layer_norm_rms_epsilon": { float: config.rms_norm_eps },
    "rope.dimension_count": config.head_dim,
    "rope.freq_base": { float: config.rope_theta },
    ...(isGranite(config) && {
      "attention.scale": { float: config.attention_multiplier },
      embedding_scale: { float: config.embedding_multiplier },
      residual_scale: { float: config.residual_multiplier },
      logit_scale: { float: config.logits_scaling },
    }),
  };
  return {
    "general.architecture": architecture,
    ...Object.fromEntries(Object.entries(design).map(([key, value]) => [`${architecture}.${key}`, value])),
  };
}

/** What each rotary frequency is divided by to stretch the context, or nothing when it is not stretched. */
export function ropeDivisors({ rope, rope_theta, head_dim }: LlamaConfig): Float32Array | undefined {
  if (rope.type === "default") return undefined;
  return Float32Array.from({ length: head_dim / 2 }, (_, pair) => {
    if (rope.type === "linear") return rope.factor;
    const turns = rope.original_max_position_embeddings / (2 * Math.PI * rope_theta ** ((2 * pair) / head_dim));
    const ramp = (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor);
    const unscaled = Math.min(1, Math.max(0, ramp));
    return 1 / ((1 - unscaled) / rope.factor + unscaled);
  });
}
