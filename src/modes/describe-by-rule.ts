import type { GradedCase } from "../grading/graded-case.ts";
import { tally } from "../numeric/statistics.ts";
import { errorPattern } from "./error-pattern.ts";
import type { ModeText } from "./mode.ts";
import { distinctRows, sharedTraits } from "./shared-traits.ts";

export function errorByRule(failure: GradedCase): string {
  return `The model ${errorPattern(failure)}.`;
}

/** Describes a mode by what its cases share, set against the run's other graded cases. */
export function modeByRule(members: readonly GradedCase[], graded: readonly GradedCase[], label?: string): ModeText {
  const group = members.map((member) => member.case);
  const inGroup = new Set(group);
  const others = graded.map((each) => each.case).filter((each) => !inGroup.has(each));
  const traits = label ?? sharedTraits(group, others);
  const patterns = tally(members.map(errorPattern));
  const [commonest, count] = patterns[0]!;
  const rows = distinctRows(group).length;
  const origin = rows < group.length ? `, from ${rows} ${rows === 1 ? "row" : "rows"} of the dataset` : "";
  const ways = patterns.slice(0, 3).map(([pattern, times]) => `${pattern} (${times})`);
  return {
    title: count > members.length / 2 && !label ? `${traits}: ${commonest}` : traits,
    description: `${members.length} failures${origin}. The model ${ways.join(", or ")}.`,
  };
}
