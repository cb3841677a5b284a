import type { CaseKind } from "./case.ts";

const BOOLEAN = /^(yes|no|true|false)\.?$/i;
/** No leading zeros: "007" and "02134" are codes, and 7 would not be right for them. */
const DECIMAL = String.raw`(?:(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?|\.\d+)`;
const NUMBER = new RegExp(String.raw`^[-+−]?[$€£]?${DECIMAL}(?:e[-+]?\d+|/[1-9]\d*| ?%)?$`, "i");
const SCRIPT_WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{5}/u;
const WORD = /\p{L}{2}/u;
const LITERAL = /^(\[.*\]|\{.*\}|[\w.]+\(.*\))$/;
const LONGEST_EXACT_ANSWER = 64;

export function isBooleanAnswer(answer: string): boolean {
  return BOOLEAN.test(answer.trim());
}

export function isNumberAnswer(answer: string): boolean {
  return NUMBER.test(answer.trim());
}

/** One token, a literal such as `[1, 2]`, or symbols with no words: there is no other way to put it. */
function isExactAnswer(answer: string): boolean {
  const text = answer.trim();
  if (text.length > LONGEST_EXACT_ANSWER || SCRIPT_WITHOUT_SPACES.test(text)) return false;
  return !/\s/.test(text) || LITERAL.test(text) || !WORD.test(text);
}

/** The strictest kind that fits every right answer. */
export function inferKind(reference: string[], choices?: string[]): CaseKind {
  if (choices?.length) return "choice";
  if (reference.length === 0) return "text";
  if (reference.every(isBooleanAnswer)) return "boolean";
  if (reference.every(isNumberAnswer)) return "number";
  return reference.every(isExactAnswer) ? "exact" : "text";
}
