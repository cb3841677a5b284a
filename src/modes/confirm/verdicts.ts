import { adjustedPValues, differenceInterval, fisherGreater, type Rate } from "../../numeric/significance.ts";
import type { Mode } from "../mode.ts";

const FALSE_DISCOVERY_RATE = 0.05;
/** With fewer graded cases in an arm, "no difference shown" would mislead. */
const MIN_GRADED = 3;
const ORDER = ["confirmed", "rejected", "untested"];

export interface TestResult {
  fresh: Rate;
  controls: Rate;
  controlsFrom: string;
}

/** Decides all tests together, and ranks confirmed modes by the least that their excess failure rate is likely to be. */
export function withVerdicts(modes: readonly Mode[], results: ReadonlyMap<string, TestResult>): Mode[] {
  const tested = [...results.keys()];
  const pValues = [...results.values()].map(({ fresh, controls }) => fisherGreater(fresh, controls));
  const adjusted = adjustedPValues(pValues);
  const decided = modes.map((mode): Mode => {
    const result = results.get(mode.id);
    if (!result) return mode;
    const { fresh, controls, controlsFrom } = result;
    if (Math.min(fresh.of, controls.of) < MIN_GRADED) {
      return { ...mode, fresh, controls, whyUntested: "Too few of its fresh cases or controls could be graded." };
    }
    const index = tested.indexOf(mode.id);
    const test = {
      pValue: pValues[index]!,
      adjustedPValue: adjusted[index]!,
      difference: differenceInterval(fresh, controls),
      controlsFrom,
    };
    return {
      ...mode,
      fresh,
      controls,
      test,
      status: test.adjustedPValue <= FALSE_DISCOVERY_RATE ? "confirmed" : "rejected",
    };
  });
  const strength = ({ test }: Mode): number => test?.difference[0] ?? 0;
  return decided.sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status) || strength(b) - strength(a));
}
