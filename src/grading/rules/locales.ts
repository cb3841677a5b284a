import { languageOf, likeliestLanguage } from "../../input/language.ts";

const ALPHABET = [..."abcdefghijklmnopqrstuvwxyz"];
/** Words that no other language has often. They spare most English texts the detector, whose tables are large. */
const PLAINLY_ENGLISH =
  /\b(?:the|and|with|from|[Tt]h(?:is|at|ere)|[Ww]h(?:at|ich|o|en|ere|y)|[Hh]ow|[Ii]t|[Yy]ou|not|are|does)\b/g;
const WORDS_PER_SIGN = 15;
/** With this many words, even a weak guess is better than assuming English. */
const ENOUGH_WORDS = 3;
export const LANGUAGE_SAMPLE = 600;
const OTHER_SCRIPT = /[^\P{L}\p{sc=Latin}\p{sc=Common}]/gu;
/** ISO 639's code for a language that cannot be named. */
export const UNDETERMINED = "und";

function remembered<Value>(compute: (key: string) => Value): (key?: string) => Value {
  const values = new Map<string, Value>();
  return (key = "") => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key)!;
  };
}

/** The code of a text's language. `undefined` when the text is too short to tell. */
export function writtenIn(text: string, { mayGuess = true } = {}): string | undefined {
  const sample = text.slice(0, LANGUAGE_SAMPLE);
  const count = (pattern: RegExp): number => sample.match(pattern)?.length ?? 0;
  if (count(OTHER_SCRIPT) > Math.max(1, count(/[a-z]/gi) / 3)) return likeliestLanguage(sample) ?? UNDETERMINED;
  if (count(PLAINLY_ENGLISH) * WORDS_PER_SIGN > count(/\p{L}{2,}/gu)) return "en";
  return mayGuess && count(/\p{L}{2,}/gu) >= ENOUGH_WORDS ? likeliestLanguage(sample) : languageOf(sample);
}

/** Every language with a two-letter code that `Intl` has data for. */
const languages = remembered(() =>
  Intl.NumberFormat.supportedLocalesOf(ALPHABET.flatMap((first) => ALPHABET.map((second) => first + second))),
);

/** `Intl` would take the machine's own language for one that it does not know. */
function numberFormat(language: string, options: Intl.NumberFormatOptions = {}): Intl.NumberFormat {
  return new Intl.NumberFormat([language, "en"], { ...options, numberingSystem: "latn" });
}

function partsOf(format: Intl.NumberFormat, value: number, type: string): string[] {
  return format.formatToParts(value).flatMap((part) => (part.type === type ? [part.value] : []));
}

const conjunctions = remembered(() => {
  const parts = languages().flatMap((code) => new Intl.ListFormat(code).formatToParts(["A", "B"]));
  return new Set(parts.filter(({ type }) => type === "literal").map(({ value }) => value.trim()));
});

/** Whether a word means "and" in some language. */
export function meansAnd(word: string): boolean {
  return conjunctions().has(word);
}

export const hasDecimalComma = remembered((language) => partsOf(numberFormat(language), 0.5, "decimal")[0] === ",");

/** These amounts bring out the plural forms of a word. */
const AMOUNTS = [1, 2, 5];

/** A language's words for units and currencies, in lower case, with the English abbreviations. */
export const unitWords = remembered((language) => {
  const formats = [
    ...Intl.supportedValuesOf("unit").flatMap((unit) => [
      numberFormat(language, { style: "unit", unit, unitDisplay: "long" }),
      numberFormat(language, { style: "unit", unit }),
      numberFormat("en", { style: "unit", unit }),
    ]),
    ...["USD", "EUR", "GBP", "JPY", "CNY", "INR", "RUB", "KRW"].flatMap((currency) =>
      (["name", "code"] as const).map((currencyDisplay) =>
        numberFormat(language, { style: "currency", currency, currencyDisplay }),
      ),
    ),
  ];
  const names = formats.flatMap((format) =>
    AMOUNTS.flatMap((amount) => [...partsOf(format, amount, "unit"), ...partsOf(format, amount, "currency")]),
  );
  return new Set(names.flatMap((name) => name.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? []));
});

/** A language's words such as "Millionen" and "万", in lower case, each with the power of ten that it stands for. */
export const scaleWords = remembered((language) => {
  const powers = new Map<string, number>();
  for (const compactDisplay of ["short", "long"] as const) {
    const format = numberFormat(language, { notation: "compact", compactDisplay, useGrouping: false });
    for (let power = 12; power >= 3; power--) {
      for (const value of AMOUNTS.map((amount) => amount * 10 ** power)) {
        const word = partsOf(format, value, "compact").join(" ").toLowerCase().replace(/\s/g, " ").replace(/\.$/, "");
        // One or two Latin letters may as well be a unit or a variable.
        if (!/^[a-z]{0,2}$/.test(word))
          powers.set(word, power + 1 - (partsOf(format, value, "integer")[0] ?? "1").length);
      }
    }
  }
  return powers;
});

const allScaleWords = remembered(() => new Set(languages().flatMap((code) => [...scaleWords(code).keys()])));

/** Whether a word multiplies the number before it in some language. */
export function isScaleWord(word: string): boolean {
  return word.length > 3 && allScaleWords().has(word.toLowerCase());
}
