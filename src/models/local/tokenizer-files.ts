import { z } from "zod";
import { readText } from "../../input/text-file.ts";
import { type ModelFiles, readJson, readOptionalJson } from "./model-files.ts";

const TokenizerFile = z.looseObject({
  added_tokens: z.array(z.looseObject({ id: z.int(), content: z.string(), special: z.boolean() })).default([]),
});
const TokenizerConfig = z.looseObject({
  chat_template: z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]).nullish(),
});
const NamedToken = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);
const EndTokens = z.object({ eos_token_id: z.union([z.int(), z.array(z.int())]).nullish() });

/** What a checkpoint says about its tokens and its chat format. */
export interface TokenizerFiles {
  definition: z.infer<typeof TokenizerFile>;
  config: object;
  template: string | undefined;
  /** Such as `bos_token`. */
  namedTokens: Record<string, string>;
  /** The tokens that end a turn. */
  endIds: number[];
}

export async function readTokenizerFiles(files: ModelFiles): Promise<TokenizerFiles> {
  const config = await readOptionalJson(files, "tokenizer_config.json", TokenizerConfig);
  const definition = await readJson(files, "tokenizer.json", TokenizerFile);
  const named = { ...(await readOptionalJson(files, "special_tokens_map.json", z.looseObject({}))), ...config };
  const namedTokens: Record<string, string> = {};
  for (const [key, value] of Object.entries(named)) {
    const token = NamedToken.safeParse(value).data;
    if (key.endsWith("_token") && token !== undefined) namedTokens[key] = token;
  }
  const eos = definition.added_tokens.filter(({ special, content }) => special && content === namedTokens.eos_token);
  const settings = files.names.includes("generation_config.json") ? "generation_config.json" : "config.json";
  const listed = (await readJson(files, settings, EndTokens)).eos_token_id ?? [];
  const endIds = [...new Set([...eos.map(({ id }) => id), listed].flat())];
  return { definition, config, template: await templateOf(files, config), namedTokens, endIds };
}

async function templateOf(files: ModelFiles, config: z.infer<typeof TokenizerConfig>): Promise<string | undefined> {
  if (files.names.includes("chat_template.jinja")) return readText(await files.path("chat_template.jinja"));
  const template = config.chat_template ?? undefined;
  return Array.isArray(template) ? template.find(({ name }) => name === "default")?.template : template;
}
