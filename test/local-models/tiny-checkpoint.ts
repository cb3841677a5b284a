import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../scratch.ts";

export const WIDTH = 32;
export const [START, END] = [256, 257];
const VOCABULARY = 258;

type Tensors = Record<string, { shape: number[]; values: Float32Array }>;

function tensor(shape: number[], value: (row: number, column: number) => number) {
  const [rows = 1, columns = 1] = shape;
  const values = Float32Array.from({ length: rows * columns }, (_, at) =>
    value(Math.floor(at / columns), at % columns),
  );
  return { shape, values };
}

/** In bfloat16. */
export function safetensors(tensors: Tensors) {
  const header: Record<string, unknown> = { __metadata__: { format: "pt" } };
  let offset = 0;
  const data = Object.entries(tensors).map(([name, { shape, values }]) => {
    header[name] = { dtype: "BF16", shape, data_offsets: [offset, offset + values.length * 2] };
    offset += values.length * 2;
    return Buffer.from(Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16).buffer);
  });
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data]);
}

/** A Llama whose greedy reply to anything is `word` (distinct ASCII letters). Row r of its queries holds r. */
export function tinyWeights(word: string): Tensors {
  const chain = [START, ...Buffer.from(word), END];
  const layer = "model.layers.0";
  const zeros = tensor([WIDTH, WIDTH], () => 0);
  const ones = tensor([WIDTH], () => 1);
  const silent = ["k", "v", "o"].map((part) => `self_attn.${part}`).concat("mlp.gate", "mlp.up", "mlp.down");
  return {
    "model.embed_tokens.weight": tensor([VOCABULARY, WIDTH], (id, at) => Number(at === chain.indexOf(id) + 1)),
    "lm_head.weight": tensor([VOCABULARY, WIDTH], (id, at) => (at > 0 && chain[at] === id ? 4 : 0)),
    "model.norm.weight": ones,
    [`${layer}.input_layernorm.weight`]: ones,
    [`${layer}.post_attention_layernorm.weight`]: ones,
    [`${layer}.self_attn.q_proj.weight`]: tensor([WIDTH, WIDTH], (row) => row),
    ...Object.fromEntries(silent.map((part) => [`${layer}.${part}_proj.weight`, zeros])),
  };
}

/** One token for each ASCII character. */
export function tinyCheckpoint(config: object = {}) {
  const spelling = (id: number) => String.fromCharCode(id > 32 && id < 127 ? id : id + 256);
  const files = {
    "config.json": {
      architectures: ["LlamaForCausalLM"],
      vocab_size: VOCABULARY,
      hidden_size: WIDTH,
      intermediate_size: WIDTH,
      num_hidden_layers: 1,
      num_attention_heads: 2,
      max_position_embeddings: 256,
      ...config,
    },
    "tokenizer.json": {
      added_tokens: [
        { id: START, content: "<go>", special: true },
        { id: END, content: "<end>", special: true },
      ],
      normalizer: null,
      post_processor: null,
      pre_tokenizer: { type: "ByteLevel", add_prefix_space: false },
      decoder: { type: "ByteLevel" },
      model: {
        type: "BPE",
        vocab: Object.fromEntries(Array.from({ length: 256 }, (_, id) => [spelling(id), id])),
        merges: [],
      },
    },
    "tokenizer_config.json": {
      eos_token: { content: "<end>" },
      chat_template: "{% for message in messages %}{{ message.content + eos_token }}{% endfor %}<go>",
    },
  };
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(content));
  writeFileSync(join(folder, "model.safetensors"), safetensors(tinyWeights("ok")));
  return folder;
}
