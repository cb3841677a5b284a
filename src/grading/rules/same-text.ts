import { parseDate } from "./dates.ts";
import { parseNumber } from "./find-numbers.ts";
import { plainText } from "./markup.ts";
import { abbreviates, termsOf } from "./terms.ts";
import { comparable, containsWords, wordsOf } from "./wording.ts";

/** An answer this many words longer than the reference is prose, and may say the same. */
const SURPLUS_WORDS = 4;
const DATE_OR_TIME = /^\d{1,4}[-/:]\d{1,2}(?:[-/:]\d{1,4})?$/;
const ASKS_FORMAT = /\b(?:format\w{0,3}|form|ISO|YYYY|convert|rewrite|write)\b/i;
const NAME = /^(?:the )?\p{Lu}[\p{L}.'-]*(?: (?:\p{Ll}{2,3} )?\p{Lu}[\p{L}.'-]*){0,5}$/u;
/** Here the words themselves are the task, so a part of a name is not a way to say it. */
const ASKS_WORDING = /\b(?:sort|order|reverse|alphabetical\w{0,2}|string|letters?|words?|list|repeat|acronym)\b/i;

/** `undefined`: the answer may be the reference in another form, or with words around it. */
export function sameText(answer: string, reference: string, question: string): boolean | undefined {
  const [a, b] = [comparable(answer), comparable(plainText(reference))];
  const items = (text: string): string =>
    text
      .replace(/^the (?=\S+$)|["'[\]]/g, "")
      .replace(/,? and (?=\S+$)|, |,(?!\d{3}\b)/g, " ")
      .trim();
  if (a === b || (items(a) !== "" && items(a) === items(b))) return true;
  const [answerDate, referenceDate] = [parseDate(a), parseDate(b)];
  if (answerDate && referenceDate)
    return answerDate === referenceDate && (ASKS_FORMAT.test(question) ? undefined : true);
  if ((answerDate && /\d/.test(b)) || (referenceDate && /^[\d/.-]+$/.test(a) && !DATE_OR_TIME.test(b)))
    return undefined;
  if (NAME.test(reference) && !ASKS_WORDING.test(question)) {
    // "Paris, France", where the question speaks of France.
    if (
      a.startsWith(`${b}, `) &&
      !/ or /.test(question) &&
      containsWords(wordsOf(question), wordsOf(a.slice(b.length)))
    )
      return true;
    const [given, wanted] = [termsOf(a), termsOf(b)];
    const shortened = given.length > 0 && given.every((term) => wanted.some((word) => word.startsWith(term)));
    const lengthened = wanted.length > 1 && wanted.every((term) => given.includes(term));
    if ((shortened && wanted.length > 1) || lengthened || abbreviates(answer, reference)) return undefined;
  }
  const [answerWords, referenceWords] = [wordsOf(a), wordsOf(b)];
  const number = parseNumber(a);
  if (number !== undefined && parseNumber(b) !== undefined)
    return number === parseNumber(b) && a.length < 16 ? undefined : false;
  const shape = (text: string): string => text.replace(/\d/g, "0");
  const reformatted = DATE_OR_TIME.test(b) && /\d/.test(a) && shape(a) !== shape(b);
  const letters = (words: string[]): string => words.join("").normalize("NFD").replace(/\p{M}/gu, "");
  const respelled = answerWords.length > 0 && letters(answerWords) === letters(referenceWords);
  const wordy = answerWords.length >= referenceWords.length + SURPLUS_WORDS;
  return wordy || reformatted || respelled || containsWords(answerWords, referenceWords) ? undefined : false;
}
