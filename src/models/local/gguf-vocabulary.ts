import { z } from "zod";
import type { GgufValue } from "./gguf-writer.ts";
import type { TokenizerFiles } from "./tokenizer-files.ts";

/** The value of `tokenizer.ggml.pre` in a file whose tokens have names but no spelling. */
export const IDS_ONLY = "ids-only";

const TOKEN_TYPES = { normal: 1, control: 3, userDefined: 4, unused: 5, byte: 6 } as const;
const BYTE_TOKENS = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`);
const BYTE_TOKEN = /^<0x[0-9A-F]{2}>$/;

const Pairs = z.object({
  vocab: z.record(z.string(), z.int()),
  merges: z.array(z.union([z.string(), z.tuple([z.string(), z.string()]).transform((pair) => pair.join(" "))])),
  ignore_merges: z.boolean().default(false),
});
type Pairs = z.infer<typeof Pairs>;

/** A checkpoint's tokenizer and chat template, as llama.cpp reads them for grammars and its servers for everything. */
export function ggufVocabulary(tokenizer: TokenizerFiles, size: number): Record<string, GgufValue> {
  const { definition, namedTokens, endIds, template } = tokenizer;
  const pairs = Pairs.safeParse(definition.model).data;
  const isByteLevel = JSON.stringify(definition.decoder ?? null).includes('"ByteLevel"');
  // llama.cpp aborts the process when a SentencePiece vocabulary cannot spell every byte.
  if (!pairs || !(isByteLevel || BYTE_TOKENS.every((token) => token in pairs.vocab))) return idsOnly(size);

  const ids = new Map(Object.entries(pairs.vocab));
  for (const { content, id } of definition.added_tokens) ids.set(content, id);
  const tokens = Array.from({ length: size }, (_, id) => `[unused ${id}]`);
  const types: number[] = tokens.map(() => TOKEN_TYPES.unused);
  const added = new Map(definition.added_tokens.map(({ id, special }) => [id, special]));
  for (const [token, id] of ids) {
    if (id >= size) continue;
    tokens[id] = token;
    if (!isByteLevel && BYTE_TOKEN.test(token)) types[id] = TOKEN_TYPES.byte;
    else if (added.has(id)) types[id] = added.get(id) ? TOKEN_TYPES.control : TOKEN_TYPES.userDefined;
    else types[id] = TOKEN_TYPES.normal;
  }

  const [eos, eot, eom] = endIds;
  const roles = { bos: ids.get(namedTokens.bos_token ?? "") ?? eos, eos, eot, eom };
  const addsBos = JSON.stringify(definition.post_processor ?? null).includes(`"id":"${namedTokens.bos_token}"`);
  const metadata: Record<string, GgufValue> = {
    ...(isByteLevel ? bytePairs(pairs, definition.pre_tokenizer) : sentencePieces(pairs, tokens)),
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": Int32Array.from(types),
    "tokenizer.ggml.add_bos_token": addsBos,
    ...(template !== undefined && { "tokenizer.chat_template": template }),
  };
  for (const [role, id] of Object.entries(roles)) {
    if (id !== undefined && id < size) metadata[`tokenizer.ggml.${role}_token_id`] = id;
  }
  return metadata;
}

function bytePairs(pairs: Pairs, preTokenizer: unknown): Record<string, GgufValue> {
  return {
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": splittingName(JSON.stringify(preTokenizer ?? null), pairs),
    "tokenizer.ggml.merges": pairs.merges,
  };
}

/** llama.cpp knows each way of splitting a text into words by the name of a model that uses it. */
function splittingName(rule: string, { ignore_merges }: Pairs): string {
  if (rule.includes('"individual_digits":true')) return "smollm";
  if (!rule.includes('"Regex"')) return "gpt-2";
  const groupsDigits = rule.includes("{1,3}");
  if (rule.includes("p{Lu}")) return groupsDigits ? "gpt-4o" : "tekken";
  if (!groupsDigits) return "qwen2";
  return ignore_merges ? "llama-bpe" : "dbrx";
}

/** SentencePiece joins first the pair whose result scores highest, so a token's score is the rank of its merge. */
function sentencePieces({ merges }: Pairs, tokens: string[]): Record<string, GgufValue> {
  const ranks = new Map(merges.map((merge, rank) => [merge.replace(" ", ""), rank] as const).reverse());
  return {
    "tokenizer.ggml.model": "llama",
    "tokenizer.ggml.scores": Float32Array.from(tokens, (token) => -(ranks.get(token) ?? merges.length)),
  };
}

/** Enough for `local:`, which tokenizes with the checkpoint's own files and gives llama.cpp only ids. */
function idsOnly(size: number): Record<string, GgufValue> {
  return {
    "tokenizer.ggml.model": "llama",
    "tokenizer.ggml.pre": IDS_ONLY,
    "tokenizer.ggml.tokens": Array.from({ length: size }, (_, id) => BYTE_TOKENS[id] ?? `[${id}]`),
  };
}
