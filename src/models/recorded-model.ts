import { hash32 } from "../numeric/random.ts";
import type { ActiveRun } from "../runs/active-run.ts";
import type { Model, ModelRequest, Reply } from "./model.ts";
import { callSender, estimateTokens } from "./recorded-calls.ts";

/** Reserved for a reply that has no token limit, until a longer one is seen. */
const USUAL_REPLY_TOKENS = 2048;

/**
 * Asks a model within a run. `key` names the call's purpose: a key that has a reply on disk is never paid for again,
 * and repeated samples need keys of their own. Rejects with a `ProviderError` that spoils this call only, or `RunStopped`.
 */
export type Ask = (key: string, request: Omit<ModelRequest, "signal" | "seed">) => Promise<Reply>;

export function recordedModel(model: Model, run: ActiveRun, role: string, seed: number): Ask {
  const send = callSender(run);
  let longestReply = USUAL_REPLY_TOKENS;
  const inFlight = new Map<string, Promise<Reply>>();

  async function ask(key: string, request: Parameters<Ask>[1]): Promise<Reply> {
    const stored = run.store.calls.replyTo<Reply>(key);
    if (stored) return stored;

    const inputTokens = request.messages.reduce((sum, message) => sum + estimateTokens(message.content) + 8, 0);
    const reservedUsd = model.price(inputTokens, request.maxTokens ?? longestReply);
    const reply = await send(
      { key, role, model: model.spec, reservedUsd },
      () => model.generate({ ...request, seed: hash32(`${seed}/${key}`), signal: run.signal }),
      (received) => received,
    );
    longestReply = Math.max(longestReply, reply.usage.outputTokens);
    for (const warning of reply.warnings ?? []) run.warn(`${model.spec}: ${warning}`);
    return reply;
  }

  return (purpose, request) => {
    const key = `${role}/${purpose}`;
    if (!inFlight.has(key))
      inFlight.set(
        key,
        ask(key, request).finally(() => inFlight.delete(key)),
      );
    return inFlight.get(key)!;
  };
}
