import { type Expression, readExpression } from "./expression.ts";
import { FUNCTIONS, GREEK } from "./latex.ts";

/** A point, an interval, a vector or a matrix, which only the other side can tell apart. */
export interface Tuple {
  type: "tuple";
  /** Such as `[)`. It is empty for `x = 1, y = 2`. */
  brackets: string;
  items: Formula[];
  /** Set for a vector that is written as a matrix. */
  shape?: "row" | "column";
}
export interface Relation {
  type: "relation";
  sides: Expression[];
  signs: string[];
}
export type Formula =
  | Expression
  | Tuple
  | Relation
  | { type: "list" | "set" | "union" | "difference" | "ratio"; items: Formula[] }
  /** Such as `f(x) = 2x`, which is a value, and often an equation too. */
  | { type: "named"; name: string; value: Formula; equation?: Relation }
  | { type: "digits"; digits: string; base: number };

const NAME = new RegExp(
  String.raw`^(?:\\(?:${FUNCTIONS}|angle|overline|vec) ?)?\{?\(?(?:[a-zA-Z]|[A-Z]{2,3}|Area|\\(?:${GREEK}) ?)\)?\}?(?:_\{?[\w,]+\}?)?(?:'+|\^\{-1\})?(?:\([-\w,;]+\))?$|^\([a-z](?:,[a-z])+\)$`,
);
const OPENERS = "([{⟨";
const CLOSERS = ")]}⟩";

