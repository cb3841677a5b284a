import { plainText } from "./markup.ts";
import { NUMBER_WORDS, SCALES, wordsValue } from "./number-words.ts";
import { formatQuantity, type Quantity, ratio, timesPowerOfTen } from "./quantity.ts";

export interface FoundNumber {
  quantity: Quantity;
  start: number;
  end: number;
  inWords: boolean;
}

/** Groups of three, or the Indian groups of two before a last three. */
const GROUPED = String.raw`[1-9]\d{0,2}(?:(?:,\d{3}){1,100}|(?:,\d{2}){1,10},\d{3}|(?: \d{3}){1,100}(?!\/)|(?:_\d{3}){1,100})(?!\d)`;
const DECIMAL = String.raw`(?:(?:${GROUPED}|\d{1,400})(?:\.\d{1,400})?|(?<!\.)\.\d{1,400})(?!\d)`;
const NUMBER = new RegExp(
  [
    // After a digit or a bracket, a dash subtracts or spans a range.
    String.raw`(?<![a-z\d_])(?<sign>(?<![)%-])-[€£¥₹]?|(?<!\d )(?:minus|negative) )?(?:`,
    String.raw`(?:(?<whole>\d{1,15})(?: and | |-)(?=\d{1,3}\/\d))?(?<digits>${DECIMAL})`,
    String.raw`(?: ?\/ ?(?<divisor>(?=[0.]{0,400}[1-9])${DECIMAL})|(?:e| ?[×x*] ?10\^\(?)(?<power>[+-]?\d{1,3})(?!\d)\)?)?`,
    `|(?<words>${NUMBER_WORDS}))`,
    String.raw`(?<suffix> ?%| (?:percent|per cent|cents?|${Object.keys(SCALES).join("|")})\b)?`,
  ].join(""),
  "gi",
);

/** Every number in a plain text, in order. */
export function findNumbers(text: string): FoundNumber[] {
  const found: FoundNumber[] = [];
  NUMBER.lastIndex = 0;
  // `matchAll` copies its pattern on each call, which for one this long takes more time than the search.
  for (let match = NUMBER.exec(text); match; match = NUMBER.exec(text)) {
    const { sign, words, suffix } = match.groups!;
    const quantity = words ? wordsValue(words) : digitsValue(match.groups!);
    if (sign) quantity.numerator = -quantity.numerator;
    if (suffix) quantity.scale = SCALES[suffix.trim().toLowerCase()] ?? -2;
    found.push({ quantity, start: match.index, end: match.index + match[0].length, inWords: words !== undefined });
  }
  return found;
}

function digitsValue({ whole, digits, divisor, power }: Record<string, string | undefined>): Quantity {
  const value = decimalValue(digits!);
  if (divisor === undefined) return timesPowerOfTen(value, Number(power ?? 0));
  const below = decimalValue(divisor);
  const denominator = value.denominator * below.numerator;
  return ratio(BigInt(whole ?? 0) * denominator + value.numerator * below.denominator, denominator);
}

function decimalValue(text: string): Quantity {
  const [whole, places = ""] = text.replace(/[, _]/g, "").split(".");
  return { ...ratio(BigInt(whole + places), 10n ** BigInt(places.length)), decimals: places.length };
}

/** The value with "million" and the like multiplied out. A percentage keeps its face value. */
export function faceValue(quantity: Quantity): Quantity {
  return (quantity.scale ?? 0) > 0 ? timesPowerOfTen(quantity, quantity.scale!) : quantity;
}

/** Reads a text that is one number, perhaps with a currency or percent sign, and nothing else. */
export function parseQuantity(text: string): Quantity | undefined {
  const plain = plainText(text).replace(/^[+€£¥₹] ?/, "");
  const [found] = findNumbers(plain);
  return found?.start === 0 && /^[.°]?$/.test(plain.slice(found.end)) ? found.quantity : undefined;
}

/** The number that a text is, such as `1,250`, `$3.50`, `3/8` or `4e-9`. `35%` gives 35. */
export function parseNumber(text: string): number | undefined {
  const quantity = parseQuantity(text);
  if (!quantity) return undefined;
  const [top, bottom = 1] = formatQuantity(faceValue(quantity)).split("/").map(Number);
  return Number.isFinite(top! / bottom) ? top! / bottom : undefined;
}
