/** A full stop after a lone capital is a choice's label or an initial, unless a new line follows. */
const SENTENCE_BREAK =
  /\n|(?<=[。।]) ?|(?<=[.!?؟]["')]?)(?<!(?:^|\n)[A-Z\d]\.|\b(?:Mr|Mrs|Ms|Dr|St|vs|approx|e\.g|i\.e)\.) /;
const FUNCTION_WORDS = new Set(
  `a an the is are was were be been do does did has have had of in on at to for by with and there this that it its
   what which who how many much will would can`.split(/\s+/),
);

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
const PIECE = new RegExp(String.raw`${UNSPACED}|\d{1,100}|(?:(?!${UNSPACED})[\p{L}\p{M}]){1,100}|[^\s_]`, "gu");
/** These spread over many blocks of 128 characters. */
const WIDE_SCRIPTS = [/\p{sc=Latin}/u, /\p{sc=Han}/u, /\p{sc=Hangul}/u];
const segmenter = new Intl.Segmenter("en", { granularity: "word" });
/** Segmenting takes quadratic time on Node 20. */
const LONGEST_SEGMENTED = 500;

export const NEGATION = /\b(?:not|never|neither|nor|cannot)\b|n't\b/i;
/** Opens the sentence in which working ends. */
export const CONCLUSION =
  /^(?:[*-] )?(?:therefore|thus|hence|so|finally|based on (?:this|these|the above)|overall|altogether|in (?:total|all|conclusion|summary)|(?:this|that) (?:means|leaves|makes|gives))\b/i;

export function sentencesOf(text: string): string[] {
  return text.split(SENTENCE_BREAK).filter((sentence) => sentence !== "");
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** Each word, number and sign, and each character of a script that has no spaces. */
export function piecesOf(text: string): RegExpExecArray[] {
  return [...text.matchAll(PIECE)];
}

/** The words in a phrase of any script. */
export function countWords(phrase: string): number {
  return [...segmenter.segment(phrase.slice(0, LONGEST_SEGMENTED))].filter(({ isWordLike }) => isWordLike).length;
}

/** Whether one text could be the other's words in the same letters. Unicode gives each script a block of its own. */
export function shareScript(a: string, b: string): boolean {
  const [first, second] = [scriptsOf(a), scriptsOf(b)];
  return first.size === 0 || second.size === 0 || [...first].some((script) => second.has(script));
}

function scriptsOf(text: string): Set<RegExp | number> {
  const scriptOf = (letter: string): RegExp | number =>
    WIDE_SCRIPTS.find((script) => script.test(letter)) ?? letter.codePointAt(0)! >> 7;
  return new Set((text.match(/\p{L}/gu) ?? []).map(scriptOf));
}

export function contentWords(text: string): string[] {
  return wordsOf(text).filter((word) => !FUNCTION_WORDS.has(word));
}

export function containsWords(words: readonly string[], run: readonly string[]): boolean {
  return run.length > 0 && ` ${words.join(" ")} `.includes(` ${run.join(" ")} `);
}

/** Drops `characters` from both ends. A pattern anchored at the end would take quadratic time. */
export function trimCharacters(text: string, leading: string, trailing: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && leading.includes(text[start]!)) start++;
  while (end > start && trailing.includes(text[end - 1]!)) end--;
  return text.slice(start, end);
}

/** The form in which two plain texts are compared: without case, quotes or final punctuation. */
export function comparable(text: string): string {
  const lower = text.toLowerCase().replaceAll("\n", " ");
  return trimCharacters(lower, ` "'`, ` "'.,;:!?。।`) || lower;
}
