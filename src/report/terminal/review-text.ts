import type { ReviewResults } from "../review/results.ts";
import { count, lines, oneLine, percent, table, wrapped } from "./text.ts";

export function reviewSection({ reviewers, corrected, figures }: ReviewResults): string {
  const rows = figures.map(({ protocol, label, scale, value, interval, items, agreement }) => {
    const shown = (amount: number): string => (scale === "share" ? percent(amount) : amount.toFixed(1));
    const result = scale === "share" ? shown(value) : `${shown(value)} of 5`;
    return [
      `${protocol} ${label}`,
      count(items),
      result,
      interval?.map(shown).join(" to ") ?? "n/a",
      agreement?.toFixed(2) ?? "n/a",
    ];
  });
  return lines(
    wrapped("Review by ", reviewers.map(({ name }) => oneLine(name)).join(", ")),
    `  ${count(corrected, "verdict")} corrected${corrected > 0 ? ", and the figures above follow" : ""}.`,
    table([["", "items", "result", "95% interval", "agreement (α)"], ...rows]),
  );
}
