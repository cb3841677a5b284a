import type { Estimate } from "../estimate.ts";
import { costSection } from "./overview.ts";
import { lines, sections, wrapped } from "./text.ts";

export function estimateReport(estimate: Estimate): string {
  return sections(
    "Estimate: no call was made.",
    costSection(estimate),
    lines(
      wrapped(
        "",
        "It assumes that every budget is spent, and that a reply is as long as --max-tokens, or else 300 tokens. A model that reasons may use many more. To be sure, add --max-usd.",
      ),
      estimate.cost.usd === null && "Give an unknown price as --price IN,OUT, in dollars for a million tokens.",
    ),
  );
}
