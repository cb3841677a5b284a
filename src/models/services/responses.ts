import type { ModelRequest, Reply } from "../model.ts";
import { notAReply } from "./failures.ts";
import { postJson } from "./http.ts";
import { type Price, pricedUsage } from "./prices.ts";
import { bearer, endpoint, type Service } from "./service.ts";
import { citing, withSearchFee } from "./web-search.ts";

interface Response {
  status?: string;
  incomplete_details?: { reason?: string };
  error?: unknown;
  output?: {
    type?: string;
    action?: { type?: string };
    content?: { text?: string; refusal?: string; annotations?: unknown[] }[];
  }[];
  usage?: { input_tokens?: number; output_tokens?: number; input_tokens_details?: { cached_tokens?: number } };
}

const EARLY_FINISHES: Record<string, Reply["finish"]> = { max_output_tokens: "length", content_filter: "filtered" };

/** OpenAI offers its search tool only through the Responses API. */
export async function searchWithResponses(
  service: Service,
  model: string,
  price: Price,
  { messages, temperature, maxTokens, signal }: ModelRequest,
): Promise<Reply> {
  const body = JSON.stringify({
    model,
    input: messages,
    temperature,
    max_output_tokens: maxTokens,
    tools: [{ type: "web_search" }],
    // Unlike chat completions, this API keeps conversations unless it is told not to.
    store: false,
  });
  const url = endpoint(service, "responses");
  const response = await postJson<Response>(service, { url, headers: bearer(service), body, signal });
  const output = Array.isArray(response.output) ? response.output : [];
  // Opening a page, or looking inside one, has no fee.
  const searches = output.filter(
    (item) => item?.type === "web_search_call" && (item.action?.type ?? "search") === "search",
  );
  const { input_tokens, output_tokens, input_tokens_details } = response.usage ?? {};
  const counts = { input: input_tokens, output: output_tokens, cached: input_tokens_details?.cached_tokens };
  const usage = withSearchFee(pricedUsage(price, counts), price, searches.length);
  const finish = response.status === "completed" ? "stop" : EARLY_FINISHES[response.incomplete_details?.reason ?? ""];
  if (finish === undefined || response.error) {
    throw notAReply(service, JSON.stringify(response), response.usage ? usage : undefined);
  }
  const parts = output.flatMap((item) => (item?.type === "message" ? (item.content ?? []) : []));
  return {
    text: parts.map((part) => part.text ?? part.refusal ?? "").join("\n\n"),
    finish: parts.some((part) => part.refusal) ? "refusal" : finish,
    usage,
    ...citing(parts.flatMap((part) => part.annotations ?? [])),
  };
}
