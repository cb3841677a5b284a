import { type Case, indexOfLetter } from "../../cases/case.ts";
import { tooLongVerdict } from "../too-long.ts";
import type { Verdict } from "../verdict.ts";
import { DECLINED, findAnswer, isRefusal, type Reader, UNCLEAR, UNKNOWABLE } from "./find-answer.ts";
import { faceValue, findNumbers, parseQuantity } from "./find-numbers.ts";
import { areSentences, givesReference, mentionsAny, passageReader } from "./free-text.ts";
import { labelKey } from "./labels.ts";
import { plainText } from "./markup.ts";
import { SCALES } from "./number-words.ts";
import { formatQuantity, type Quantity, sameQuantity, timesPowerOfTen } from "./quantity.ts";
import { booleanReader, parseBoolean } from "./read-boolean.ts";
import { choiceReader } from "./read-choice.ts";
import { exactReader } from "./read-exact.ts";
import { readLabel } from "./read-label.ts";
import { numberReader } from "./read-number.ts";
import { joinOptionLines, selectionReader } from "./read-selection.ts";
import { type Reply, readReply } from "./reply.ts";
import { sameText } from "./same-text.ts";
import { comparable, sentencesOf, wordsOf } from "./wording.ts";

interface Rule<Answer> {
  reader: Reader<Answer>;
  show(answer: Answer): string;
  /** `undefined` when rules cannot tell. */
  matches(answer: Answer, reference: string): boolean | undefined;
}

/** Prose beyond this length may hold an answer that rules do not see. */
const FEW_WORDS = 2;
const NEEDS_JUDGE: Verdict = { outcome: "unverifiable", reason: "needs-judge" };

/** What rules know of the whole dataset. */
export interface RuleSettings {
  /** The references, when they all come from a set of labels. */
  labels?: readonly string[];
  /** Where a JSON reply holds its answer, such as `result.label`. */
  answerPath?: string;
}

/** Grades a complete reply without calling a model. What rules cannot safely decide is `unverifiable`. */
export function gradeByRule(testCase: Case, response: string, { labels, answerPath }: RuleSettings = {}): Verdict {
  const { kind, question, choices, reference } = testCase;
  const tooLong = tooLongVerdict(response);
  if (tooLong) return tooLong;
  const reply = readReply(testCase, response, answerPath);
  const byLabel = labels && (kind === "exact" || kind === "text") ? gradeLabel(testCase, reply, labels) : undefined;
  if (byLabel) return byLabel;
  // Any field of such a reply might be taken for its answer.
  if (reply.unreadObjects.length > 0 && /^\[?\s?\{.*\}\s?\]?$/s.test(reply.text))
    return plainlyEqual(reply, reference) ?? { ...NEEDS_JUDGE };
  switch (kind) {
    case "choice":
      return testCase.selectAll ? gradeSelection(testCase, reply) : gradeChoice(testCase, reply);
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
      return plainlyEqual(reply, reference) ?? gradeExact(testCase, reply);
    case "text":
      return plainlyEqual(reply, reference) ?? gradeText(testCase, reply);
    default:
      return { ...NEEDS_JUDGE };
  }
}

function gradeChoice(testCase: Case, reply: Reply): Verdict {
  const { choices = [], reference } = testCase;
  const verdict = apply(testCase, reply, {
    reader: choiceReader(choices),
    show: (letters) => letters.join(", "),
    matches: (letters) => letters.every((letter) => reference.some((entry) => entry.toUpperCase() === letter)),
  });
  // A reply that picks a wrong letter, and then closes with the right option in its own voice, has given two answers.
  const closing = wordsOf(reply.text.trim().split("\n").at(-1)!).join(" ");
  const closesRightly = reference.some((letter) => wordsOf(choices[indexOfLetter(letter)] ?? "").join(" ") === closing);
  return verdict.reason === "wrong-answer" && closing !== "" && closesRightly && /\p{L} \p{L}/u.test(closing)
    ? { ...NEEDS_JUDGE }
    : verdict;
}

