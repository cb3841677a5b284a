import { parseQuantity } from "./find-numbers.ts";
import { scaleWords } from "./locales.ts";
import { formatQuantity, timesPowerOfTen } from "./quantity.ts";

/** `1.234,5`, `2.150` or `3,5`, and not a list such as `1,2,3`. */
const COMMA_STYLE = /(?<![\d.,])(?:[1-9]\d{0,2}(?:\.\d{3}){1,20}(?:,\d{1,40})?|\d{1,40},\d{1,40})(?![.,]?\d)/g;
const NUMBER_AND_WORDS = /(?<![\d.,])(\d[\d.,]{0,40}) ?([\p{L}\p{M}]{1,20}(?: [\p{L}\p{M}]{1,20})?)/gu;
/** These scripts put no space between a word and the next. */
const UNSPACED_END = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Thai}]$/u;

/** Rewrites numbers that have a decimal comma, or points between their thousands, in the English way. */
export function fromDecimalComma(text: string): string {
  return text.replace(COMMA_STYLE, (number) => number.replaceAll(".", "").replace(",", "."));
}

/** Multiplies out a language's scale words: `3万` becomes `30000`. */
export function fromScaleWords(text: string, language: string): string {
  return text.replace(NUMBER_AND_WORDS, (whole, digits: string, words: string) => {
    const lower = words.toLowerCase();
    const [scale] = [...scaleWords(language)]
      .filter(([word]) => lower === word || lower.startsWith(UNSPACED_END.test(word) ? word : `${word} `))
      .sort(([a], [b]) => b.length - a.length);
    const quantity = parseQuantity(digits);
    if (!scale || !quantity) return whole;
    // The space keeps the parts of `3万5000` apart.
    return `${formatQuantity(timesPowerOfTen(quantity, scale[1]))} ${words.slice(scale[0].length).trimStart()}`;
  });
}
