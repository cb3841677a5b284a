import type { EmbeddingSource } from "../embedding.ts";
import { ProviderError } from "../provider-error.ts";
import type { Spec } from "../spec.ts";
import { addUsage, NO_USAGE } from "../usage.ts";
import { type CompletionUsage, completionUsage } from "./chat-completions.ts";
import { notAReply } from "./failures.ts";
import { postJson } from "./http.ts";
import { type Price, pricedUsage, priceOf } from "./prices.ts";
import { deploymentEndpoint, endpoint, keyHeader, type Service, serviceOf } from "./service.ts";

type EmbedBatch = EmbeddingSource["embedBatch"];

/** OpenAI refuses a text of over 8,192 tokens, and a token is at least a byte. */
const LONGEST_TEXT_BYTES = 8000;
/** Any embedder takes a text this short, so its refusal has another cause. */
const SHORTEST_CUT = 64;
const TOO_LONG = /too (large|long)|larger than|context (length|size|window)|maximum.*tokens|less than \d+ tokens/i;

export async function openServiceEmbedder(spec: Spec): Promise<EmbeddingSource> {
  const service = serviceOf(spec);
  const price = await priceOf(spec, service);
  const format = spec.source === "google" ? gemini : spec.source === "ollama" ? ollama : openAi;
  const embedBatch = shortening(format(spec, service, price));
  return {
    price: (inputTokens) => price(inputTokens, 0),
    embedBatch: (texts, signal) => embedBatch(texts.map(acceptable), signal),
  };
}

/** One empty or overlong text would have its whole batch refused. */
function acceptable(text: string): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(LONGEST_TEXT_BYTES));
  return text.slice(0, read) || " ";
}

/** A server's own limit shows only when it refuses a batch. That is halved until the long text is alone, and then the text. */
function shortening(embedBatch: EmbedBatch): EmbedBatch {
  const embed: EmbedBatch = async (texts, signal) => {
    try {
      return await embedBatch(texts, signal);
    } catch (error) {
      const isRefused = error instanceof ProviderError && error.kind === "bad-request";
      if (!isRefused || !TOO_LONG.test(error.details.explanation ?? "")) throw error;
      if (texts.length === 1) {
        const characters = [...texts[0]!];
        if (characters.length <= SHORTEST_CUT) throw error;
        return embed([characters.slice(0, characters.length / 2).join("")], signal);
      }
    }
    const first = await embed(texts.slice(0, texts.length / 2), signal);
    const second = await embed(texts.slice(texts.length / 2), signal).catch((error: unknown) => {
      if (error instanceof ProviderError) error.details.usage = addUsage(first.usage, error.details.usage ?? NO_USAGE);
      throw error;
    });
    return { vectors: [first.vectors, second.vectors].flat(), usage: addUsage(first.usage, second.usage) };
  };
  return embed;
}

function openAi(spec: Spec, service: Service, price: Price): EmbedBatch {
  type Body = { data?: { index?: number; embedding?: unknown }[]; usage?: CompletionUsage };
  const url = deploymentEndpoint(service, spec.name, "embeddings");
  return async (input, signal) => {
    const body = { model: spec.name, input, encoding_format: "float" };
    const reply = await postJson<Body>(service, { url, headers: keyHeader(service), body, signal });
    if (!Array.isArray(reply.data)) throw notAReply(service, JSON.stringify(reply));
    const rows = reply.data.toSorted((first, second) => (first?.index ?? 0) - (second?.index ?? 0));
    return { vectors: rows.map((row) => row?.embedding), usage: completionUsage(spec, price, reply.usage) };
  };
}

function gemini(spec: Spec, service: Service, price: Price): EmbedBatch {
  type Body = { embeddings?: { values?: unknown }[]; usageMetadata?: { promptTokenCount?: number } };
  const model = spec.name.includes("/") ? spec.name : `models/${spec.name}`;
  const url = endpoint(service, `${model}:batchEmbedContents`);
  return async (texts, signal) => {
    const body = { requests: texts.map((text) => ({ model, content: { parts: [{ text }] } })) };
    const reply = await postJson<Body>(service, { url, headers: { "x-goog-api-key": service.key! }, body, signal });
    if (!Array.isArray(reply.embeddings)) throw notAReply(service, JSON.stringify(reply));
    const usage = pricedUsage(price, { input: reply.usageMetadata?.promptTokenCount, output: 0 });
    return { vectors: reply.embeddings.map((row) => row?.values), usage };
  };
}

function ollama(spec: Spec, service: Service, price: Price): EmbedBatch {
  type Body = { embeddings?: unknown; prompt_eval_count?: number };
  const url = endpoint(service, "api/embed");
  return async (input, signal) => {
    const body = { model: spec.name, input };
    const reply = await postJson<Body>(service, { url, headers: keyHeader(service), body, signal });
    if (!Array.isArray(reply.embeddings)) throw notAReply(service, JSON.stringify(reply));
    return { vectors: reply.embeddings, usage: pricedUsage(price, { input: reply.prompt_eval_count ?? 0, output: 0 }) };
  };
}
