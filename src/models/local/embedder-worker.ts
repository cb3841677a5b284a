import { readFileSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web";

export interface SentenceModel {
  onnxPath: string;
  tokenizer: object;
  tokenizerConfig: object;
  maxTokens: number;
  pooling: "mean" | "first" | "last";
}

export interface EmbeddedText {
  vector: Float32Array;
  tokens: number;
}

const model = workerData as SentenceModel;
const tokenizer = new Tokenizer(model.tokenizer, model.tokenizerConfig);
// More threads would spin on the cores that a local chat model is using.
env.wasm.numThreads = 1;
env.logLevel = "fatal";
const session = await InferenceSession.create(readFileSync(model.onnxPath), { logSeverityLevel: 4 });

/**
 * Cuts the text, and keeps the tokens that the model expects around it. The last of several lines may take half the
 * room, because a failure's text ends in a line that gives its error.
 */
function tokensOf(text: string): number[] {
  const ids: number[] = tokenizer.encode(text).ids;
  if (ids.length <= model.maxTokens) return ids;
  const frame: number[] = tokenizer.encode("").ids;
  const closing = frame.filter((id, position) => id !== ids[position]);
  const lastLine = text.includes("\n") ? text.slice(text.lastIndexOf("\n") + 1) : "";
  const lastIds: number[] = tokenizer.encode(lastLine, { add_special_tokens: false }).ids;
  // A last line that starts early is already within the first tokens.
  const startsLate = ids.length - lastIds.length > model.maxTokens / 2;
  const ending = [...(startsLate ? lastIds.slice(0, model.maxTokens / 2) : []), ...closing];
  return [...ids.slice(0, model.maxTokens - ending.length), ...ending];
}

/** A text runs alone: padding would waste work, and a quantized model scales its activations by the whole batch. */
async function embed(text: string): Promise<EmbeddedText> {
  const ids = tokensOf(text);
  const row = (values: number[]): Tensor => new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
  const inputs: Record<string, Tensor> = {
    input_ids: row(ids),
    attention_mask: row(ids.map(() => 1)),
    token_type_ids: row(ids.map(() => 0)),
  };
  const outputs = await session.run(Object.fromEntries(session.inputNames.map((name) => [name, inputs[name]!])));
  const output = outputs.sentence_embedding ?? outputs[session.outputNames[0]!]!;
  const width = output.dims.at(-1)!;
  const states = output.data as Float32Array;
  const pooled = { mean: states, first: states.subarray(0, width), last: states.subarray(-width) }[model.pooling];
  const sum = new Float32Array(width);
  for (let index = 0; index < pooled.length; index++) sum[index % width]! += pooled[index]!;
  const length = Math.hypot(...sum);
  return { vector: sum.map((value) => value / length), tokens: ids.length };
}

parentPort!.on("message", async (text: string) => parentPort!.postMessage(await embed(text)));
