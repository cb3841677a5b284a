import { type Case, fullQuestion, indexOfLetter, letterOf } from "../../cases/case.ts";
import { type GradedCase, isFailure } from "../../grading/graded-case.ts";
import { sentencesOf } from "../../grading/rules/wording.ts";
import { digest } from "../../runs/digest.ts";
import type { Draft } from "../../sources/generator.ts";
import { canReorder, reword, rewordingOf } from "../../sources/rows/rewording.ts";
import { caseAsJson } from "../../sources/written/generator-prompts.ts";
import { caseWriter } from "../../sources/written/model-generator.ts";
import { type WritingSettings, writtenCase } from "../../sources/written/written-case.ts";
import { meetsRule } from "../meets-rule.ts";
import { shrinkPrompt } from "../mode-prompts.ts";
import { type Shrinker, smallest } from "./shrinker.ts";

const WRITTEN_ROUNDS = 3;

const lengthOf = (graded: GradedCase): number => fullQuestion(graded.case).length;

/** Taking a wrong option away cannot change which one is right. */
function withFewerOptions({ id, ...row }: Case): Draft[] {
  const { choices = [], reference } = row;
  if (choices.length <= 2 || !canReorder({ id, ...row })) return [];
  const right = reference.map(indexOfLetter);
  return [...choices.keys()]
    .filter((index) => !right.includes(index))
    .reverse()
    .map((dropped) => ({
      ...row,
      choices: choices.filter((_, index) => index !== dropped),
      reference: right.map((index) => letterOf(index > dropped ? index - 1 : index)),
    }));
}

function withFewerSentences({ id: _id, ...row }: Case): Draft[] {
  const parts = sentencesOf(row.question)
    .slice(0, -1)
    .sort((a, b) => b.length - a.length);
  return parts.map((sentence) => ({ ...row, question: row.question.replace(sentence, "").trim() }));
}

/** Sentences go only when `canCheck`: a second solve must then agree that the reference still holds. */
export function rowShrinker(canCheck: boolean): Shrinker {
  return async ({ mode: { rule }, failures, ask }) => {
    // A case without the trait shows nothing of the mode. A rewording can lose it too, such as the right answer's letter.
    const inside = failures.filter((each) => meetsRule(rule, each.case));
    let current = smallest(inside.length > 0 ? inside : failures, lengthOf);
    const { id } = current.case;
    const staysInside = (draft: Draft): boolean => rule.kind !== "trait" || meetsRule(rule, { ...draft, id });
    const smallerThan = (row: Case): Draft[] =>
      [...withFewerOptions(row), ...(canCheck && row.kind !== "code" ? withFewerSentences(row) : [])].filter(
        staysInside,
      );
    for (let drafts = smallerThan(current.case); drafts.length > 0; ) {
      const result = await ask(drafts.shift()!);
      if (!result) return current;
      if (!isFailure(result)) continue;
      current = result;
      drafts = smallerThan(current.case);
    }
    // The likeliest twins: the same row just outside the trait, or in another order.
    const outside = withFewerOptions(current.case).find((draft) => !staysInside(draft));
    if (outside) await ask(outside);
    if (canReorder(current.case)) {
      const order = [...current.case.choices!.keys()].reverse();
      await ask(reword(current.case, { row: rewordingOf(current.case)?.row ?? current.case.id, order }));
    }
    return current;
  };
}

export function writtenShrinker(writing: WritingSettings): Shrinker {
  const write = caseWriter(writing);
  return async ({ mode, failures, ask }) => {
    let current = smallest(failures, lengthOf);
    for (let round = 0, isSpent = false; round < WRITTEN_ROUNDS && !isSpent; round++) {
      const prompt = shrinkPrompt(mode, caseAsJson(current.case, writing.columnsShown(current.case)));
      await write(`shrink/${digest(prompt)}/${round}`, prompt, async (record, { evidence }) => {
        const draft = await writtenCase(record, current.case, evidence, writing);
        if (fullQuestion(draft).length >= lengthOf(current)) return;
        const result = await ask(draft);
        isSpent = !result;
        if (result && isFailure(result)) current = result;
      });
    }
    return current;
  };
}
