import { messageOf } from "../../input/input-error.ts";
import { importFunction } from "../../input/user-module.ts";
import type { EmbeddingSource } from "../embedding.ts";
import type { Message, Model, Reply, Usage } from "../model.ts";
import { ProviderError } from "../provider-error.ts";
import { withReasoningApart } from "../reasoning.ts";
import { safeQuote } from "../redact.ts";
import { type RetryOptions, withRetries } from "../retry.ts";
import { reportedAmount } from "../usage.ts";

export type ModelFunctionReply = string | { text: string; reasoning?: string; usage?: Partial<Usage> };

/** The user's own system: the default export of a `module:` file. */
export type ModelFunction = (request: {
  messages: Message[];
  temperature?: number;
  maxTokens?: number;
  signal: AbortSignal;
}) => ModelFunctionReply | Promise<ModelFunctionReply>;

type EmbedderFunction = (request: { texts: string[]; signal: AbortSignal }) => unknown;

/** A plain function as a model, treated just as `openModel` treats a `module:` file. */
export function modelFromFunction(spec: string, answer: ModelFunction, options?: RetryOptions): Model {
  return withRetries(withReasoningApart(functionAdapter(spec, answer)), options);
}

export async function openModuleModel(spec: string, path: string): Promise<Model> {
  const expected = 'export default async ({ messages, temperature, signal }) => "the reply";';
  return functionAdapter(spec, await importFunction<ModelFunction>(path, expected));
}

export async function openModuleEmbedder(spec: string, path: string): Promise<EmbeddingSource> {
  const expected = "export default async ({ texts, signal }) => texts.map((text) => [0.1, 0.2]);";
  const embed = await importFunction<EmbedderFunction>(path, expected);
  return {
    price: () => null,
    embedBatch: async (texts, signal) => ({
      vectors: await guarded(spec, () => embed({ texts: [...texts], signal })),
      usage: { inputTokens: 0, outputTokens: 0, usd: null },
    }),
  };
}

function functionAdapter(spec: string, answer: ModelFunction): Model {
  return {
    spec,
    price: () => null,
    async generate({ messages, temperature, maxTokens, signal = new AbortController().signal }) {
      // A copy, since a chat loop that appends to its messages would otherwise change the case.
      const copies = messages.map(({ role, content }) => ({ role, content }));
      return replyFrom(spec, await guarded(spec, () => answer({ messages: copies, temperature, maxTokens, signal })));
    },
  };
}

async function guarded<Result>(spec: string, work: () => Result): Promise<Awaited<Result>> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof ProviderError) throw new ProviderError(error.kind, safeQuote(error.message), error.details);
    throw new ProviderError(
      "crashed",
      `${spec} threw "${safeQuote(messageOf(error))}". Fix it, or catch the error there.`,
    );
  }
}

function replyFrom(spec: string, returned: ModelFunctionReply): Reply {
  const reply = typeof returned === "string" ? { text: returned } : returned;
  if (typeof reply?.text !== "string") {
    const found = returned == null ? String(returned) : `a value of type ${typeof returned}`;
    throw new ProviderError("crashed", `${spec} returned ${found}. Return a string, or { text, reasoning?, usage? }.`);
  }
  return {
    text: reply.text,
    ...(typeof reply.reasoning === "string" && { reasoning: reply.reasoning }),
    finish: "stop",
    usage: {
      inputTokens: reportedAmount(reply.usage?.inputTokens) ?? 0,
      outputTokens: reportedAmount(reply.usage?.outputTokens) ?? 0,
      usd: reportedAmount(reply.usage?.usd) ?? null,
    },
  };
}
