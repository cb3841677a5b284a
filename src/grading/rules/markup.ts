const BRACED = String.raw`\{((?:[^{}]|\{(?:[^{}]|\{[^{}]{0,40}\}){0,80}\}){0,300})\}`;
const BOXED = new RegExp(String.raw`\\(?:boxed|fbox) ?${BRACED}`, "g");
const ANSWER_TAG = /<(?:final_)?answer>([^<]{0,2000})<\/(?:final_)?answer>/gi;
const TEXT_COMMAND = /\\(?:text(?:bf|it|tt|rm)?|math(?:bf|rm|it)|mbox) ?\{([^{}]{0,300})\}/g;
const FRACTION = /(\d ?)?\\[dtc]?frac ?(?:\{ ?(-?[\d.,]{1,60}) ?\}|(\d)) ?(?:\{ ?([\d.,]{1,60}) ?\}|(\d))/g;
const VULGAR_FRACTION = /(\d)?([¼-¾⅐-⅞])/g;
const SUPERSCRIPT = /[⁻⁰¹²³⁴-⁹]{1,4}/g;
/** What stands between groups of digits and is never a decimal mark. */
const GROUP_SPACE = /(?<=\d)(?:\\,|\\ |['’٬\u00a0\u2009\u202f])(?=\d{3}(?!\d))/g;
const LATEX_COMMA = /(?<=\d)(?:\{,\}|,\\!)(?=\d)/g;
const OTHER_DIGIT = /(?![0-9])\p{Nd}/gu;
const MATH_DELIMITER = /\\[()[\]]|\\(?:left|right|displaystyle)\b|\$/g;
const FENCE = /^ ?```[\w-]{0,20} ?$/gm;
/** Two stars between digits are Python's power operator. */
const EMPHASIS = /(?<!\d)\*\*|\*\*(?!\d)|`|(?<!\w)__|__(?!\w)|<\/?(?:b|i|em|strong)>/g;
const ITALIC = /(?<![\w*])([*_])(?! )([^*_\n]{1,200})(?<! )\1(?![\w*])/g;
const LINE_MARK = /^ ?(?:#{1,3}|>|•) /gm;
/** Normalising sorts a run of combining marks in quadratic time. Unicode's stream-safe form allows 30 in a row. */
const PILED_MARKS = /([\p{M}\p{Grapheme_Extend}]{30})[\p{M}\p{Grapheme_Extend}]+/gu;
/** Every mark that `plainText` takes out or rewrites has one of these. Most short replies have none. */
const MAY_BE_MARKED = /[\\^$`*_<#>]|\P{ASCII}/u;
const MAY_BE_UNTIDY = /[^ -~]|[\\{]| {2}/;
const BOLD = /\*\*([^*\n]{1,120})\*\*/g;

function withAsciiSigns(text: string): string {
  return text
    .replace(PILED_MARKS, "$1")
    .normalize("NFC")
    .replace(OTHER_DIGIT, asciiDigit)
    .replace(GROUP_SPACE, " ")
    .replaceAll("٫", ".")
    .replace(/[\u200b\u200e\u200f\u061c\ufeff]/g, "")
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−‐‑‒–]/g, "-")
    .replace(/[‘’]/g, "'")
    .replace(/[“”«»]/g, '"');
}

/** Single spaces, `\n` line ends and ASCII signs, so that no later pattern needs an open-ended gap. */
export function tidy(text: string): string {
  if (!MAY_BE_UNTIDY.test(text)) return text.trim();
  return (/\P{ASCII}/u.test(text) ? withAsciiSigns(text) : text)
    .replace(LATEX_COMMA, ",")
    .replace(/\r\n?/g, "\n")
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n[ \n]*/g, "\n")
    .trim();
}

/** Unicode lays out each script's digits in a row, from zero to nine. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0)!;
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

/** Rewrites a box or an answer tag as the `Answer:` line that it means. */
export function spellOutBoxes(text: string): string {
  return text.replace(BOXED, "\nAnswer: $1\n").replace(ANSWER_TAG, "\nAnswer: $1\n");
}

/** The text without Markdown or LaTeX, with fractions written `3/4` and powers `10^-3`. */
export function plainText(text: string): string {
  if (!MAY_BE_MARKED.test(text)) return tidy(text);
  const plain = tidy(text)
    .replace(TEXT_COMMAND, "$1")
    .replace(FRACTION, (_, whole, top, topDigit, bottom, bottomDigit) => {
      return `${whole ? `${whole} ` : ""}${top ?? topDigit}/${bottom ?? bottomDigit}`;
    })
    .replace(VULGAR_FRACTION, (_, whole, sign) => `${whole ? `${whole} ` : ""}${sign.normalize("NFKC")}`)
    .replace(/⁄/g, "/")
    .replace(SUPERSCRIPT, (power) => `^${power.normalize("NFKC")}`)
    .replace(/\^\{?\\circ\}?/g, "°")
    .replace(/\^\{(-?\d{1,4})\}/g, "^$1")
    .replace(/\\(?:times|cdot)/g, "×")
    .replace(/\\approx/g, "≈")
    .replace(/\\([%$])/g, "$1")
    .replace(/\\[,;! ]|\\quad/g, " ")
    .replace(MATH_DELIMITER, "")
    .replace(FENCE, "")
    .replace(EMPHASIS, "")
    .replace(ITALIC, "$2")
    .replace(LINE_MARK, "");
  return tidy(plain);
}

export function boldSpans(text: string): string[] {
  return [...text.matchAll(BOLD)].map((match) => plainText(match[1]!));
}
