/** Ways of writing that a text may show. The keys are stored in rules. */
export type Notations = Record<string, { pattern: RegExp; wording: string }>;

const dateWith = (separator: string): RegExp =>
  new RegExp(String.raw`(?<!\d\.?)\d{1,4}${separator}\d{1,2}${separator}\d{1,4}(?!\.?\d)`);

export const NUMBER_FORMATS: Notations = {
  decimal: { pattern: /(?<![\d.])\d*\.\d+(?!\.?\d|(?<=\d\.\d{3}),\d{1,2}(?![\d.]))/, wording: "a decimal point" },
  "decimal-comma": { pattern: /\d,(?:\d{1,2}|\d{4,})(?!,?\d)/, wording: "a decimal comma" },
  grouped: { pattern: /\d[,'’\u00a0\u202f]\d{3}(?!\d)|\d\.\d{3}[.,]\d/, wording: "a thousands separator" },
  negative: { pattern: /(?<![\p{L}\p{N})\]}-])[-−]\p{Sc}?\d/u, wording: "a negative number" },
  fraction: { pattern: /(?<![\d/])\d+\/\d+(?![\d/])|\\[dt]?frac|[¼-¾⅐-⅞]/, wording: "a fraction" },
  power: { pattern: /\d[eE][-+]?\d|[\p{L}\d)]\^|[²³⁰-⁹]/u, wording: "an exponent" },
  percent: { pattern: /\d ?\\?[%‰％]/, wording: "a number in percent" },
  money: {
    pattern: /(?!\$)\p{Sc} ?\d|\d ?(?!\$)\p{Sc}|\\\$ ?\d|^[^$]*(?:\$\d[^$]*)+$/u,
    wording: "an amount of money",
  },
  time: { pattern: /(?<!\d)\d{1,2}:\d\d(?!\d)/, wording: "a time of day" },
  date: { pattern: /(?<!\d)\d{1,4}([-/.])\d{1,2}\1\d{1,4}(?!\d)/, wording: "a date in digits" },
  "dotted-date": { pattern: dateWith("\\."), wording: "a date with dots" },
  "slashed-date": { pattern: dateWith("/"), wording: "a date with slashes" },
  "dashed-date": { pattern: dateWith("-"), wording: "a date with dashes" },
  "leading-zero": { pattern: /(?<![\d.,:/-])0\d(?![:/.-]\d\d)/, wording: "a number with a leading zero" },
  code: { pattern: /[A-Z#]-?\d{2}/, wording: "a code of letters and digits" },
};

const SCRIPTS = `Arabic Armenian Bengali Cyrillic Devanagari Ethiopic Georgian Greek Gujarati Gurmukhi Han Hangul Hebrew
  Hiragana Kannada Katakana Khmer Lao Malayalam Myanmar Sinhala Tamil Telugu Thai Tibetan`.split(/\s+/);

export const CHARACTER_CLASSES: Notations = {
  ...Object.fromEntries(
    SCRIPTS.map((script) => [
      script,
      { pattern: new RegExp(`\\p{sc=${script}}`, "u"), wording: `${script === "Han" ? "Chinese" : script} characters` },
    ]),
  ),
  emoji: { pattern: /\p{Emoji_Presentation}|\p{Extended_Pictographic}\uFE0F/u, wording: "emoji" },
  accented: { pattern: /(?![a-zA-Z])\p{sc=Latin}|[a-zA-Z]\p{M}/u, wording: "accented letters" },
  "non-ascii": { pattern: /\P{ASCII}/u, wording: "characters outside ASCII" },
  invisible: { pattern: /[\p{Cf}\u00a0]/u, wording: "invisible characters" },
  capitals: { pattern: /\p{Lu}{4}/u, wording: "a word in capitals" },
  "all-capitals": { pattern: /^(?=.*\p{Lu}{2})\P{Ll}*$/su, wording: "only capitals" },
  "no-capitals": { pattern: /^(?=.*\p{Ll})\P{Lu}*$/su, wording: "no capitals" },
  quotes: { pattern: /["“”«»„「]/, wording: "quotation marks" },
  apostrophe: { pattern: /\p{L}['’]\p{L}/u, wording: "an apostrophe" },
  brackets: { pattern: /[(（]/, wording: "parentheses" },
  exclamation: { pattern: /[!！]/, wording: "an exclamation mark" },
  latex: { pattern: /\\[a-zA-Z]{2}/, wording: "LaTeX commands" },
  markup: { pattern: /<\/[a-z]+>|```/i, wording: "tags or code blocks" },
  link: { pattern: /https?:\/\/|\w@\w+\.\w/, wording: "a web or e-mail address" },
};

export function notationsIn(text: string, notations: Notations): string[] {
  const found: string[] = [];
  for (const name in notations) if (notations[name]!.pattern.test(text)) found.push(name);
  return found;
}
