import { type Quantity, ratio } from "./quantity.ts";

const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
export const SCALES: Record<string, number> = { hundred: 2, thousand: 3, million: 6, billion: 9, trillion: 12 };
const PARTS: Record<string, number> = {
  half: 2,
  third: 3,
  quarter: 4,
  fourth: 4,
  fifth: 5,
  sixth: 6,
  eighth: 8,
  tenth: 10,
};

const SCALE = `(?:${Object.keys(SCALES).join("|")})\\b`;
const DIGIT = `(?:${SMALL.slice(0, 10).join("|")})\\b`;
const BELOW_HUNDRED = `(?:(?:${TENS.join("|")})(?:[ -]${DIGIT})?|${SMALL.join("|")})\\b`;
const PART = `(?:${Object.keys(PARTS).join("|")})s?\\b`;
const WHOLE = `(?:${BELOW_HUNDRED}|a(?= ${SCALE}))(?:[ -]${SCALE}(?:,?(?: and)? ${BELOW_HUNDRED})?){0,10}`;
export const NUMBER_WORDS = `${WHOLE}(?: point(?: ${DIGIT}){1,10}|(?: and (?:a|${DIGIT}))?[ -]${PART})?`;

/** The value of a match of `NUMBER_WORDS`. */
export function wordsValue(text: string): Quantity {
  const [whole = [], decimals] = text
    .toLowerCase()
    .split(" point ")
    .map((side) => side.split(/[ ,-]+/));
  if (decimals) {
    const digits = `${wholeValue(whole)}${decimals.map((word) => SMALL.indexOf(word)).join("")}`;
    return { ...ratio(BigInt(digits), 10n ** BigInt(decimals.length)), decimals: decimals.length };
  }
  const part = PARTS[whole.at(-1)!.replace(/s$/, "")];
  if (part === undefined) return ratio(wholeValue(whole), 1n);
  const mixed = whole.at(-3) === "and";
  const units = mixed ? wholeValue(whole.slice(0, -3)) : 0n;
  return ratio(units * BigInt(part) + wholeValue(whole.slice(mixed ? -2 : 0, -1)), BigInt(part));
}

function wholeValue(words: string[]): bigint {
  let total = 0n;
  let group = 0n;
  for (const word of words) {
    if (word === "hundred") group *= 100n;
    else if (word in SCALES) [total, group] = [total + group * 10n ** BigInt(SCALES[word]!), 0n];
    else if (TENS.includes(word)) group += BigInt(20 + 10 * TENS.indexOf(word));
    else if (word !== "and") group += word === "a" ? 1n : BigInt(SMALL.indexOf(word));
  }
  return total + group;
}
