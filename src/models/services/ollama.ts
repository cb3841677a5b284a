import type { Model, ModelRequest } from "../model.ts";
import { ProviderError } from "../provider-error.ts";
import type { Spec } from "../spec.ts";
import { reportedAmount } from "../usage.ts";
import { notAReply } from "./failures.ts";
import { postJson } from "./http.ts";
import { bearer, endpoint, serviceOf } from "./service.ts";

interface Chat {
  message?: { content?: unknown; thinking?: unknown };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

const SMALLEST_CONTEXT = 8192;
const ROOM_FOR_REPLY = 4096;
const TEMPLATE_TOKENS_PER_MESSAGE = 32;

/** Ollama's native API. Its OpenAI-compatible one cannot set the context size, and cuts long prompts silently. */
export function openOllama(spec: Spec): Model {
  const service = serviceOf(spec);
  const url = endpoint(service, "api/chat");
  // Ollama loads the model again whenever this changes, so it only grows, and by doubling.
  let context = SMALLEST_CONTEXT;

  return {
    spec: spec.text,
    price: () => 0,
    async generate(request) {
      const { messages, temperature, maxTokens, signal } = request;
      context = Math.max(context, 2 ** Math.ceil(Math.log2(tokensNeeded(request))));
      const options = { temperature, num_predict: maxTokens, num_ctx: context };
      // Where the model's own limit is lower still, the last two ask for an error or a cut-off in place of dropped text.
      const body = JSON.stringify({
        model: spec.name,
        messages,
        stream: false,
        options,
        truncate: false,
        shift: false,
      });
      const chat = await postJson<Chat>(service, { url, headers: bearer(service), body, signal });
      const { content, thinking } = chat.message ?? {};
      if (typeof content !== "string" || chat.done === false) throw notAReply(service, JSON.stringify(chat));

      const inputTokens = reportedAmount(chat.prompt_eval_count) ?? 0;
      const usage = { inputTokens, outputTokens: reportedAmount(chat.eval_count) ?? 0, usd: 0 };
      if (inputTokens >= options.num_ctx) {
        const message = `${spec.text}: the prompt filled the context of ${options.num_ctx} tokens. Shorten it.`;
        throw new ProviderError("bad-request", message, { usage });
      }
      const reasoning = typeof thinking === "string" ? thinking : undefined;
      return { text: content, reasoning, finish: chat.done_reason === "length" ? "length" : "stop", usage };
    },
  };
}

/** On the high side: a token for every two letters or spaces, and for every other byte, as digits often take. */
function tokensNeeded({ messages, maxTokens = ROOM_FOR_REPLY }: ModelRequest): number {
  return messages.reduce((sum, { content }) => {
    const prose = content.length - content.replace(/[a-z ]+/gi, "").length;
    return sum + Buffer.byteLength(content) - prose / 2 + TEMPLATE_TOKENS_PER_MESSAGE;
  }, maxTokens);
}
