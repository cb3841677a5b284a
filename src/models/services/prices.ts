import type { ModelPrice } from "@pydantic/genai-prices";
import { isLoopback } from "../loopback.ts";
import type { Usage } from "../model.ts";
import type { Spec } from "../spec.ts";
import { reportedAmount } from "../usage.ts";
import type { Service } from "./service.ts";

/** Dollars for a call, or `null` when unknown. `cachedTokens` are those among the input that were read from a cache. */
export interface Price {
  (inputTokens: number, outputTokens: number, cachedTokens?: number): number | null;
  /** The fee for one web search, when it is known. */
  perSearch?: number;
}

const UNKNOWN: Price = () => null;

/** Looks the rates up once, in the table that ships with the package: a look-up costs more CPU than a request. */
export async function priceOf(spec: Spec, { baseUrl }: Pick<Service, "baseUrl">): Promise<Price> {
  if (spec.source === "ollama") return () => 0;
  if (spec.source === "compat" && isLoopback(baseUrl)) return UNKNOWN;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const provider = spec.source === "compat" ? { providerApiUrl: baseUrl.href } : { providerId: spec.source };
  const rates = calcPrice({ input_tokens: 1 }, spec.name.replace(/^models\//, ""), provider)?.model_price;
  if (rates === undefined) return UNKNOWN;

  const price: Price = (inputTokens, outputTokens, cachedTokens = 0) => {
    const rate = (name: string): number | undefined => rateAt(rates[name], inputTokens);
    const inputRate = rate("input_mtok") ?? 0;
    const perMillion =
      (inputTokens - cachedTokens) * inputRate +
      cachedTokens * (rate("cache_read_mtok") ?? inputRate) +
      outputTokens * (rate("output_mtok") ?? 0);
    return perMillion / 1e6 + (rate("requests_kcount") ?? 0) / 1e3;
  };
  const perThousandSearches = rateAt(rates.web_searches_kcount, 0);
  if (perThousandSearches !== undefined) price.perSearch = perThousandSearches / 1e3;
  return price;
}

/** A call whose tokens were not reported has an unknown cost, not none. */
export function pricedUsage(price: Price, counts: { input: unknown; output: unknown; cached?: unknown }): Usage {
  const input = reportedAmount(counts.input);
  const outputTokens = reportedAmount(counts.output) ?? 0;
  const usd =
    input === undefined ? null : price(input, outputTokens, Math.min(input, reportedAmount(counts.cached) ?? 0));
  return { inputTokens: input ?? 0, outputTokens, usd };
}

/** A long prompt moves the whole call to a dearer tier. */
function rateAt(rate: ModelPrice[string], inputTokens: number): number | undefined {
  if (typeof rate !== "object") return rate;
  return rate.tiers.findLast((tier) => inputTokens > tier.start)?.price ?? rate.base;
}
