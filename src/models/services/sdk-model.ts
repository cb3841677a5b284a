import type { AnthropicProvider } from "@ai-sdk/anthropic";
import { messageOf } from "../../input/input-error.ts";
import type { Message, ModelRequest, Reply } from "../model.ts";
import { ProviderError } from "../provider-error.ts";
import { safeQuote } from "../redact.ts";
import { notAReply } from "./failures.ts";
import { postJson } from "./http.ts";
import { type Price, pricedUsage } from "./prices.ts";
import type { Service } from "./service.ts";
import { citing, withSearchFee } from "./web-search.ts";

export type SdkModel = ReturnType<AnthropicProvider["languageModel"]>;
type SdkOptions = Parameters<SdkModel["doGenerate"]>[0];
type SdkResult = Awaited<ReturnType<SdkModel["doGenerate"]>>;

/** A vendor's search tool, and how to find its fees and citations in a response's body. */
export interface SdkSearch {
  tool: NonNullable<SdkOptions["tools"]>[number];
  read(body: unknown): { searches: number | undefined; citations: unknown[] };
}

/**
 * Asks a model of the AI SDK, which knows what each of a vendor's models accepts.
 * It is called below the SDK's `generateText`, which would retry by itself and print its warnings.
 */
export async function askSdk(
  service: Service,
  model: SdkModel,
  price: Price,
  { messages, temperature, maxTokens, signal }: ModelRequest,
  search?: SdkSearch,
): Promise<{ reply: Reply; body: unknown }> {
  const options = { prompt: promptFrom(messages), temperature, maxOutputTokens: maxTokens, abortSignal: signal };
  try {
    const result = await model.doGenerate({ ...options, tools: search && [search.tool] });
    return { reply: replyFrom(service, price, result, search), body: result.response?.body };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof ProviderError) throw error;
    const { responseBody, name } = error as { responseBody?: string; name?: string };
    if (name !== "AI_UnsupportedFunctionalityError") throw notAReply(service, responseBody ?? messageOf(error));
    const said = safeQuote(messageOf(error), service.key);
    throw new ProviderError("bad-request", `${service.spec} cannot take these messages (${said}). Change them.`);
  }
}

/** Sends the SDK's requests the way all others go, so that failures are read in one place. */
export function sdkFetch(service: Service): typeof fetch {
  return async (url, init) => {
    const headers = Object.fromEntries(new Headers(init?.headers));
    const post = { url: new URL(String(url)), headers, body: String(init?.body), signal: init?.signal ?? undefined };
    return Response.json(await postJson(service, post));
  };
}

function promptFrom(messages: Message[]): SdkOptions["prompt"] {
  return messages.map(({ role, content }) =>
    role === "system" ? { role, content } : { role, content: [{ type: "text", text: content }] },
  );
}

function replyFrom(service: Service, price: Price, result: SdkResult, search?: SdkSearch): Reply {
  const { inputTokens, outputTokens } = result.usage;
  const counts = { input: inputTokens.total, output: outputTokens.total, cached: inputTokens.cacheRead };
  const { searches, citations } = search?.read(result.response?.body) ?? { searches: 0 };
  const usage = withSearchFee(pricedUsage(price, counts), price, searches);
  const finish = finishFrom(result.finishReason);
  if (finish === undefined) {
    throw notAReply(service, JSON.stringify(result.response?.body), counts.input === undefined ? undefined : usage);
  }
  // Citations split a sentence into parts, but a search between two parts ends a paragraph.
  const paragraphs = [""];
  for (const part of result.content) {
    if (part.type === "tool-call") paragraphs.push("");
    else if (part.type === "text") paragraphs[paragraphs.length - 1] += part.text;
  }
  const warnings = result.warnings.map((warning) => {
    if (warning.type === "other") return `${service.spec}: ${warning.message}`;
    return `${service.spec}: ${warning.details ?? `${warning.feature} is not supported`}`;
  });
  return {
    text: paragraphs.filter(Boolean).join("\n\n"),
    reasoning: result.content.flatMap((part) => (part.type === "reasoning" ? [part.text] : [])).join("\n\n"),
    finish,
    usage,
    ...citing(citations),
    ...(warnings.length > 0 && { warnings }),
  };
}

/** `undefined` when the provider stopped for a reason of its own, so that the text may not be the whole answer. */
function finishFrom({ unified, raw }: SdkResult["finishReason"]): Reply["finish"] | undefined {
  if (raw === "refusal") return "refusal";
  if (unified === "content-filter" || raw === "LANGUAGE") return "filtered";
  return unified === "stop" || unified === "length" ? unified : undefined;
}
