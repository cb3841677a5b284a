import { type GradedCase, isFailure, rateOf } from "../../../core/graded-case.ts";
import type { Region } from "../../../core/rule.ts";
import { matcherOf, ruleWording } from "../../../features/rule.ts";
import { LONGEST_VALUE, rightAnswerOf } from "../../../features/shape.ts";
import { contrastGain } from "../../../numeric/significance.ts";
import { tally } from "../../../numeric/statistics.ts";

const FEWEST_FAILURES = 6;
/** One answer is a habit when it is given to this share of the questions that have another. */
const NEARLY_ALWAYS = 0.7;
/** It is also one when it is given to this share, makes most of the failures, and clearly helps where it is right. */
const OFTEN = { share: 0.35, gain: 4 };

interface Habit extends Region {
  answer: string;
}

/** Answers that the model gives whatever it is asked. No single failure shows one. */
export function habitsIn(graded: readonly GradedCase[]): Habit[] {
  return [...new Set(graded.map((each) => each.case.kind))].flatMap((kind) => {
    const alike = graded.filter((each) => each.case.kind === kind && rightAnswerOf(each.case) !== undefined);
    const failures = alike.filter(isFailure);
    const [answer = "", count = 0] = tally(failures.flatMap((each) => each.answer ?? []))[0] ?? [];
    if (count < FEWEST_FAILURES || answer.length > LONGEST_VALUE) return [];

    const within = [{ feature: "kind", oneOf: [kind] }];
    const rule = [...within, { feature: "answer", noneOf: [answer] }];
    const isInside = matcherOf(rule);
    const [inside, outside] = [true, false].map((side) => rateOf(alike.filter((each) => isInside(each.case) === side)));
    // The test needs questions that have this answer. Any letter can be made the right one, but not any number.
    const canBeRight = kind === "choice" || kind === "boolean" || outside!.of > 0;
    const isHabit =
      count >= NEARLY_ALWAYS * inside!.of ||
      (count >= OFTEN.share * inside!.of &&
        count > failures.length / 2 &&
        contrastGain(inside!, outside!) >= OFTEN.gain);
    return canBeRight && isHabit
      ? { rule, within, answer, where: `${ruleWording(within)} whose right answer is not "${answer}"` }
      : [];
  });
}
