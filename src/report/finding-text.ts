import type { Accounted } from "../commands/probe/summary/finding-tally.ts";
import type { ProbeSummary } from "../commands/probe/summary/probe-summary.ts";
import type { ModeSummary } from "../commands/probe/summary/shown-modes.ts";
import type { WithinTasks } from "../core/mode.ts";
import { type Words, wordsFor } from "../core/studied.ts";

// The terminal and the page say these in the same words.

export function confirmedMeaning({ didWorse }: Words): string {
  return `Confirmed means that a mode ${didWorse} than the other cases, by more than chance and the number of rules tried can explain, on cases that played no part in writing its rule. On average, at most 1 in 20 confirmed modes is false.`;
}

const digits = (amount: number): string => amount.toLocaleString("en-US");

/** What a mode's rate is set against. */
export function controlsName({ change, isHabit, rule }: Pick<ModeSummary, "change" | "isHabit" | "rule">): string {
  if (change) return "the same rows unchanged";
  // A habit is tested within one kind of question, so "the others" would wrongly take in the other kinds.
  const habit = isHabit && rule.all.find(({ feature }) => feature === "answer")?.noneOf?.[0];
  return habit ? `those whose right answer is "${habit}"` : "the others";
}

export function observationsText({ count, unit }: { count: number; unit: string }): string {
  return `Taken as one observation: ${unit}. That makes ${digits(count)} in all.`;
}

/** What the findings account for, and which failures that is a count of. */
export function accountedText(
  { failures, of, cases, areDrawn }: Accounted,
  { counts: { failed }, unexplained }: Pick<ProbeSummary, "counts" | "unexplained">,
): string {
  const among = areDrawn || of < failed ? ` among the ${digits(cases)} cases that tested them` : "";
  const caveat = areDrawn
    ? " Those cases were drawn for the tests, so a count does not say how common a finding is."
    : "";
  const unplaced = unexplained?.unlabelled
    ? ` A labelled property could place only some of the run's failures, and ${digits(unexplained.unlabelled)} more had no labels.`
    : "";
  return `The findings account for ${digits(failures)} of the ${digits(of)} failures${among}. That leaves out what their cases would have failed anyway, and counts no failure twice.${caveat}${unplaced}`;
}

/** A bug can hide below the rate of worse modes, where no rule for it stands out. */
export function unexplainedText({
  unexplained,
  unexplainedError,
}: Pick<ProbeSummary, "unexplained" | "unexplainedError">): string | undefined {
  return (
    unexplainedError &&
    `Of the ${digits(unexplained!.failures)} failures in no confirmed mode, ${digits(unexplainedError.count)} have one error: ${unexplainedError.error}.`
  );
}

export function withinTasksText({ tasks, failed, passed, verdict }: WithinTasks, words = wordsFor()): string {
  const [bad, good] = words.sides;
  const [one, many] =
    bad === "failed"
      ? ["both passes and fails", "both pass and fail"]
      : ["has both kinds of trial", "have both kinds of trial"];
  const ending = {
    holds: "So it is not just the mark of a hard task.",
    vanishes: "So it only marks the hard tasks.",
    "too-few": "That is too few to rule out that it marks the hard tasks.",
  }[verdict];
  return `Within the ${tasks === 1 ? `one task that shows it and ${one}` : `${digits(tasks)} tasks that show it and ${many}`}, ${digits(failed.did)} of ${digits(failed.of)} ${bad} trials did it, and ${digits(passed.did)} of ${digits(passed.of)} ${good} ones. ${ending}`;
}

/** What a reader must know before reading the findings on episodes. */
export function behaviourNotes({
  findings = [],
  turnLimit,
  studied,
}: Pick<ProbeSummary, "findings" | "turnLimit" | "studied">): string[] {
  const { outcome, sides } = wordsFor(studied);
  return [
    findings.some(({ kind }) => kind === "behaviour") &&
      `A behaviour is something that the agent did. It goes with ${outcome}, and need not cause it.`,
    turnLimit !== undefined &&
      `Most ${sides[0]} episodes last ${turnLimit} turns or more, and many ${sides[1]} ones end sooner, as when a harness stops at the first success. Length then gives the verdict away, so a behaviour counts only if it shows in the first turn, or adds to what the length tells.`,
  ].filter((note) => note !== false);
}
