import type { Model, ModelRequest, Reply } from "./model.ts";
import { ProviderError } from "./provider-error.ts";
import { tokensIn } from "./recorded-calls.ts";
import { reportedAmount } from "./usage.ts";

/** What a reply with no limit is taken to cost when there is no cap to keep. */
const USUAL_TOKENS = 4096;
/** The first limit for a model whose longest reply is unknown. */
const AMPLE_TOKENS = 32_768;
/** A call with less room than this is not worth its price. */
const LEAST_TOKENS = 256;
/** The room that a cut reply gets when it is asked again, as multiples of what it had. */
const REGROWTH = { least: 1.5, wanted: 4 };
/** What a web search may add: the pages that it reads, and its fees. */
const SEARCH = { inputTokens: 30_000, usd: 0.05 };
/** Fields of a role's `body` that replace the request's limit. */
const LIMIT_FIELDS = ["max_tokens", "max_completion_tokens", "max_output_tokens"];
const ABOUT_THE_LIMIT = /max\w*?[ _-]?tokens|(?:completion|output) tokens|context (?:length|size|window)/i;

export interface Room {
  reservedUsd: number | null;
  /** A limit that the cap calls for, and that the user did not ask for. */
  capLimit?: number;
}

/** Decides how long one model's replies may be under a dollar cap, and what to reserve for them. */
export class ReplyRoom {
  private longest: number;
  private ample: number;
  /** The most that a reply has cost beyond what its size explains. */
  private surplusUsd = 0;

  constructor(private readonly model: Model) {
    this.longest = model.maxOutputTokens ?? Infinity;
    this.ample = model.maxOutputTokens ?? AMPLE_TOKENS;
  }

  /** The reservation is above `remainingUsd` when that cannot buy enough room. `cutAt` is a limit that proved too small. */
  roomFor(request: ModelRequest, remainingUsd: number, cutAt = 0): Room {
    const { reasoning, body } = this.model.settings ?? {};
    const priceAt = this.pricing(request, this.surplusUsd);
    // Some providers add a budget for reasoning to the limit.
    const priceWithin = (limit: number): number | null =>
      priceAt(limit + (typeof reasoning === "number" ? reasoning : 0));

    const ownLimit = LIMIT_FIELDS.map((field) => reportedAmount(body?.[field])).find(Boolean) ?? request.maxTokens;
    if (ownLimit !== undefined) return { reservedUsd: priceWithin(ownLimit) };
    const usual = priceWithin(USUAL_TOKENS);
    if (remainingUsd === Infinity || !usual || usual === priceAt(0)) return { reservedUsd: usual };

    const wanted = Math.max(this.ample, cutAt * REGROWTH.wanted);
    const least = Math.max(LEAST_TOKENS, Math.ceil(cutAt * REGROWTH.least));
    if (wanted >= this.longest && (least >= this.longest || priceAt(this.longest)! <= remainingUsd))
      return { reservedUsd: priceAt(this.longest) };
    const most = Math.min(wanted, this.longest);
    const capLimit = largestWhere(least, most, (limit) => priceWithin(limit)! <= remainingUsd);
    return { capLimit, reservedUsd: priceWithin(capLimit) };
  }

  /** Asks within the cap's limit. `cutAt` is set when that limit ended the reply. */
  async generate(request: ModelRequest, { capLimit }: Room): Promise<Reply & { cutAt?: number }> {
    let reply: Reply;
    try {
      reply = await this.model.generate({ ...request, maxTokens: capLimit ?? request.maxTokens });
    } catch (error) {
      if (capLimit === undefined || !refusesLimit(error)) throw error;
      // The model cannot write that much, so the reservation covers a reply with no limit.
      reply = await this.model.generate(request);
      // The prompt may have been counted towards it.
      this.longest = Math.min(this.longest, capLimit + tokensIn(request));
      this.ample = Math.max(this.ample, this.longest);
      return reply;
    }
    const { outputTokens, usd } = reply.usage;
    this.surplusUsd = Math.max(this.surplusUsd, (usd ?? 0) - (this.pricing(request, 0)(outputTokens) ?? Infinity));
    if (capLimit === undefined || reply.finish !== "length") return reply;
    // A reply that ends far short of the limit met one of the model's own.
    if (outputTokens > 0 && outputTokens < capLimit / 2) return reply;
    this.ample = Math.max(this.ample, capLimit * REGROWTH.wanted);
    return { ...reply, cutAt: capLimit };
  }

  private pricing(request: ModelRequest, surplusUsd: number): (outputTokens: number) => number | null {
    const inputTokens = tokensIn(request) + (request.webSearch ? SEARCH.inputTokens : 0);
    return (outputTokens) => {
      const price = this.model.price(inputTokens, outputTokens);
      return price === null ? null : price + surplusUsd + (request.webSearch ? SEARCH.usd : 0);
    };
  }
}

/** A user's own code passes a provider's refusal on as a crash. */
function refusesLimit(error: unknown): boolean {
  if (!(error instanceof ProviderError) || error.details.usage !== undefined) return false;
  return (error.kind === "bad-request" || error.kind === "crashed") && ABOUT_THE_LIMIT.test(error.message);
}

/** The largest whole number in the range that passes, or else the least. */
function largestWhere(least: number, most: number, passes: (value: number) => boolean): number {
  if (passes(most)) return most;
  let [low, high] = [least, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (passes(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
