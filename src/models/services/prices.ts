import type { ModelPrice } from "@pydantic/genai-prices";
import { isLoopback } from "../loopback.ts";
import type { Spec } from "../spec.ts";
import type { Usage } from "../usage.ts";
import { reportedAmount } from "../usage.ts";
import type { Service } from "./service.ts";

/** How many of the input's tokens were read from a cache, and written to one for the usual time or for an hour. */
interface CacheTokens {
  read: number;
  written: number;
  writtenForAnHour: number;
}

/** Dollars for a call, or `null` when unknown. */
export interface Price {
  (inputTokens: number, outputTokens: number, cache?: CacheTokens): number | null;
  /** The model's context window, which no reply can exceed. The table has no tighter limit. */
  contextTokens?: number;
  /** The fee for one web search, when it is known. */
  perSearch?: number;
}

const UNKNOWN: Price = () => null;

/** Looks the rates up once, in the table that ships with the package: a look-up costs more CPU than a request. */
export async function priceOf(spec: Spec, { baseUrl }: Pick<Service, "baseUrl">): Promise<Price> {
  if (spec.source === "ollama") {
    const isCloud = /[:-]cloud$/i.test(spec.name) || /(^|\.)ollama\.com$/.test(baseUrl.hostname);
    return isCloud ? UNKNOWN : () => 0;
  }
  if (spec.source === "compat" && isLoopback(baseUrl)) return UNKNOWN;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const provider = spec.source === "compat" ? { providerApiUrl: baseUrl.href } : { providerId: spec.source };
  // Vertex's compatible endpoint puts the publisher before the name.
  const name = spec.name.replace(baseUrl.hostname.endsWith(".googleapis.com") ? /^(models|google)\// : /^models\//, "");
  const listed = calcPrice({ input_tokens: 1 }, name, provider);
  if (!listed) return UNKNOWN;
  const rates = listed.model_price;

  const price: Price = (inputTokens, outputTokens, cache) => {
    const { read = 0, written = 0, writtenForAnHour = 0 } = cache ?? {};
    const rate = (name: string): number | undefined => rateAt(rates[name], inputTokens);
    const inputRate = rate("input_mtok") ?? 0;
    const writeRate = rate("cache_write_mtok") ?? inputRate;
    const perMillion =
      (inputTokens - read - written - writtenForAnHour) * inputRate +
      read * (rate("cache_read_mtok") ?? inputRate) +
      written * writeRate +
      writtenForAnHour * (rate("cache_write_1h_mtok") ?? writeRate) +
      outputTokens * (rate("output_mtok") ?? 0);
    return perMillion / 1e6 + (rate("requests_kcount") ?? 0) / 1e3;
  };
  price.contextTokens = listed.model.context_window;
  const perThousandSearches = rateAt(rates.web_searches_kcount, 0);
  if (perThousandSearches !== undefined) price.perSearch = perThousandSearches / 1e3;
  return price;
}

/** As a provider reported them. `input` includes `cached` and `written`, which includes `writtenForAnHour`. */
interface Counts {
  input: unknown;
  output: unknown;
  cached?: unknown;
  written?: unknown;
  writtenForAnHour?: unknown;
}

/** A call whose tokens were not reported has an unknown cost, not none. */
export function pricedUsage(price: Price, counts: Counts): Usage {
  const inputTokens = reportedAmount(counts.input);
  const outputTokens = reportedAmount(counts.output) ?? 0;
  if (inputTokens === undefined) return { inputTokens: 0, outputTokens, usd: null };
  const atMost = (most: number, count: unknown): number => Math.min(most, reportedAmount(count) ?? 0);
  const read = atMost(inputTokens, counts.cached);
  const allWritten = atMost(inputTokens - read, counts.written);
  const writtenForAnHour = atMost(allWritten, counts.writtenForAnHour);
  const cache = { read, written: allWritten - writtenForAnHour, writtenForAnHour };
  return { inputTokens, outputTokens, usd: price(inputTokens, outputTokens, cache) };
}

/** A long prompt moves the whole call to a dearer tier. */
function rateAt(rate: ModelPrice[string], inputTokens: number): number | undefined {
  if (typeof rate !== "object") return rate;
  return rate.tiers.findLast((tier) => inputTokens > tier.start)?.price ?? rate.base;
}
