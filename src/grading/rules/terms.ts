import { faceValue, findNumbers } from "./find-numbers.ts";
import { formatQuantity } from "./quantity.ts";
import { contentWords } from "./wording.ts";

export const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(" ");
const TITLES = new Set(["sir", "dr", "mr", "mrs", "ms", "president", "general", "reverend"]);
/** Chat products leave footnote marks on the last word of a sentence. */
const FOOTNOTE = /(?<=\p{Ll}{4})\d{1,2}(?= ?\.(?: |$))|(?<=\p{L}{4})\^\d{1,4}/gu;
const LONGEST_WORD = 40;

/** The words that carry meaning, in a form that ignores case, accents, plurals and how numbers are written. */
export function termsOf(text: string): string[] {
  const plain = text
    .replace(FOOTNOTE, "")
    .normalize("NFKD")
    .replace(/(?<=[a-z])\p{M}+|'s\b/giu, "")
    .replace(/(?<=\d)(?:st|nd|rd|th)\b/g, "")
    .replace(/(?<=\p{L})(?:\+\+|#)/gu, (sign) => (sign === "#" ? "sharp" : "plusplus"));
  const parts: string[][] = [];
  let at = 0;
  for (const { start, end, quantity } of findNumbers(plain)) {
    parts.push(stems(plain.slice(at, start)), [formatQuantity(faceValue(quantity))]);
    at = end;
  }
  return [...parts, stems(plain.slice(at))].flat();
}

function stems(text: string): string[] {
  return contentWords(text)
    .filter((word) => !TITLES.has(word))
    .map((word) => {
      if (ORDINALS.includes(word)) return `${ORDINALS.indexOf(word) + 1}`;
      return word.length > 3 ? word.replace(/ies$/, "y").replace(/(?<!s)s$/, "") : word;
    });
}

export function isNumeral(term: string): boolean {
  return /^-?\d/.test(term);
}

/** The two may be one word, spelled or inflected differently. */
export function resembles(a: string, b: string): boolean {
  if (a === b) return true;
  if (isNumeral(a) || isNumeral(b)) return false;
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  if (shorter.length < 4) return shorter.length === 3 && longer.startsWith(shorter);
  if (longer.includes(shorter) || a.slice(0, 5) === b.slice(0, 5)) return true;
  if (longer.length > LONGEST_WORD) return false;
  const pairs = (word: string): string[] => [...word].map((letter, index) => `${word[index - 1] ?? " "}${letter}`);
  const others = new Set(pairs(longer));
  return pairs(shorter).filter((pair) => others.has(pair)).length >= 0.6 * longer.length;
}

/** One text holds an abbreviation whose letters open a run of words in the other: "UK", "United Kingdom". */
export function abbreviates(a: string, b: string): boolean {
  const holds = (short: string, long: string): boolean => {
    const initials = contentWords(long.replace(/\b\p{Lu}{2,}\b/gu, "_ 0"))
      .map((word) => word[0])
      .join("");
    const abbreviations = short.replaceAll(".", "").match(/\b\p{Lu}{2,5}\b/gu) ?? [];
    // "USA" and "United States" differ by a last word.
    return abbreviations.some((letters) =>
      initials.includes(letters.toLowerCase().slice(0, Math.max(2, letters.length - 1))),
    );
  };
  return holds(a, b) || holds(b, a);
}
