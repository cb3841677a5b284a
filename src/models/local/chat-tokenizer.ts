import { randomUUID } from "node:crypto";
import { Tokenizer } from "@huggingface/tokenizers";
import type { LlamaModel, Token } from "node-llama-cpp";
import { z } from "zod";
import { InputError, messageOf } from "../../input/input-error.ts";
import { readText } from "../../input/text-file.ts";
import type { Message } from "../model.ts";
import { chatTemplate } from "./chat-template.ts";
import { type ModelFiles, readJson, readOptionalJson } from "./model-files.ts";

export interface ChatTokenizer {
  encode(messages: Message[]): number[];
  decode(tokens: number[]): string;
  /** Whether the token ends a turn. */
  isEnd(token: number): boolean;
}

const TokenizerFile = z.looseObject({
  added_tokens: z.array(z.looseObject({ id: z.int(), content: z.string(), special: z.boolean() })).default([]),
});
const TokenizerConfig = z.looseObject({
  chat_template: z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]).nullish(),
});
const NamedToken = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);
const EndTokens = z.object({ eos_token_id: z.union([z.int(), z.array(z.int())]).nullish() });

/** Tokenizes with the checkpoint's own tokenizer.json, as transformers does. */
export async function checkpointTokenizer(files: ModelFiles): Promise<ChatTokenizer> {
  const config = await readOptionalJson(files, "tokenizer_config.json", TokenizerConfig);
  const definition = await readJson(files, "tokenizer.json", TokenizerFile);
  const named = { ...(await readOptionalJson(files, "special_tokens_map.json", z.looseObject({}))), ...config };
  const variables: Record<string, string> = {};
  for (const [key, value] of Object.entries(named)) {
    const token = NamedToken.safeParse(value).data;
    if (key.endsWith("_token") && token !== undefined) variables[key] = token;
  }
  const specials = definition.added_tokens.filter((token) => token.special);
  const render = chatTemplate({
    modelName: files.name,
    template: await templateOf(files, config),
    variables,
    specialTokens: specials.map((token) => token.content),
  });

  // The tokenizer knows special tokens only under an alias that no message can hold.
  const marker = randomUUID();
  const alias = (token: string): string => `${marker}${token}`;
  const added_tokens = definition.added_tokens.map((token) =>
    token.special ? { ...token, content: alias(token.content) } : token,
  );
  const tokenizer = buildTokenizer(files, { ...definition, added_tokens }, config);

  const specialIds = new Set(specials.map((token) => token.id));
  const ends = new Set(specials.filter((token) => token.content === variables.eos_token).map((token) => token.id));
  const settings = files.names.includes("generation_config.json") ? "generation_config.json" : "config.json";
  for (const id of [(await readJson(files, settings, EndTokens)).eos_token_id ?? []].flat()) ends.add(id);

  return {
    encode(messages: Message[]): number[] {
      const prompt = render(messages).map(({ text, isSpecial }) => (isSpecial ? alias(text) : text));
      // A byte that the vocabulary lacks has no id, and transformers drops it too.
      return tokenizer.encode(prompt.join(""), { add_special_tokens: false }).ids.filter(Number.isInteger);
    },
    decode(tokens: number[]): string {
      const visible = tokens.filter((id) => !specialIds.has(id) && tokenizer.id_to_token(id) !== undefined);
      return visible.length === 0 ? "" : tokenizer.decode(visible, { clean_up_tokenization_spaces: false });
    },
    isEnd: (token) => ends.has(token),
  };
}

function buildTokenizer(files: ModelFiles, definition: object, config: object): Tokenizer {
  try {
    return new Tokenizer(definition, config);
  } catch (error) {
    throw new InputError(`${files.name}: tokenizer.json could not be used (${messageOf(error)}). Save it again.`);
  }
}

async function templateOf(files: ModelFiles, config: z.infer<typeof TokenizerConfig>): Promise<string | undefined> {
  if (files.names.includes("chat_template.jinja")) return readText(await files.path("chat_template.jinja"));
  const template = config.chat_template ?? undefined;
  return Array.isArray(template) ? template.find(({ name }) => name === "default")?.template : template;
}

/** Tokenizes with the vocabulary and template inside a GGUF file. */
export function ggufTokenizer(model: LlamaModel, modelName: string): ChatTokenizer {
  const stored = model.fileInfo.metadata.tokenizer;
  const { bos, bosString, eosString, shouldPrependBosToken } = model.tokens;
  const render = chatTemplate({
    modelName,
    template: stored?.chat_template,
    variables: { bos_token: bosString ?? "", eos_token: eosString ?? "" },
    specialTokens: (stored?.ggml.tokens ?? []).filter((_, id) => model.getTokenAttributes(id as Token).control),
  });
  return {
    encode(messages: Message[]): number[] {
      const tokens = render(messages).flatMap(({ text, isSpecial }) => model.tokenize(text, isSpecial));
      return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
    },
    decode: (tokens) => model.detokenize(tokens as Token[]),
    isEnd: (token) => model.isEogToken(token as Token),
  };
}
