import type { Reply } from "../model.ts";
import { safeQuote } from "../redact.ts";
import type { Spec } from "../spec.ts";
import type { Usage } from "../usage.ts";
import { reportedAmount } from "../usage.ts";
import { effortOf } from "./effort.ts";
import { notAReply } from "./failures.ts";
import { postJson } from "./http.ts";
import { type Price, pricedUsage } from "./prices.ts";
import { deploymentEndpoint, keyHeader, type Service } from "./service.ts";
import { namedSchema } from "./strict-schema.ts";
import { argumentsObject, providerDataOf } from "./tool-calls.ts";
import { citing } from "./web-search.ts";
import type { WireFormat, WireMessage, WireReply, WireRequest } from "./wire-format.ts";

export interface CompletionUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number };
  /** Where LiteLLM reports cache writes. */
  cache_creation_input_tokens?: number;
  completion_tokens_details?: { reasoning_tokens?: number };
  /** OpenRouter's charge. With the user's own upstream key it is only a fee, on top of the upstream cost. */
  cost?: number;
  is_byok?: boolean;
  cost_details?: { upstream_inference_cost?: number };
}

interface ChatMessage {
  content?: unknown;
  refusal?: unknown;
  reasoning_content?: unknown;
  reasoning?: unknown;
  reasoning_details?: unknown;
  annotations?: unknown;
  tool_calls?: { id?: string; function?: { name?: string; arguments?: unknown }; extra_content?: unknown }[];
}

/** Reasoning that a server needs back with a call: Gemini's on the call, OpenRouter's and DeepSeek's on the turn. */
interface Echo {
  call?: object;
  turn?: object;
}

interface Completion {
  choices?: {
    message?: ChatMessage;
    finish_reason?: string;
    error?: unknown;
  }[];
  error?: unknown;
  usage?: CompletionUsage;
}

const BEDROCK_OPENAI_MODEL = /^([\w-]+\.)?openai\./;
const FINISHES: Record<string, Reply["finish"]> = {
  length: "length",
  max_tokens: "length",
  model_length: "length",
  content_filter: "filtered",
  refusal: "refusal",
};
const WHOLE_FINISH =
  /^(stop(_sequence|ped)?|eos(_token)?|end(_turn)?|completed?|finished|normal|tool_(calls?|use)|function_call)$/;
/** The server gave up part-way, so the text is not the model's whole answer. */
const BROKEN_FINISHES = new Set(["error", "abort", "insufficient_system_resource"]);

/** OpenAI's chat completions, which every proxy and compatible server speaks. */
export function chatCompletionsFormat(spec: Spec, service: Service, price: Price): WireFormat {
  const url = deploymentEndpoint(service, spec.name, "chat/completions");
  const headers = keyHeader(service);
  const isOpenRouter = spec.source === "openrouter";
  return {
    canSearch: isOpenRouter,
    async ask(request) {
      const { messages, temperature, maxTokens, tools, schema, reasoning, signal } = request;
      const plugins = request.webSearch && isOpenRouter ? [{ id: "web" }] : undefined;
      const body = {
        model: spec.name,
        messages: messages.map(chatMessage),
        temperature,
        [request.dialect.limitField]: maxTokens,
        tools: tools?.map((tool) => ({ type: "function", function: tool })),
        response_format: schema && { type: "json_schema", json_schema: namedSchema(schema) },
        ...(isOpenRouter ? { reasoning: openRouterReasoning(request) } : { reasoning_effort: effortOf(request) }),
        plugins,
      };
      const completion = await postJson<Completion>(service, { url, headers, body, signal });
      const usage = completionUsage(spec, price, completion.usage);
      // The plugin's fee depends on the engine that OpenRouter picks, so only its reported cost holds it.
      const lacksFee = plugins !== undefined && reportedAmount(completion.usage?.cost) === undefined;
      const said = replyFrom(service, completion, lacksFee ? { ...usage, usd: null } : usage, request);
      const reply = BEDROCK_OPENAI_MODEL.test(spec.name) ? withThinkTags(said) : said;
      // OpenAI refuses a setting that a model lacks. Other servers drop it without a word.
      const mayDropSettings = isOpenRouter || spec.source === "compat";
      if (mayDropSettings && reasoning && reasoning !== "none" && !hasReasoned(reply, completion)) {
        request.warn("A reply shows no reasoning, so the server may be ignoring the reasoning setting.");
      }
      return reply;
    },
  };
}

/** Bedrock opens the text with the reasoning, in a tag that elsewhere may be part of an answer. */
function withThinkTags(reply: WireReply): WireReply {
  if (!reply.text.startsWith("<reasoning>")) return reply;
  return { ...reply, text: reply.text.replace("<reasoning>", "<think>").replace("</reasoning>", "</think>") };
}

