import { distance } from "fastest-levenshtein";
import type { Draft } from "../cases/case.ts";
import { gistOf } from "../cases/seen.ts";
import { type GradedCase, isFailure } from "../grading/graded-case.ts";
import type { Source } from "../sources/source.ts";
import type { Mode } from "./mode.ts";

/** Edit distance is quadratic in the length. */
const COMPARED_LENGTH = 2000;

export interface Shrinking {
  mode: Mode;
  source: Pick<Source, "matcher" | "sizeOf" | "smaller" | "justOutside">;
  /** The mode's cases and controls so far. At least one failed inside it. */
  known: { inside: GradedCase[]; outside: GradedCase[] };
  /** Asks the target. `undefined` once the mode's allowance is spent. */
  ask(draft: Draft): Promise<GradedCase | undefined>;
}

function smallest<Item>(items: readonly Item[], size: (item: Item) => number): Item | undefined {
  const sizes = items.map(size);
  return items[sizes.indexOf(sizes.reduce((least, each) => Math.min(least, each), Infinity))];
}

/** The smallest case found that still fails, and the passing case that reads most like it. */
export async function shrink({ mode, source, known, ask }: Shrinking): Promise<NonNullable<Mode["shrunk"]>> {
  const failures = known.inside.filter(isFailure);
  // A case without the trait shows nothing of the mode. A rewording can lose it, such as the right answer's letter.
  const isInside = source.matcher(mode);
  const exact = failures.filter((each) => isInside(each.case));
  let current = smallest(exact.length > 0 ? exact : failures, (each) => source.sizeOf(mode, each.case))!;
  const tried: GradedCase[] = [];

  async function smallerFailure(): Promise<GradedCase | undefined> {
    for await (const draft of source.smaller(mode, current.case)) {
      const result = await ask(draft);
      if (!result) return undefined;
      tried.push(result);
      if (isFailure(result)) return result;
    }
    // A pass one step down is the best twin. Without one, the likeliest lies just outside the rule.
    for (const draft of source.justOutside(mode, current.case)) {
      const result = await ask(draft);
      if (result) tried.push(result);
    }
    return undefined;
  }
  for (let next = await smallerFailure(); next; next = await smallerFailure()) current = next;

  const textOf = (graded: GradedCase): string => gistOf(graded.case).slice(0, COMPARED_LENGTH);
  const passes = [...tried, ...known.outside, ...known.inside].filter(({ outcome }) => outcome === "passed");
  const twin = smallest(passes, (pass) => distance(textOf(pass), textOf(current)));
  return { failure: current.case.id, twin: twin?.case.id ?? null };
}
