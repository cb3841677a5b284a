import type { Reply } from "../model.ts";
import type { Usage } from "../usage.ts";
import type { Price } from "./prices.ts";

/** Searches that cannot be counted or priced make the whole cost unknown, not lower. */
export function withSearchFee(usage: Usage, { perSearch }: Price, searches: number | undefined): Usage {
  if (searches === 0) return usage;
  if (usage.usd === null || searches === undefined || perSearch === undefined) return { ...usage, usd: null };
  return { ...usage, usd: usage.usd + searches * perSearch };
}

/** Each page once. Only web addresses are kept, since reports link to them. */
export function citing(citations: unknown): Pick<Reply, "sources"> {
  const sources = new Map<string, NonNullable<Reply["sources"]>[number]>();
  for (const citation of Array.isArray(citations) ? citations : []) {
    const { url, title } = citation ?? {};
    if (typeof url !== "string" || !/^https?:\/\//i.test(url) || sources.has(url)) continue;
    sources.set(url, title && typeof title === "string" ? { url, title } : { url });
  }
  return sources.size === 0 ? {} : { sources: [...sources.values()] };
}
