import type { ActiveRun } from "../runs/active-run.ts";
import { digest } from "../runs/digest.ts";
import { RunStopped } from "../runs/run-stopped.ts";
import type { Embedder, Embeddings, Retrying } from "./model.ts";
import { ProviderError } from "./provider-error.ts";
import { callSender, estimateTokens } from "./recorded-calls.ts";

const BATCH_SIZE = 64;

/** Embeds texts within a run, each at most once, even across a resume. */
export type Embed = (texts: readonly string[]) => Promise<Float32Array[]>;

export function recordedEmbedder(embedder: Embedder, run: ActiveRun): Embed {
  const send = callSender(run, embedder);
  const known = new Map<string, Promise<Float32Array>>();

  async function embedBatch(texts: string[]): Promise<Embeddings> {
    // Work that costs nothing may go on after a cap, so that the run can still report.
    if (!embedder.builtIn || run.isInterrupted) run.throwIfStopped();
    const embed = (retrying?: Retrying): Promise<Embeddings> => embedder.embed(texts, run.signal, retrying);
    const save = ({ vectors }: Embeddings): null => {
      run.store.saveVectors(texts.map((text, index) => [digest(text), vectors[index]!]));
      return null;
    };
    try {
      if (embedder.builtIn) {
        const embeddings = await embed();
        save(embeddings);
        return embeddings;
      }
      const joined = texts.join("\n");
      const reservedUsd = embedder.price(estimateTokens(joined));
      const intent = { key: `embedder/${digest(joined)}`, role: "embedder", model: embedder.spec, reservedUsd };
      return await send(() => intent, embed, save);
    } catch (error) {
      // Nothing can stand in for a missing vector.
      throw error instanceof ProviderError ? run.stop(new RunStopped("provider", error.message)) : error;
    }
  }

  return (texts) => {
    const missing: string[] = [];
    for (const text of new Set(texts)) {
      if (known.has(text)) continue;
      const stored = run.store.vector(digest(text));
      if (stored) known.set(text, Promise.resolve(stored));
      else missing.push(text);
    }
    let previous: Promise<unknown> = Promise.resolve();
    for (let start = 0; start < missing.length; start += BATCH_SIZE) {
      const batch = missing.slice(start, start + BATCH_SIZE);
      const embedded = previous.then(() => {
        // A local model can take minutes over a dataset.
        if (missing.length > BATCH_SIZE) run.progress({ stage: "embed", done: start, total: missing.length });
        return embedBatch(batch);
      });
      previous = embedded;
      for (const [index, text] of batch.entries()) {
        known.set(
          text,
          embedded.then(({ vectors }) => vectors[index]!),
        );
      }
    }
    return Promise.all(texts.map((text) => known.get(text)!));
  };
}
