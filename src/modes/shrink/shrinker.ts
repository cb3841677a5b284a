import type { GradedCase } from "../../grading/graded-case.ts";
import type { Draft } from "../../sources/generator.ts";
import type { Mode } from "../mode.ts";

export interface Shrinking {
  mode: Mode;
  /** The mode's failures, from the search and from its confirmation. */
  failures: GradedCase[];
  /** Asks the target. `undefined` once the mode's allowance is spent. */
  ask(draft: Draft): Promise<GradedCase | undefined>;
}

/** Resolves to the smallest case found that still fails and whose reference still holds. */
export type Shrinker = (shrinking: Shrinking) => Promise<GradedCase>;

export function smallest<Item>(items: readonly Item[], size: (item: Item) => number): Item {
  return items.reduce((best, each) => (size(each) < size(best) ? each : best));
}
