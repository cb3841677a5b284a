import type { Reply } from "../model.ts";
import type { Spec } from "../spec.ts";
import { effortOf } from "./effort.ts";
import { notAReply } from "./failures.ts";
import { postJson } from "./http.ts";
import { type Price, pricedUsage } from "./prices.ts";
import { endpoint, keyHeader, type Service } from "./service.ts";
import { namedSchema } from "./strict-schema.ts";
import { argumentsText, providerDataOf } from "./tool-calls.ts";
import { citing, withSearchFee } from "./web-search.ts";
import type { WireFormat, WireMessage, WireReply } from "./wire-format.ts";

interface Item {
  type?: string;
  action?: { type?: string };
  content?: { text?: string; refusal?: string; annotations?: unknown[] }[];
  summary?: { text?: string }[];
  encrypted_content?: string;
  call_id?: string;
  name?: string;
  arguments?: unknown;
}

interface Response {
  status?: string;
  incomplete_details?: { reason?: string };
  error?: unknown;
  output?: Item[];
  usage?: {
    input_tokens?: number;
    output_tokens?: number;
    input_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number };
  };
}

const EARLY_FINISHES: Record<string, Reply["finish"]> = { max_output_tokens: "length", content_filter: "filtered" };

/** OpenAI's Responses API, which is the only way to its search tool and to some of its models. */
export function responsesFormat(spec: Spec, service: Service, price: Price): WireFormat {
  const url = endpoint(service, "responses");
  const canSearch = spec.source === "openai";
  return {
    canSearch,
    async ask(request) {
      const { messages, temperature, maxTokens, schema, signal } = request;
      const effort = effortOf(request);
      const tools = [
        // Here a tool is strict unless it says otherwise, which would make its optional arguments required.
        ...(request.tools ?? []).map((tool) => ({ type: "function", ...tool, strict: false })),
        ...(request.webSearch && canSearch ? [{ type: "web_search" }] : []),
      ];
      const body = {
        model: spec.name,
        input: messages.flatMap(itemsFrom),
        temperature,
        max_output_tokens: maxTokens,
        tools: tools.length > 0 ? tools : undefined,
        text: schema && { format: { type: "json_schema", ...namedSchema(schema) } },
        reasoning: effort && { effort },
        // Unlike chat completions, this API keeps conversations unless it is told not to.
        store: false,
        include: request.tools && request.dialect.showsThoughts ? ["reasoning.encrypted_content"] : undefined,
      };
      const response = await postJson<Response>(service, { url, headers: keyHeader(service), body, signal });
      return replyFrom(service, price, response);
    },
  };
}

function itemsFrom({ role, content, toolCalls, toolCallId }: WireMessage): object[] {
  if (role === "tool") return [{ type: "function_call_output", call_id: toolCallId, output: content }];
  if (toolCalls === undefined) return [{ role, content }];
  return [
    ...(providerDataOf<Item[]>(toolCalls[0], "responses") ?? []),
    ...(content === "" ? [] : [{ role, content }]),
    ...toolCalls.map((call) => ({
      type: "function_call",
      call_id: call.id,
      name: call.name,
      arguments: argumentsText(call),
    })),
  ];
}

function replyFrom(service: Service, price: Price, response: Response): WireReply {
  const output = Array.isArray(response.output) ? response.output : [];
  const itemsOf = (type: string): Item[] => output.filter((item) => item?.type === type);
  // Opening a page, or looking inside one, has no fee.
  const searches = itemsOf("web_search_call").filter(({ action }) => (action?.type ?? "search") === "search");
  const { input_tokens: input, output_tokens, input_tokens_details: cache } = response.usage ?? {};
  const counts = { input, output: output_tokens, cached: cache?.cached_tokens, written: cache?.cache_write_tokens };
  const usage = withSearchFee(pricedUsage(price, counts), price, searches.length);
  const finish = response.status === "completed" ? "stop" : EARLY_FINISHES[response.incomplete_details?.reason ?? ""];
  if (finish === undefined || response.error) {
    throw notAReply(service, JSON.stringify(response), response.usage ? usage : undefined);
  }
  const parts = itemsOf("message").flatMap(({ content }) => content ?? []);
  const thoughts = itemsOf("reasoning").flatMap(({ summary, content }) => [...(summary ?? []), ...(content ?? [])]);
  const sealed = itemsOf("reasoning").filter((item) => item.encrypted_content);
  return {
    text: parts.map((part) => part.text ?? part.refusal ?? "").join("\n\n"),
    reasoning: thoughts.map(({ text }) => text).join("\n\n"),
    toolCalls: itemsOf("function_call").map((call, index) => ({
      id: call.call_id,
      name: call.name ?? "",
      arguments: call.arguments,
      providerData: index === 0 && sealed.length > 0 ? { responses: sealed } : undefined,
    })),
    finish: parts.some((part) => part.refusal) ? "refusal" : finish,
    usage,
    ...citing(parts.flatMap((part) => part.annotations ?? [])),
  };
}
