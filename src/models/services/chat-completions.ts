import type { Model, ModelRequest, Reply, Usage } from "../model.ts";
import { ProviderError } from "../provider-error.ts";
import type { Spec } from "../spec.ts";
import { reportedAmount } from "../usage.ts";
import { notAReply } from "./failures.ts";
import { postJson } from "./http.ts";
import { type Price, pricedUsage, priceOf } from "./prices.ts";
import { searchWithResponses } from "./responses.ts";
import { bearer, endpoint, type Service, serviceOf } from "./service.ts";
import { citing } from "./web-search.ts";

export interface CompletionUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number };
  /** OpenRouter's charge. With the user's own upstream key it is only a fee, on top of the upstream cost. */
  cost?: number;
  is_byok?: boolean;
  cost_details?: { upstream_inference_cost?: number };
}

interface Completion {
  choices?: {
    message?: {
      content?: unknown;
      refusal?: unknown;
      reasoning_content?: unknown;
      reasoning?: unknown;
      annotations?: unknown;
    };
    finish_reason?: string;
    error?: unknown;
  }[];
  error?: unknown;
  usage?: CompletionUsage;
}

/** What this model accepts. Reasoning models reject the usual settings, and are known by saying so, not by name. */
interface Dialect {
  limitField: "max_tokens" | "max_completion_tokens";
  takesTemperature: boolean;
}

const FINISHES: Record<string, Reply["finish"]> = {
  length: "length",
  max_tokens: "length",
  model_length: "length",
  content_filter: "filtered",
  refusal: "refusal",
};
/** The server gave up part-way, so the text is not the model's whole answer. */
const BROKEN_FINISHES = new Set(["error", "abort", "insufficient_system_resource"]);
/** OpenAI may answer with status 400 and no usage when reasoning takes up the whole limit. */
const SPENT_ON_REASONING = /could not finish the message because max_tokens/i;

/** OpenAI's chat completions, which every proxy and compatible server speaks. */
export async function openChatCompletions(spec: Spec): Promise<Model> {
  const service = serviceOf(spec);
  const price = await priceOf(spec, service);
  const url = endpoint(service, "chat/completions");
  const headers = bearer(service);
  const dialect: Dialect = {
    limitField: url.hostname === "api.openai.com" ? "max_completion_tokens" : "max_tokens",
    takesTemperature: true,
  };

  async function send(request: ModelRequest, limitField: Dialect["limitField"]): Promise<Reply> {
    const { messages, temperature, maxTokens, webSearch, signal } = request;
    if (webSearch && spec.source === "openai") return searchWithResponses(service, spec.name, price, request);
    const plugins = webSearch && spec.source === "openrouter" ? [{ id: "web" }] : undefined;
    const body = JSON.stringify({ model: spec.name, messages, temperature, [limitField]: maxTokens, plugins });
    const completion = await postJson<Completion>(service, { url, headers, body, signal });
    const usage = completionUsage(spec, price, completion.usage);
    // The plugin's fee depends on the engine that OpenRouter picks, so only its reported cost holds it.
    const lacksFee = plugins !== undefined && reportedAmount(completion.usage?.cost) === undefined;
    return replyFrom(service, completion, lacksFee ? { ...usage, usd: null } : usage);
  }

  async function generate(request: ModelRequest): Promise<Reply> {
    const sent = { ...dialect };
    let reply: Reply;
    try {
      reply = await send(sent.takesTemperature ? request : { ...request, temperature: undefined }, sent.limitField);
    } catch (error) {
      if (error instanceof ProviderError && error.kind === "bad-request" && SPENT_ON_REASONING.test(error.message)) {
        return { text: "", finish: "length", usage: { inputTokens: 0, outputTokens: 0, usd: null } };
      }
      const change = changeAskedFor(error, sent, request);
      if (change === undefined) throw error;
      Object.assign(dialect, change);
      return generate(request);
    }
    if (request.temperature === undefined || sent.takesTemperature) return reply;
    return { ...reply, warnings: [`${spec.text} does not take a temperature, so it sampled at its own.`] };
  }

  return { spec: spec.text, canSearch: spec.source !== "compat", generate, price };
}

export function completionUsage(spec: Spec, price: Price, usage: CompletionUsage | undefined): Usage {
  const input = reportedAmount(usage?.prompt_tokens);
  // Some servers leave reasoning out of the completion's tokens, but not out of the total.
  const beyondInput = input === undefined ? 0 : (reportedAmount(usage?.total_tokens) ?? 0) - input;
  const output = Math.max(reportedAmount(usage?.completion_tokens) ?? 0, beyondInput);
  const priced = pricedUsage(price, { input, output, cached: usage?.prompt_tokens_details?.cached_tokens });
  const cost = spec.source === "openrouter" ? reportedAmount(usage?.cost) : undefined;
  if (cost === undefined) return priced;
  const upstream = usage?.is_byok ? (reportedAmount(usage.cost_details?.upstream_inference_cost) ?? 0) : 0;
  return { ...priced, usd: cost + upstream };
}

function changeAskedFor(error: unknown, sent: Dialect, request: ModelRequest): Partial<Dialect> | undefined {
  if (!(error instanceof ProviderError) || error.kind !== "bad-request") return undefined;
  if (!/unsupported|not support|deprecated/i.test(error.message)) return undefined;
  if (sent.limitField === "max_tokens" && error.message.includes("max_completion_tokens")) {
    return { limitField: "max_completion_tokens" };
  }
  const sentTemperature = sent.takesTemperature && request.temperature !== undefined;
  return sentTemperature && error.message.includes("temperature") ? { takesTemperature: false } : undefined;
}

function replyFrom(service: Service, completion: Completion, usage: Usage): Reply {
  const choice = completion.choices?.[0];
  const reason = String(choice?.finish_reason).toLowerCase();
  const finish = FINISHES[reason] ?? "stop";
  const error = completion.error || choice?.error;
  const hasMessage = typeof choice?.message === "object" && choice.message !== null;
  if (error || BROKEN_FINISHES.has(reason) || (!hasMessage && finish === "stop")) {
    throw notAReply(service, JSON.stringify(error ? { error } : completion), completion.usage ? usage : undefined);
  }
  const { content, refusal, reasoning_content, reasoning, annotations } = choice?.message ?? {};
  const declined = textIn(refusal);
  return {
    text: textIn(content) || declined,
    reasoning: textIn(reasoning_content) || textIn(reasoning) || thinkingIn(content),
    finish: declined === "" ? finish : "refusal",
    usage,
    ...citing(Array.isArray(annotations) && annotations.map((annotation) => annotation?.url_citation)),
  };
}

/** Content is a string, or on some servers a list of typed parts. */
function textIn(content: unknown): string {
  if (typeof content === "string") return content;
  return Array.isArray(content) ? content.map((part) => (part?.type === "text" ? textIn(part.text) : "")).join("") : "";
}

function thinkingIn(content: unknown): string {
  return Array.isArray(content) ? content.map((part) => textIn(part?.thinking)).join("") : "";
}
