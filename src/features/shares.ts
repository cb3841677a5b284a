import { sumOf } from "../numeric/statistics.ts";
import type { Cut, Tier } from "./feature.ts";

/** How the error rate is shared among the kinds of feature. Kinds that a study lacks get none. */
const TIER_SHARES: Record<Tier, number> = {
  behaviour: 100,
  column: 50,
  label: 30,
  measure: 30,
  template: 15,
  topic: 7,
  word: 5,
};

/**
 * Gives each cut its share of the error rate. No result plays a part. Columns share by the rows that they reach,
 * so that hundreds of rare arguments cannot crowd out one full column. Among a feature's cuts a large one matters more,
 * but one that holds most rows is hardly a weak spot: it shows only that the few others are easy.
 */
export function withShares<Listed extends Cut>(
  cuts: readonly Listed[],
  rowCount: number,
): (Listed & { share: number })[] {
  const weightOf = ({ rows }: Cut): number => rows.length * (1 - rows.length / rowCount) ** 2;
  const features = new Map<string, { tier: Tier; weight: number; reach: number }>();
  for (const cut of cuts) {
    const { id, tier } = cut.feature;
    const { weight = 0, reach = tier === "column" ? 0 : 1 } = features.get(id) ?? {};
    features.set(id, { tier, weight: weight + weightOf(cut), reach: Math.min(1, reach + cut.rows.length / rowCount) });
  }
  const rivals = new Map<Tier, number>();
  for (const { tier, reach } of features.values()) rivals.set(tier, (rivals.get(tier) ?? 0) + reach);
  const whole = sumOf([...rivals.keys()].map((tier) => TIER_SHARES[tier]));
  return cuts.map((cut) => {
    const { tier, weight, reach } = features.get(cut.feature.id)!;
    return { ...cut, share: (TIER_SHARES[tier] / whole) * (reach / rivals.get(tier)!) * (weightOf(cut) / weight) };
  });
}
