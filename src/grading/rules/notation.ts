const COMMAND = /\\[a-zA-Z]{2}/;
const FUNCTION =
  /(?<![a-z])(?:sqrt|(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|log|ln|exp|abs|pi|inf(?:inity)?|or|and)(?![a-z])/g;
const WORD = /\p{L}{4}|(?:^| )\p{L}{3} |\p{Lo}/u;
const SIGNS = [
  /[√π∞∪∩∈±≤≥≠°]/,
  // An operator between two operands.
  /[\w)\]|] ?(?:[+*×÷·^=]|[<>]=?) ?[-\w([{|.]/,
  /\w [-/] \w|(?<![A-Za-z])[a-z] ?[-/] ?[\d(]|[\d)] ?[-/] ?[a-z(]|^[a-z][-/][a-z]$|^-[a-z]/,
  // A list with a fraction or a decimal in it.
  /^(?=.*\d[/.]\d)(?:[([]|.*, )/,
  // A coefficient, a function, an interval or a set.
  /^-?[\d./]{1,20} ?[a-z(]{1,2}$|[\da-z)]\(-?\w|^\(.*\d\]$|^\[.*\d\)$|^\{[^:]*\d[^:]*\}$/,
];
const LONGEST_FORMULA = 1000;

/** Whether a plain text is mathematics, in which two spellings may have one value. */
export function isNotation(text: string): boolean {
  if (text.length > LONGEST_FORMULA) return false;
  if (COMMAND.test(text)) return true;
  const symbols = text.replace(FUNCTION, "f(");
  return !WORD.test(symbols) && SIGNS.some((sign) => sign.test(symbols));
}

/** The formula without the spaces that mean nothing. */
export function withoutSpacing(formula: string): string {
  return formula.replace(/ (?!\w)|(?<!\w) /g, "").replace(/\\[dt]frac/g, "\\frac");
}
