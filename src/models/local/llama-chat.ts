import { randomInt } from "node:crypto";
import type { LlamaContextSequence, LlamaGrammarEvaluationState, Token } from "node-llama-cpp";
import { messageOf } from "../../input/input-error.ts";
import { hash32 } from "../../numeric/random.ts";
import { digest } from "../../runs/digest.ts";
import type { Model, ModelRequest, ModelSettings, Reply } from "../model.ts";
import { ProviderError } from "../provider-error.ts";
import type { ChatTokenizer } from "./chat-tokenizer.ts";
import { IDS_ONLY } from "./gguf-vocabulary.ts";
import { type LocalSettings, localSettings } from "./local-settings.ts";
import { promptChunks, reusableChunks } from "./prompt-chunks.ts";
import type { Runtime } from "./runtime.ts";
import { schemaGrammar } from "./schema-grammar.ts";
import { readToolCalls } from "./tool-calls.ts";

const DEFAULT_MAX_TOKENS = 256;
/** Mistral's templates take no other length. */
const CALL_ID_LENGTH = 9;

/** Answers one request at a time on one llama.cpp sequence. */
export class LlamaChat implements Model {
  readonly concurrency = 1;
  readonly callsTools: boolean;
  readonly followsSchema: boolean;
  private readonly applied: LocalSettings;
  private queue: Promise<unknown> = Promise.resolve();
  /** The chunks of the last prompt that the KV cache holds. */
  private evaluated: number[][] = [];
  private isClosed = false;

  constructor(
    readonly spec: string,
    private readonly runtime: Runtime,
    private readonly sequence: LlamaContextSequence,
    private readonly tokenizer: ChatTokenizer,
    readonly settings?: ModelSettings,
  ) {
    this.callsTools = tokenizer.callMarkers !== undefined;
    this.followsSchema = sequence.model.fileInfo.metadata.tokenizer?.ggml.pre !== IDS_ONLY;
    this.applied = localSettings(spec, settings ?? {}, tokenizer.hasThinkingSwitch);
  }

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
    const { messages, tools = [], temperature = 0, maxTokens = DEFAULT_MAX_TOKENS, seed, signal } = request;
    this.beforeStep(signal);
    if (!this.callsTools && (tools.length > 0 || messages.some(({ toolCalls }) => toolCalls?.length))) {
      throw new ProviderError(
        "bad-request",
        `${this.spec} cannot take tools, since its chat template does not show tools and write their calls as JSON. Name a model whose template does, or serve this one and use compat:.`,
      );
    }
    const prompt = this.tokenizer.encode({ messages, tools, thinks: this.applied.thinks });
    // node-llama-cpp keeps one place free, and would drop the start of the prompt to do so.
    const capacity = Math.min(this.sequence.contextSize, this.sequence.model.trainContextSize) - 1;
    if (prompt.length >= capacity) {
      throw new ProviderError(
        "bad-request",
        `The prompt has ${prompt.length} tokens, and ${this.spec} has room for ${capacity} with the reply. Shorten the prompt.`,
      );
    }
    const limit = Math.min(maxTokens, capacity - prompt.length);
    const { grammarEvaluationState, warnings } = await this.constraint(request);
    const samples = this.sequence.evaluate(await this.prefill(prompt, signal), {
      temperature,
      ...this.applied.sampling,
      grammarEvaluationState,
      // Hashed, since llama.cpp takes 32 bits and reads the highest value as "random".
      seed: seed === undefined ? randomInt(2 ** 31) : hash32(String(seed)) >>> 1,
      yieldEogToken: true,
    });
    const output: number[] = [];
    let hasEnded = false;
    for await (const token of samples) {
      // A finished grammar allows any token that llama.cpp takes for an end, and nothing after it.
      const endsGrammar = grammarEvaluationState !== undefined && this.sequence.model.isEogToken(token);
      hasEnded = endsGrammar || this.tokenizer.isEnd(token);
      output.push(token);
      if (hasEnded || output.length >= limit) break;
      this.beforeStep(signal);
    }
    const written = hasEnded ? output.slice(0, -1) : output;
    warnings.push(...this.applied.warnings);
    return {
      text: this.tokenizer.decode(written),
      ...(hasEnded && tools.length > 0 && this.callsIn(written, prompt)),
      finish: hasEnded ? "stop" : "length",
      usage: { inputTokens: prompt.length, outputTokens: output.length, usd: 0 },
      ...(warnings.length > 0 && { warnings }),
    };
  }

  /** What holds the reply to the request's schema. */
  private async constraint({
    schema,
    tools = [],
  }: ModelRequest): Promise<{ grammarEvaluationState?: LlamaGrammarEvaluationState; warnings: string[] }> {
    if (!schema || !this.followsSchema) return { warnings: [] };
    if (tools.length > 0) {
      return {
        warnings: [`${this.spec} does not enforce a schema while it has tools, since that would prevent calls.`],
      };
    }
    const { LlamaGrammarEvaluationState: State } = await import("node-llama-cpp");
    const { grammar, unenforced } = await schemaGrammar(this.runtime.llama, schema);
    return {
      grammarEvaluationState: new State({ model: this.sequence.model, grammar }),
      warnings: unenforced.map((keyword) => `${this.spec} does not enforce the schema keyword "${keyword}".`),
    };
  }

  private callsIn(written: number[], prompt: number[]): Pick<Reply, "text" | "toolCalls"> | undefined {
    const markers = this.tokenizer.callMarkers!;
    const { text, calls } = readToolCalls(this.tokenizer.decode(written, markers.open + markers.close), markers);
    if (calls.length === 0) return undefined;
    // Not random, since a template may write the id into the next prompt.
    const idOf = (index: number): string => digest(JSON.stringify([prompt, index])).slice(0, CALL_ID_LENGTH);
    return { text, toolCalls: calls.map((call, index) => ({ id: idOf(index), ...call })) };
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