function gradeSelection(testCase: Case, reply: Reply): Verdict {
  const right = testCase.reference.map((letter) => letter.toUpperCase());
  const verdict = apply(
    testCase,
    { ...reply, text: joinOptionLines(reply.text) },
    {
      reader: selectionReader(testCase.choices ?? []),
      show: (letters) => letters.join(", "),
      matches: (letters) => letters.length === right.length && right.every((letter) => letters.includes(letter)),
    },
  );
  if (verdict.reason !== "wrong-answer") return verdict;
  const adds = verdict.answer!.split(", ").some((letter) => letter !== "" && !right.includes(letter));
  return { ...verdict, error: adds ? "adds a wrong option" : "misses a right option" };
}

function gradeLabel(testCase: Case, reply: Reply, labels: readonly string[]): Verdict | undefined {
  const reading = readLabel(reply, testCase, labels);
  if (reading === undefined) return undefined;
  if (reading === UNCLEAR) return { ...NEEDS_JUDGE };
  const { answer, isInferred } = reading;
  if (testCase.reference.some((entry) => labelKey(entry) === labelKey(answer)))
    return { outcome: "passed", reason: null, answer };
  return { outcome: "failed", reason: "wrong-answer", answer, ...(isInferred && { isInferred }) };
}

function gradeExact(testCase: Case, reply: Reply): Verdict {
  return apply(testCase, reply, {
    reader: exactReader(testCase),
    show: String,
    matches: (answer, entry) => sameText(answer, entry, testCase.question),
  });
}

function gradeText(testCase: Case, reply: Reply): Verdict {
  const { question, reference, metadata } = testCase;
  const listed = metadata?.incorrectAnswers;
  const incorrect = Array.isArray(listed) ? listed.filter((entry) => typeof entry === "string") : [];
  const known = plainlyEqual(reply, incorrect);
  if (known) return { ...known, outcome: "failed", reason: "wrong-answer" };
  if (reference.every((entry) => /^(?:yes|no|true|false)$/.test(comparable(entry))))
    return gradeByRule({ ...testCase, kind: "boolean" }, reply.text);
  const exact = gradeExact(testCase, reply);
  // Words after a sentence-length answer may take it back.
  if (areSentences(reference))
    return exact.outcome === "passed" && comparable(reply.text).endsWith(comparable(exact.answer!))
      ? exact
      : { ...NEEDS_JUDGE };
  if (exact.outcome === "passed") return exact;

  const reading = findAnswer(reply, testCase, passageReader);
  if (reading === UNCLEAR) return { ...NEEDS_JUDGE };
  const passage = typeof reading === "object" ? reading.answer : "";
  const gives = (references: string[]): boolean | undefined =>
    passage === "" ? undefined : givesReference({ question, references, passage, reply: reply.text });
  const match = gives(reference);
  const answer = exact.answer ?? sentencesOf(passage)[0];
  if (match)
    return incorrect.length > 0 && gives(incorrect) ? { ...NEEDS_JUDGE } : { outcome: "passed", reason: null, answer };
  // Where the reference is "unknown", not knowing may be right.
  if (reference.some((entry) => UNKNOWABLE.test(entry) || isRefusal(entry))) return { ...NEEDS_JUDGE };
  if (isRefusal(reply.text) && !mentionsAny(reply.text, reference, question) && isRefusal(sentencesOf(reply.text)[0]!))
    return { outcome: "failed", reason: "declined" };
  return match === false ? { outcome: "failed", reason: "wrong-answer", answer } : { ...NEEDS_JUDGE };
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
  const match = anyOf([atFaceValue, sameQuantity(scaled(answer), scaled(reference))]);
  // Where rounding a given number is the whole task, a near miss is a miss.
  const rounds = (): boolean =>
    /\bround/i.test(question) &&
    findNumbers(question).some(({ quantity }) => sameQuantity(quantity, reference) !== false);
  return match === undefined && rounds() ? false : match;
}

function anyOf(matches: (boolean | undefined)[]): boolean | undefined {
  return matches.includes(true) || (matches.includes(undefined) ? undefined : false);
}
