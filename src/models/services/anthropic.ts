import { createAnthropic } from "@ai-sdk/anthropic";
import type { Model, ModelRequest, Reply, Usage } from "../model.ts";
import { ProviderError } from "../provider-error.ts";
import type { Spec } from "../spec.ts";
import { addUsage, NO_USAGE, reportedAmount } from "../usage.ts";
import { priceOf } from "./prices.ts";
import { askSdk, type SdkModel, type SdkSearch, sdkFetch } from "./sdk-model.ts";
import { serviceOf } from "./service.ts";
import { citing } from "./web-search.ts";

interface Block {
  type: string;
  citations?: unknown[] | null;
}

interface MessageBody {
  content: Block[];
  stop_reason?: string;
  usage: { server_tool_use?: { web_search_requests?: number } | null };
}

/** Each continuation is billed for all that came before it, so a search that never settles is cut off. */
const MOST_REQUESTS = 5;

const SEARCH: SdkSearch = {
  tool: { type: "provider", id: "anthropic.web_search_20250305", name: "web_search", args: { maxUses: 5 } },
  read(body) {
    const { content, usage } = body as MessageBody;
    const hasResults = content.some(({ type }) => type === "web_search_tool_result");
    return {
      searches: reportedAmount(usage.server_tool_use?.web_search_requests) ?? (hasResults ? undefined : 0),
      citations: content.flatMap((block) => block.citations ?? []),
    };
  },
};

export async function openAnthropic(spec: Spec): Promise<Model> {
  const service = serviceOf(spec);
  const price = await priceOf(spec, service);
  const credential =
    service.keyVariable === "ANTHROPIC_AUTH_TOKEN" ? { authToken: service.key } : { apiKey: service.key };
  const modelOver = (send: typeof fetch): SdkModel =>
    createAnthropic({ ...credential, baseURL: service.baseUrl.href, fetch: send }).languageModel(spec.name);
  const plain = modelOver(sdkFetch(service));

  async function search(request: ModelRequest): Promise<Reply> {
    const paused: Block[] = [];
    const model = modelOver(continuing(sdkFetch(service), paused));
    const replies: Reply[] = [];
    while (replies.length < MOST_REQUESTS) {
      const { reply, body } = await askSdk(service, model, price, request, SEARCH).catch((error: unknown) => {
        if (!(error instanceof ProviderError) || replies.length === 0) throw error;
        const usage = addUsage(usageOf(replies), error.details.usage ?? NO_USAGE);
        throw new ProviderError(error.kind, error.message, { ...error.details, usage });
      });
      replies.push(reply);
      const { stop_reason, content } = body as MessageBody;
      if (stop_reason !== "pause_turn") return joined(replies);
      paused.push(...content);
    }
    return { ...joined(replies), finish: "length" };
  }

  return {
    spec: service.spec,
    canSearch: true,
    price,
    generate: async (request) =>
      request.webSearch ? search(request) : (await askSdk(service, plain, price, request)).reply,
  };
}

/** A paused turn goes on when its blocks are sent back unchanged, so they go around the SDK's conversions. */
function continuing(send: typeof fetch, paused: Block[]): typeof fetch {
  return (url, init) => {
    const body = JSON.parse(String(init?.body));
    if (paused.length > 0) body.messages.push({ role: "assistant", content: paused });
    return send(url, { ...init, body: JSON.stringify(body) });
  };
}

function joined(replies: Reply[]): Reply {
  const all = (field: "text" | "reasoning"): string => replies.flatMap((reply) => reply[field] || []).join("\n\n");
  return {
    ...replies.at(-1)!,
    text: all("text"),
    reasoning: all("reasoning"),
    usage: usageOf(replies),
    ...citing(replies.flatMap(({ sources }) => sources ?? [])),
  };
}

function usageOf(replies: Reply[]): Usage {
  return replies.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
}
