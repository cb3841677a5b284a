import { hash32 } from "../numeric/random.ts";
import type { ActiveRun } from "../runs/active-run.ts";
import { digest } from "../runs/digest.ts";
import type { Model, ModelRequest, ModelSettings, Reply } from "./model.ts";
import { callSender, estimateTokens } from "./recorded-calls.ts";

/** A dollar cap can hold only if every reply has a limit. Without one of its own, a reply gets the largest that fits. */
const REPLY_LIMITS = [4096, 1024, 256];
/** What a web search may add: the pages that it reads, and its fees. */
const SEARCH = { inputTokens: 30_000, usd: 0.05 };

interface Request extends Omit<ModelRequest, "signal" | "seed" | "retrying"> {
  /** A stored reply will do although the words have changed since, as those that list a run's cases so far do. */
  anyWording?: boolean;
}

/** A reply of format 1 has no digest of its request. */
type StoredReply = Reply & { request?: string };

/**
 * Asks a model within a run. `key` names the call's purpose: a key that has a reply on disk to the same messages is
 * never paid for again, and repeated samples need keys of their own. Rejects with a `ProviderError` that spoils this call only, or `RunStopped`.
 */
export type Ask = (key: string, request: Request) => Promise<Reply>;

export function tokensIn({ messages }: Pick<ModelRequest, "messages">): number {
  return messages.reduce((sum, message) => sum + estimateTokens(message.content) + 8, 0);
}

/** Such a reply made an errored case, which is asked again only on purpose. */
function isWorthless({ text, finish }: Reply): boolean {
  return finish === "filtered" || (finish === "stop" && text.trim() === "");
}

function asDeployed(request: Request, settings: ModelSettings = {}): Request {
  const { temperature = request.temperature, maxTokens = request.maxTokens } = settings;
  return { ...request, temperature: temperature === "none" ? undefined : temperature, maxTokens };
}

export function recordedModel(model: Model, run: ActiveRun, role: string, seed: number): Ask {
  const send = callSender(run);
  const inFlight = new Map<string, Promise<Reply>>();

  function withinCap(request: Request): { maxTokens?: number; reservedUsd: number | null } {
    const inputTokens = tokensIn(request) + (request.webSearch ? SEARCH.inputTokens : 0);
    const priceAt = (outputTokens: number): number | null => {
      const price = model.price(inputTokens, outputTokens);
      return price === null ? null : price + (request.webSearch ? SEARCH.usd : 0);
    };
    const usual = priceAt(request.maxTokens ?? REPLY_LIMITS[0]!);
    if (request.maxTokens !== undefined || run.limits.maxUsd === undefined || !usual)
      return { maxTokens: request.maxTokens, reservedUsd: usual };
    const maxTokens =
      REPLY_LIMITS.find((limit) => priceAt(limit)! <= run.spending.remainingUsd) ?? REPLY_LIMITS.at(-1)!;
    return { maxTokens, reservedUsd: priceAt(maxTokens) };
  }

  async function ask(key: string, { anyWording, ...request }: Request): Promise<Reply> {
    const asked = digest(JSON.stringify(request.messages));
    const stored = run.store.calls.replyTo<StoredReply>(key, (each) => anyWording || (each.request ?? asked) === asked);
    if (stored && !isWorthless(stored)) return stored;

    const { maxTokens, reservedUsd } = withinCap(request);
    const reply = await send(
      { key, role, model: model.spec, reservedUsd },
      (retrying) =>
        model.generate({ ...request, maxTokens, seed: hash32(`${seed}/${key}`), signal: run.signal, retrying }),
      (received): StoredReply => ({ ...received, request: asked }),
    );
    for (const warning of reply.warnings ?? []) run.warn(`${model.spec}: ${warning}`);
    return reply;
  }

  return (purpose, request) => {
    const key = `${role}/${purpose}`;
    const reply =
      inFlight.get(key) ?? ask(key, asDeployed(request, model.settings)).finally(() => inFlight.delete(key));
    inFlight.set(key, reply);
    return reply;
  };
}