/** Finds the structure around expressions, which the engine does not keep: it reads `14,400` as a list, and `[0,1)` not at all. */
export function readFormula(written: string): Formula | undefined {
  const latex = written.trim().replace(/^\+/, "");
  if (/^-?\d{1,3}(?:,\d{3})+(?:\.\d+)?[°%]?$/.test(latex)) return readExpression(latex.replaceAll(",", ""));
  const based = /^(-?[\dA-F.]+)_\{(\d+)\}$/.exec(latex);
  if (based && /^-?\d|[A-F].*\w/.test(based[1]!)) return { type: "digits", digits: based[1]!, base: Number(based[2]) };

  const listed = split(latex, /[,;]/y).parts;
  if (listed.length > 1) return readList(listed);
  const member = split(latex, /\\in /y).parts;
  if (member.length === 2 && NAME.test(member[0]!)) return readFormula(member[1]!);
  const related = split(latex, /[=<>≤≥≠≈]/y);
  if (related.parts.length > 1) return readRelation(related.parts, related.signs);
  for (const [type, sign] of [
    ["union", /\\cup /y],
    ["difference", /∖|-(?=\\\{)/y],
    ["ratio", /:/y],
  ] as const) {
    const { parts } = split(latex, sign);
    if (parts.length > 1) return group(type, parts);
  }
  const bracketed = readBracketed(latex);
  if (bracketed) return bracketed;
  return /\\(?:pm|mp) /.test(latex) ? group("list", bothSigns(latex)) : readExpression(latex);
}

function readAll(parts: string[]): Formula[] | undefined {
  const items = parts.map(readFormula).filter((item) => item !== undefined);
  return items.length === parts.length ? items : undefined;
}

function group(type: "list" | "set" | "union" | "difference" | "ratio", parts: string[]): Formula | undefined {
  const items = readAll(parts);
  return items && { type, items: items.flatMap((item) => (item.type === "list" ? item.items : [item])) };
}

function readList(parts: string[]): Formula | undefined {
  const list = group("list", parts);
  if (list?.type !== "list") return undefined;
  const named = list.items.filter((item) => item.type === "named");
  // `x_1 = 1, x_2 = 2` lists solutions, while `x = 1, y = 2` is one point.
  const letters = new Set(named.map(({ name }) => name.split("_")[0]));
  if (letters.size < list.items.length) return list;
  return { type: "tuple", brackets: "", items: named.toSorted((a, b) => a.name.localeCompare(b.name, "en")) };
}

function readRelation(parts: string[], signs: string[]): Formula | undefined {
  // What follows `≈` only rounds the value before it.
  const rounded = signs.indexOf("≈", NAME.test(parts[0]!) ? 1 : 0);
  if (rounded >= 0 && parts[0] !== "")
    return readFormula(
      parts
        .slice(0, rounded + 1)
        .map((part, at) => (signs[at - 1] ?? "") + part)
        .join(""),
    );
  if (parts[0] === "" && parts.length === 2 && "=≈".includes(signs[0]!)) return readFormula(parts[1]!);
  const sides = parts.map((part) => readExpression(part.trim())).filter((side) => side !== undefined);
  const relation: Relation | undefined = sides.length === parts.length ? { type: "relation", sides, signs } : undefined;
  if (!NAME.test(parts[0]!) || !signs.every((sign) => "=≈".includes(sign))) return relation;
  const value = readFormula(parts.at(-1)!);
  const name = parts[0]!;
  if (value?.type === "list")
    return { type: "list", items: value.items.map((item) => ({ type: "named", name, value: item })) };
  return value && { type: "named", name, value, equation: parts.length === 2 ? relation : undefined };
}

function readBracketed(latex: string): Formula | undefined {
  const [, open, inside, close] = /^(\\?\{|[([⟨])(.*?)(\\?\}|[)\]⟩])$/.exec(latex) ?? [];
  if (inside === undefined || !isBalanced(inside)) return undefined;
  const { parts } = split(inside, /[,;]/y);
  if (open!.endsWith("{")) {
    const condition = /^[a-z](?:\\in \(-\\infty ,\\infty \))?[|:](.*[<>≤≥≠].*)$/.exec(inside);
    if (condition) return readFormula(condition[1]!);
    return open === "{" && parts.length === 1 ? readFormula(inside) : group("set", inside === "" ? [] : parts);
  }
  if (parts.length === 1 && open !== "⟨" && !(open === "[" && !/[-+]./.test(inside.slice(1)))) return undefined;
  if (/\\(?:pm|mp) /.test(inside)) return group("list", bothSigns(latex));
  const items = readAll(parts);
  if (!items) return undefined;
  // A matrix of one row or one column is a vector.
  const isMatrix = latex.startsWith("⟨⟨");
  if (items.length === 1) return isMatrix && items[0]!.type === "tuple" ? { ...items[0]!, shape: "row" } : items[0];
  return { type: "tuple", brackets: open! + close!, items, shape: isMatrix ? "column" : undefined };
}

/** Two signs in one formula may be independent, so only a single `\pm` is read. */
function bothSigns(latex: string): string[] {
  const parts = latex.split(/\\(?:pm|mp) /);
  return parts.length === 2 ? [parts.join(/(?:^|[({,;])$/.test(parts[0]!) ? "" : "+"), parts.join("-")] : [""];
}

function isBalanced(latex: string): boolean {
  let depth = 0;
  for (const sign of latex) {
    if (OPENERS.includes(sign)) depth++;
    if (CLOSERS.includes(sign) && --depth < 0) return false;
  }
  return depth === 0;
}

/** Splits at a sticky pattern, outside all brackets. */
function split(latex: string, pattern: RegExp): { parts: string[]; signs: string[] } {
  const parts: string[] = [];
  const signs: string[] = [];
  let [depth, start] = [0, 0];
  for (let at = 0; at < latex.length; at++) {
    if (OPENERS.includes(latex[at]!)) depth++;
    if (CLOSERS.includes(latex[at]!)) depth--;
    pattern.lastIndex = at;
    const sign = depth === 0 ? pattern.exec(latex)?.[0] : undefined;
    if (sign === undefined) continue;
    parts.push(latex.slice(start, at));
    signs.push(sign);
    start = at + sign.length;
  }
  return { parts: [...parts, latex.slice(start)], signs };
}
