import { parseNumber } from "./find-numbers.ts";
import { plainText } from "./markup.ts";
import { comparable, containsWords, wordsOf } from "./wording.ts";

/** An answer this many words longer than the reference is prose, and may say the same. */
const SURPLUS_WORDS = 4;
const DATE_OR_TIME = /^\d{1,4}[-/:]\d{1,2}(?:[-/:]\d{1,4})?$/;

/** `undefined`: the answer may be the reference in another form, or with words around it. */
export function sameText(answer: string, reference: string): boolean | undefined {
  const [a, b] = [comparable(answer), comparable(plainText(reference))];
  const items = (text: string): string =>
    text
      .replace(/^the (?=\S+$)|["'[\]]/g, "")
      .replace(/,? and (?=\S+$)|, |,(?!\d{3}\b)/g, " ")
      .trim();
  if (a === b || (items(a) !== "" && items(a) === items(b))) return true;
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
