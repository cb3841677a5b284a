import type { AnthropicProvider } from "@ai-sdk/anthropic";
import { messageOf } from "../../input/input-error.ts";
import type { Message, Model, Reply } from "../model.ts";
import { ProviderError } from "../provider-error.ts";
import { safeQuote } from "../redact.ts";
import { notAReply } from "./failures.ts";
import { postJson } from "./http.ts";
import { type Price, pricedUsage } from "./prices.ts";
import type { Service } from "./service.ts";

type SdkModel = ReturnType<AnthropicProvider["languageModel"]>;
type SdkPrompt = Parameters<SdkModel["doGenerate"]>[0]["prompt"];
type SdkResult = Awaited<ReturnType<SdkModel["doGenerate"]>>;

/**
 * A model of the AI SDK, which knows what each of a vendor's models accepts.
 * It is called below the SDK's `generateText`, which would retry by itself and print its warnings.
 */
export function sdkModel(service: Service, model: SdkModel, price: Price): Model {
  return {
    spec: service.spec,
    price,
    async generate({ messages, temperature, maxTokens, signal }) {
      const options = { prompt: promptFrom(messages), temperature, maxOutputTokens: maxTokens, abortSignal: signal };
      try {
        return replyFrom(service, price, await model.doGenerate(options));
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof ProviderError) throw error;
        const { responseBody, name } = error as { responseBody?: string; name?: string };
        if (name !== "AI_UnsupportedFunctionalityError") throw notAReply(service, responseBody ?? messageOf(error));
        const said = safeQuote(messageOf(error), service.key);
        throw new ProviderError("bad-request", `${service.spec} cannot take these messages (${said}). Change them.`);
      }
    },
  };
}

/** Sends the SDK's requests the way all others go, so that failures are read in one place. */
export function sdkFetch(service: Service): typeof fetch {
  return async (url, init) => {
    const headers = Object.fromEntries(new Headers(init?.headers));
    const post = { url: new URL(String(url)), headers, body: String(init?.body), signal: init?.signal ?? undefined };
    return Response.json(await postJson(service, post));
  };
}

function promptFrom(messages: Message[]): SdkPrompt {
  return messages.map(({ role, content }) =>
    role === "system" ? { role, content } : { role, content: [{ type: "text", text: content }] },
  );
}

function replyFrom(service: Service, price: Price, result: SdkResult): Reply {
  const { inputTokens, outputTokens } = result.usage;
  const counts = { input: inputTokens.total, output: outputTokens.total, cached: inputTokens.cacheRead };
  const usage = pricedUsage(price, counts);
  const finish = finishFrom(result.finishReason);
  if (finish === undefined) {
    throw notAReply(service, JSON.stringify(result.response?.body), counts.input === undefined ? undefined : usage);
  }
  const partsOf = (type: "text" | "reasoning"): string[] =>
    result.content.flatMap((part) => (part.type === type ? [part.text] : []));
  const warnings = result.warnings.map((warning) => {
    if (warning.type === "other") return `${service.spec}: ${warning.message}`;
    return `${service.spec}: ${warning.details ?? `${warning.feature} is not supported`}`;
  });
  return {
    text: partsOf("text").join(""),
    reasoning: partsOf("reasoning").join("\n\n"),
    finish,
    usage,
    ...(warnings.length > 0 && { warnings }),
  };
}

/** `undefined` when the provider stopped for a reason of its own, so that the text may not be the whole answer. */
function finishFrom({ unified, raw }: SdkResult["finishReason"]): Reply["finish"] | undefined {
  if (raw === "refusal") return "refusal";
  if (unified === "content-filter" || raw === "LANGUAGE") return "filtered";
  return unified === "stop" || unified === "length" ? unified : undefined;
}
