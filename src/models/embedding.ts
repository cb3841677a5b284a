import type { Embedder } from "./model.ts";
import { ProviderError } from "./provider-error.ts";
import { type RetryOptions, retrier } from "./retry.ts";
import type { Usage } from "./usage.ts";
import { addUsage, NO_USAGE } from "./usage.ts";

/** Embeds one batch. Its vectors are checked and normalised by `embedderFrom`. */
export interface EmbeddingSource {
  embedBatch(texts: string[], signal: AbortSignal): Promise<{ vectors: unknown; usage: Usage }>;
  price(inputTokens: number): number | null;
}

/** Within every service's limits for one request. The tightest is Google's, of 100 texts. */
const BATCH_TEXTS = 96;
/** OpenAI takes 300,000 tokens in a request, and a token is at least a byte. */
const BATCH_BYTES = 250_000;

/** Batches are retried one by one, so a failure never pays again for those before it. */
export function embedderFrom(spec: string, source: EmbeddingSource, options: RetryOptions): Embedder {
  const call = retrier(spec, options);
  let dimensions: number | undefined;

  async function embedBatch(texts: string[], signal: AbortSignal): Promise<{ vectors: Float32Array[]; usage: Usage }> {
    const { vectors, usage } = await source.embedBatch(texts, signal);
    const rows = Array.isArray(vectors) ? vectors.map(unitVector) : [];
    const length = dimensions ?? rows[0]?.length;
    if (rows.length !== texts.length || rows.some((row) => row === undefined || row.length !== length)) {
      const expected = "one list of numbers for each text, all of one length and none all zeros";
      throw new ProviderError("crashed", `${spec} did not return ${expected}. Check that it is an embedder.`, {
        usage,
      });
    }
    dimensions = length;
    return { vectors: rows as Float32Array[], usage };
  }

  return {
    spec,
    builtIn: false,
    price: source.price,
    async embed(texts, signal, retrying) {
      const vectors: Float32Array[] = [];
      let usage = NO_USAGE;
      try {
        for (const batch of batchesOf(texts)) {
          const embedded = await call((attemptSignal) => embedBatch(batch, attemptSignal), signal, retrying);
          vectors.push(...embedded.vectors);
          usage = addUsage(usage, embedded.usage);
        }
      } catch (error) {
        if (error instanceof ProviderError && vectors.length > 0) {
          error.details.usage = addUsage(usage, error.details.usage ?? NO_USAGE);
        }
        throw error;
      }
      return { vectors, usage };
    },
  };
}

function* batchesOf(texts: string[]): Generator<string[]> {
  let batch: string[] = [];
  let bytes = 0;
  for (const text of texts) {
    const size = Buffer.byteLength(text);
    if (batch.length === BATCH_TEXTS || (batch.length > 0 && bytes + size > BATCH_BYTES)) {
      yield batch;
      batch = [];
      bytes = 0;
    }
    batch.push(text);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}

function unitVector(row: unknown): Float32Array | undefined {
  if (!Array.isArray(row) && !ArrayBuffer.isView(row)) return undefined;
  const values = Array.from(row as ArrayLike<number>);
  if (!values.every(Number.isFinite)) return undefined;
  const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
  return length > 0 ? Float32Array.from(values, (value) => value / length) : undefined;
}
