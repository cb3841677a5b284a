import { type Case, indexOfLetter } from "../../cases/case.ts";
import type { Verdict } from "../verdict.ts";
import { DECLINED, findAnswer, type Reader, UNCLEAR } from "./find-answer.ts";
import { faceValue, parseQuantity } from "./find-numbers.ts";
import { plainText } from "./markup.ts";
import { SCALES } from "./number-words.ts";
import { formatQuantity, type Quantity, sameQuantity, timesPowerOfTen } from "./quantity.ts";
import { booleanReader, parseBoolean } from "./read-boolean.ts";
import { choiceReader } from "./read-choice.ts";
import { exactReader } from "./read-exact.ts";
import { numberReader } from "./read-number.ts";
import { type Reply, readReply } from "./reply.ts";
import { sameText } from "./same-text.ts";
import { comparable, wordsOf } from "./wording.ts";

export { parseNumber } from "./find-numbers.ts";

interface Rule<Answer> {
  reader: Reader<Answer>;
  show(answer: Answer): string;
  /** `undefined` when rules cannot tell. */
  matches(answer: Answer, reference: string): boolean | undefined;
}

/** Prose beyond this length may hold an answer that rules do not see. */
const FEW_WORDS = 2;
const NEEDS_JUDGE: Verdict = { outcome: "unverifiable", reason: "needs-judge" };

/** Grades a complete reply without calling a model. What rules cannot safely decide is `unverifiable`. */
export function gradeByRule(testCase: Case, response: string): Verdict {
  const { kind, question, choices, reference } = testCase;
  if (kind === "code") return { ...NEEDS_JUDGE };
  const reply = readReply(testCase, response);
  switch (kind) {
    case "choice":
      return apply(testCase, reply, {
        reader: choiceReader(choices ?? []),
        show: (letters) => letters.join(", "),
        matches: (letters) => letters.every((letter) => reference.some((entry) => entry.toUpperCase() === letter)),
      });
    case "number":
      return apply(testCase, reply, {
        reader: numberReader({ question }),
        show: (quantity) => formatQuantity(faceValue(quantity)),
        matches: (quantity, entry) => sameAmount(quantity, entry, question),
      });
    case "boolean":
      return apply(testCase, reply, {
        reader: booleanReader({ question, choices }),
        show: (answer) => (answer ? "yes" : "no"),
        matches: (answer, entry) => {
          const expected = parseBoolean((entry.length === 1 && choices?.[indexOfLetter(entry)]) || entry);
          return expected === undefined ? undefined : answer === expected;
        },
      });
    case "exact":
      return (
        plainlyEqual(reply, reference) ??
        apply(testCase, reply, { reader: exactReader({ question }), show: String, matches: sameText })
      );
    case "text":
      return plainlyEqual(reply, reference) ?? { ...NEEDS_JUDGE };
  }
}

function apply<Answer>(testCase: Case, reply: Reply, { reader, show, matches }: Rule<Answer>): Verdict {
  const reading = findAnswer(reply, testCase, reader);
  if (reading === undefined && wordsOf(reply.text).length <= FEW_WORDS)
    return { outcome: "unverifiable", reason: "no-answer" };
  if (reading === undefined || reading === UNCLEAR) return { ...NEEDS_JUDGE };
  if (reading === DECLINED) return { outcome: "failed", reason: "declined" };
  const answer = show(reading.answer);
  const match = anyOf(testCase.reference.map((entry) => matches(reading.answer, entry)));
  if (match === undefined) return { ...NEEDS_JUDGE, answer };
  return match ? { outcome: "passed", reason: null, answer } : { outcome: "failed", reason: "wrong-answer", answer };
}

/** The whole reply, or its closing `Answer:` line, is a reference. */
function plainlyEqual({ text }: Reply, reference: string[]): Verdict | undefined {
  const label = [...text.matchAll(/^(?:final )?answer:\s?/gim)].at(-1);
  const answer = label ? text.slice(label.index + label[0].length) : text;
  const equal = answer !== "" && reference.some((entry) => comparable(plainText(entry)) === comparable(answer));
  return equal ? { outcome: "passed", reason: null, answer } : undefined;
}

/** `35%` is both 35 and 0.35. "2 million" is also 2, but only where the question counts in millions. */
function sameAmount(answer: Quantity, entry: string, question: string): boolean | undefined {
  const reference = parseQuantity(entry);
  if (!reference) return undefined;
  const scaled = (quantity: Quantity): Quantity => timesPowerOfTen(quantity, quantity.scale ?? 0);
  const implied = (scale = 0): boolean =>
    scale <= 0 ||
    Object.entries(SCALES).some(([word, power]) => power === scale && question.toLowerCase().includes(word));
  const atFaceValue = implied(answer.scale) && implied(reference.scale) && sameQuantity(answer, reference);
  return anyOf([atFaceValue, sameQuantity(scaled(answer), scaled(reference))]);
}

function anyOf(matches: (boolean | undefined)[]): boolean | undefined {
  return matches.includes(true) || (matches.includes(undefined) ? undefined : false);
}
