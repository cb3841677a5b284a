import { convertedCheckpoint } from "../../src/models/local/convert.ts";
import { readLlamaConfig } from "../../src/models/local/llama-config.ts";
import { locateModel } from "../../src/models/local/model-files.ts";
import { readTokenizerFiles } from "../../src/models/local/tokenizer-files.ts";

/** The path of the GGUF that `local:` makes of a checkpoint. */
export async function ggufOf(name: string) {
  const files = await locateModel(name, { offlineAdvice: "" });
  return convertedCheckpoint(files, await readLlamaConfig(files), await readTokenizerFiles(files));
}
