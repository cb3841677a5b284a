import type { LlamaModel } from "node-llama-cpp";
import { InputError, messageOf } from "../../input/input-error.ts";
import type { DownloadListener, Model, ModelSettings } from "../model.ts";
import { type ChatTokenizer, checkpointTokenizer, ggufTokenizer } from "./chat-tokenizer.ts";
import { convertedCheckpoint } from "./convert.ts";
import { LlamaChat } from "./llama-chat.ts";
import { readLlamaConfig } from "./llama-config.ts";
import { locateModel, type ModelFiles, requiredPath } from "./model-files.ts";
import { loadRuntime } from "./runtime.ts";
import { readTokenizerFiles } from "./tokenizer-files.ts";

/** The KV cache is allocated in full at the start, and a model's own limit can ask for tens of gigabytes. */
const LARGEST_CONTEXT = 8192;
const GGUF_PART = /-(\d{5})-of-\d{5}\.gguf$/;
const OFFLINE_ADVICE = 'To run with no download, use "weakspot probe --target planted --embedder lexical".';

/** A chat model that runs in this process, from the Hub, a checkpoint's folder or a GGUF file. */
export async function openLocalModel(
  nameOrPath: string,
  { onDownload, settings }: { onDownload?: DownloadListener; settings?: ModelSettings } = {},
): Promise<Model> {
  const runtime = await loadRuntime();
  const files = await locateModel(nameOrPath, { onDownload, offlineAdvice: OFFLINE_ADVICE });
  const { modelPath, tokenizer } = await prepareWeights(files, onDownload);
  let model: LlamaModel | undefined;
  runtime.takeErrors();
  try {
    model = await runtime.llama.loadModel({ modelPath });
    const chatTokenizer = tokenizer ?? ggufTokenizer(model, nameOrPath);
    const context = await model.createContext({
      contextSize: Math.min(model.trainContextSize, LARGEST_CONTEXT),
      threads: { ideal: runtime.threads, min: 1 },
      // On a CPU, flash attention rounds differently with each number of threads.
      flashAttention: runtime.llama.gpu === false ? false : "auto",
    });
    return new LlamaChat(`local:${nameOrPath}`, runtime, context.getSequence(), chatTokenizer, settings);
  } catch (error) {
    await model?.dispose();
    if (error instanceof InputError) throw error;
    const reason = runtime.takeErrors()[0] ?? messageOf(error);
    throw new InputError(
      `${nameOrPath}: could not be loaded (${reason}). Check that it is a whole chat model and fits in memory.`,
    );
  }
}

async function prepareWeights(
  files: ModelFiles,
  onDownload?: DownloadListener,
): Promise<{ modelPath: string; tokenizer?: ChatTokenizer }> {
  const gguf = ggufToUse(files);
  if (gguf) {
    const modelPath = await requiredPath(files, gguf);
    const stem = (name: string): string => name.replace(GGUF_PART, "-part");
    for (const part of files.names.filter((name) => stem(name) === stem(gguf))) await files.path(part);
    return { modelPath };
  }
  if (files.names.includes("adapter_config.json") && !files.names.includes("config.json")) {
    throw new InputError(`${files.name}: is an adapter. Merge it into its base (merge_and_unload) and save that.`);
  }
  const config = await readLlamaConfig(files);
  const stored = await readTokenizerFiles(files);
  const tokenizer = checkpointTokenizer(files, stored);
  return { modelPath: await convertedCheckpoint(files, config, stored, onDownload), tokenizer };
}

/** Nothing when the model is a checkpoint. Among several GGUF files the user chooses, since they answer differently. */
function ggufToUse({ name, names, chosen }: ModelFiles): string | undefined {
  if (chosen) return chosen.endsWith(".safetensors") ? undefined : chosen;
  if (names.some((file) => file.startsWith("model.safetensors"))) return undefined;
  const candidates = names.filter((file) => file.endsWith(".gguf") && Number(GGUF_PART.exec(file)?.[1] ?? 1) === 1);
  if (candidates.length <= 1) return candidates[0];
  throw new InputError(`${name}: holds several GGUF files. Name one as local:${name}/FILE: ${candidates.join(", ")}.`);
}
