import { randomInt } from "node:crypto";
import type { LlamaContextSequence, Token } from "node-llama-cpp";
import { messageOf } from "../../input/input-error.ts";
import { hash32 } from "../../numeric/random.ts";
import type { Model, ModelRequest, Reply } from "../model.ts";
import { ProviderError } from "../provider-error.ts";
import type { ChatTokenizer } from "./chat-tokenizer.ts";
import { promptChunks, reusableChunks } from "./prompt-chunks.ts";
import type { Runtime } from "./runtime.ts";

const DEFAULT_MAX_TOKENS = 256;

/** Answers one request at a time on one llama.cpp sequence. */
export class LlamaChat implements Model {
  readonly concurrency = 1;
  private queue: Promise<unknown> = Promise.resolve();
  /** The chunks of the last prompt that the KV cache holds. */
  private evaluated: number[][] = [];
  private isClosed = false;

  constructor(
    readonly spec: string,
    private readonly runtime: Runtime,
    private readonly sequence: LlamaContextSequence,
    private readonly tokenizer: ChatTokenizer,
  ) {}

  price(): number {
    return 0;
  }

  async generate(request: ModelRequest): Promise<Reply> {
    const { signal } = request;
    signal?.throwIfAborted();
    const reply = this.queue.then(() => this.answer(request));
    this.queue = reply.catch(() => {});
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal?.reason);
      signal?.addEventListener("abort", abort, { once: true });
      reply
        .then(resolve, (error: unknown) => {
          const isKnown = error instanceof ProviderError;
          reject(isKnown ? error : new ProviderError("crashed", `${this.spec} failed: ${messageOf(error)}`));
        })
        .finally(() => signal?.removeEventListener("abort", abort));
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const { model } = this.sequence;
    await this.queue;
    await model.dispose();
  }

  private async answer(request: ModelRequest): Promise<Reply> {
    const { messages, temperature = 0, maxTokens = DEFAULT_MAX_TOKENS, seed, signal } = request;
    this.beforeStep(signal);
    const prompt = this.tokenizer.encode(messages);
    // node-llama-cpp keeps one place free, and would drop the start of the prompt to do so.
    const capacity = Math.min(this.sequence.contextSize, this.sequence.model.trainContextSize) - 1;
    if (prompt.length >= capacity) {
      throw new ProviderError(
        "bad-request",
        `The prompt has ${prompt.length} tokens, and ${this.spec} has room for ${capacity} with the reply. Shorten the prompt.`,
      );
    }
    const limit = Math.min(maxTokens, capacity - prompt.length);
    const samples = this.sequence.evaluate(await this.prefill(prompt, signal), {
      temperature,
      topK: 0,
      topP: 1,
      // Hashed, since llama.cpp takes 32 bits and reads the highest value as "random".
      seed: seed === undefined ? randomInt(2 ** 31) : hash32(String(seed)) >>> 1,
      yieldEogToken: true,
    });
    const output: number[] = [];
    let hasEnded = false;
    for await (const token of samples) {
      hasEnded = this.tokenizer.isEnd(token);
      output.push(token);
      if (hasEnded || output.length >= limit) break;
      this.beforeStep(signal);
    }
    return {
      text: this.tokenizer.decode(hasEnded ? output.slice(0, -1) : output),
      finish: hasEnded ? "stop" : "length",
      usage: { inputTokens: prompt.length, outputTokens: output.length, usd: 0 },
    };
  }

  /** Brings the KV cache up to the prompt's last chunk, and returns that chunk. */
  private async prefill(prompt: number[], signal?: AbortSignal): Promise<Token[]> {
    const chunks = promptChunks(prompt, this.tokenizer.isEnd) as Token[][];
    this.evaluated = chunks.slice(0, reusableChunks(this.evaluated, chunks));
    const start = this.evaluated.flat().length;
    await this.sequence.eraseContextTokenRanges([{ start, end: this.sequence.nextTokenIndex }]);
    for (const chunk of chunks.slice(this.evaluated.length, -1)) {
      await this.sequence.evaluateWithoutGeneratingNewTokens(chunk);
      this.evaluated.push(chunk);
      this.beforeStep(signal);
    }
    return chunks.at(-1)!;
  }

  private beforeStep(signal?: AbortSignal): void {
    signal?.throwIfAborted();
    if (this.isClosed) throw new ProviderError("crashed", `${this.spec} has been closed.`);
    this.runtime.fitThreads();
  }
}