function hasReasoned({ reasoning, text }: WireReply, { usage }: Completion): boolean {
  return Boolean(reasoning || usage?.completion_tokens_details?.reasoning_tokens) || /<\/(think|thought)/i.test(text);
}

function openRouterReasoning({ reasoning }: WireRequest): object | undefined {
  if (reasoning === undefined) return undefined;
  return typeof reasoning === "number" && reasoning > 0 ? { max_tokens: reasoning } : { effort: reasoning || "none" };
}

function chatMessage({ role, content, toolCalls, toolCallId }: WireMessage): object {
  if (toolCalls === undefined) return { role, content, tool_call_id: toolCallId };
  const tool_calls = toolCalls.map((call) => ({
    id: call.id,
    type: "function",
    // Servers that fill in a chat template parse these again, and fail on text that is not JSON.
    function: { name: call.name, arguments: JSON.stringify(argumentsObject(call)) },
    ...providerDataOf<Echo>(call, "chat")?.call,
  }));
  return { role, content: content || null, tool_calls, ...providerDataOf<Echo>(toolCalls[0], "chat")?.turn };
}

export function completionUsage(spec: Spec, price: Price, usage: CompletionUsage | undefined): Usage {
  const input = reportedAmount(usage?.prompt_tokens);
  // Some servers leave reasoning out of the completion's tokens, but not out of the total.
  const beyondInput = input === undefined ? 0 : (reportedAmount(usage?.total_tokens) ?? 0) - input;
  const output = Math.max(reportedAmount(usage?.completion_tokens) ?? 0, beyondInput);
  const cache = usage?.prompt_tokens_details;
  const written = cache?.cache_write_tokens ?? usage?.cache_creation_input_tokens;
  const priced = pricedUsage(price, { input, output, cached: cache?.cached_tokens, written });
  const cost = spec.source === "openrouter" ? reportedAmount(usage?.cost) : undefined;
  if (cost === undefined) return priced;
  const upstream = usage?.is_byok ? (reportedAmount(usage.cost_details?.upstream_inference_cost) ?? 0) : 0;
  return { ...priced, usd: cost + upstream };
}

function replyFrom(service: Service, completion: Completion, usage: Usage, { warn }: WireRequest): WireReply {
  const choice = completion.choices?.[0];
  const reason = String(choice?.finish_reason ?? "").toLowerCase();
  let finish = WHOLE_FINISH.test(reason) ? "stop" : FINISHES[reason];
  const error = completion.error || choice?.error;
  const hasMessage = typeof choice?.message === "object" && choice.message !== null;
  if (error || BROKEN_FINISHES.has(reason) || (!hasMessage && (finish ?? "stop") === "stop")) {
    throw notAReply(service, JSON.stringify(error ? { error } : completion), completion.usage ? usage : undefined);
  }
  if (finish === undefined && reason !== "") {
    warn(`The server ended a reply for "${safeQuote(reason, service.secrets)}", so it counts as cut off.`);
    finish = "length";
  }
  const { content, refusal, reasoning_content, reasoning, annotations } = choice?.message ?? {};
  const declined = textIn(refusal);
  return {
    text: textIn(content) || declined,
    reasoning: textIn(reasoning_content) || textIn(reasoning) || thinkingIn(content),
    toolCalls: callsIn(choice?.message ?? {}),
    finish: declined === "" ? finish : "refusal",
    usage,
    ...citing(Array.isArray(annotations) && annotations.map((annotation) => annotation?.url_citation)),
  };
}

function callsIn({ tool_calls, reasoning_content, reasoning_details }: ChatMessage): WireReply["toolCalls"] {
  const turn = { ...(!!reasoning_content && { reasoning_content }), ...(!!reasoning_details && { reasoning_details }) };
  return (Array.isArray(tool_calls) ? tool_calls : []).map((call, index) => {
    const chat: Echo = {
      ...(!!call?.extra_content && { call: { extra_content: call.extra_content } }),
      ...(index === 0 && Object.keys(turn).length > 0 && { turn }),
    };
    const providerData = chat.call || chat.turn ? { chat } : undefined;
    return { id: call?.id, name: call?.function?.name ?? "", arguments: call?.function?.arguments, providerData };
  });
}

/** Content is a string, or on some servers a list of typed parts. */
function textIn(content: unknown): string {
  if (typeof content === "string") return content;
  return Array.isArray(content) ? content.map((part) => (part?.type === "text" ? textIn(part.text) : "")).join("") : "";
}

function thinkingIn(content: unknown): string {
  return Array.isArray(content) ? content.map((part) => textIn(part?.thinking)).join("") : "";
}
