import type { Expression } from "./expression.ts";
import type { Formula, Tuple } from "./formula.ts";
import { allOf, anyOf, type Match } from "./match.ts";
import { isAboutMaths } from "./notation.ts";
import { sameRealSet } from "./real-sets.ts";
import { sameExpression } from "./same-expression.ts";
import { sameRelation } from "./same-relation.ts";

const ASKS_FOR_ORDER =
  /\b(?:(?<!any )order|sort|increasing|decreasing|ascending|descending|respectively|sequence|terms|largest to|smallest to|least to|greatest to)(?!ed (?:pair|triple))/i;
const ASKS_FOR_POINT = /\b(?:point|vector|pair|coordinate|vertex|cent(?:er|re))/i;

/** Whether two formulas mean the same. The question only ever turns a verdict into "not known". */
export function sameFormula(answer: Formula, reference: Formula, question: string): Match {
  const same = (a: Formula, b: Formula): Match => sameFormula(a, b, question);
  if (answer.type === "named" || reference.type === "named") return sameNamed(answer, reference, same);
  if (answer.type === "expression" && reference.type === "expression") return sameExpression(answer, reference);
  if (answer.type === "digits" || reference.type === "digits") return sameDigits(answer, reference);
  if (answer.type === "ratio" || reference.type === "ratio") {
    const [a, b] = [quotient(answer), quotient(reference)];
    return a && b && sameExpression(a, b);
  }
  if (answer.type === "relation" && reference.type === "expression") {
    // Working such as `2 · 3 = 6` gives its last value.
    const last = answer.sides.at(-1)!;
    const isWorking = answer.signs.every((sign) => sign === "=") && answer.sides.every((side) => same(side, last));
    return isWorking ? same(last, reference) : undefined;
  }
  if (answer.type === "relation" && reference.type === "relation")
    return sameRelation(answer, reference) ?? sameRealSet(answer, reference);
  if (answer.type === "tuple" && reference.type === "tuple") return sameTuple(answer, reference, question);
  if ([answer, reference].some(isRange)) return sameRealSet(answer, reference);

  // `1, 2` may be the point (1, 2) without its brackets.
  for (const [one, other] of [
    [answer, reference],
    [reference, answer],
  ] as const) {
    if (one.type !== "tuple" || (other.type !== "list" && other.type !== "set")) continue;
    if (other.items.some((item) => item.type === "tuple")) continue;
    const [a, b] = one === answer ? [one.items, other.items] : [other.items, one.items];
    if (other.type === "list" && /^(?:\(\)|⟨⟩|)$/.test(one.brackets) && inOrder(a, b, same)) return true;
    return inAnyOrder(a, b, same) === false && one.items.every(({ type }) => type !== "tuple") ? false : undefined;
  }
  if (isCollection(answer) || isCollection(reference)) {
    const [a, b] = [itemsOf(answer), itemsOf(reference)];
    const match = inAnyOrder(a, b, same);
    const hasRepeats = a.length !== b.length || new Set(b.map((item) => JSON.stringify(item))).size < b.length;
    const mayBeOrdered =
      reference.type === "list" && (ASKS_FOR_ORDER.test(question) || !isAboutMaths(question) || hasRepeats);
    return match && mayBeOrdered ? inOrder(a, b, same) || undefined : match;
  }
  // One value against a point or a matrix, unless it has letters that may stand for one.
  const single = answer.type === "expression" ? answer : reference;
  return single.type === "expression" &&
    single.variables.length === 0 &&
    [answer, reference].some(({ type }) => type === "tuple")
    ? differentShapes(answer, reference, same)
    : undefined;
}

type Same = (answer: Formula, reference: Formula) => Match;

/** A reply may give the asked value along with others, as `x = 1, y = 2` does. */
function differentShapes(answer: Formula, reference: Formula, same: Same): Match {
  return answer.type === "tuple" && anyOf(answer.items.map((item) => same(item, reference))) !== false
    ? undefined
    : false;
}

function sameNamed(answer: Formula, reference: Formula, same: Same): Match {
  const value = (formula: Formula): Formula => (formula.type === "named" ? formula.value : formula);
  const equation = (formula: Formula): Formula | undefined => (formula.type === "named" ? formula.equation : formula);
  const renamed = answer.type === "named" && reference.type === "named" && answer.name !== reference.name;
  const [a, b] = [equation(answer), equation(reference)];
  if (a?.type === "relation" && b?.type === "relation" && (renamed || answer.type !== reference.type)) {
    const match = sameRelation(a, b);
    if (match !== undefined || !renamed) return match;
  }
  const match = same(value(answer), value(reference));
  // `x = 3` and `y = 3` are different lines, but `f(x)` and `y` may name one thing.
  return renamed && match && /^[a-z]{2}$/.test(answer.name + reference.name) ? undefined : match;
}

function sameTuple(answer: Tuple, reference: Tuple, question: string): Match {
  const same: Same = (a, b) => sameFormula(a, b, question);
  if (answer.shape && reference.shape && answer.shape !== reference.shape) return false;
  const match = inOrder(answer.items, reference.items, same);
  const brackets = [answer.brackets, reference.brackets];
  // Names were put in alphabetical order, which may not be the point's.
  if (match === false && brackets.filter((pair) => pair === "").length === 1)
    return inAnyOrder(answer.items, reference.items, same) === false ? false : undefined;
  const mayBeInterval =
    answer.items.length === 2 &&
    answer.items.every(({ type }) => type === "expression") &&
    brackets.every((pair) => /^[([]/.test(pair));
  if (!match || !mayBeInterval || answer.brackets === reference.brackets) return match;
  if (brackets.every((pair) => pair === "()" || pair === "[]") && ASKS_FOR_POINT.test(question)) return undefined;
  return sameRealSet(answer, reference);
}

function sameDigits(answer: Formula, reference: Formula): Match {
  if (answer.type === "digits" && reference.type === "digits")
    return answer.base === reference.base
      ? answer.digits.replace(/^0+/, "") === reference.digits.replace(/^0+/, "")
      : undefined;
  const [based, plain] = answer.type === "digits" ? [answer, reference] : [reference, answer];
  if (based.type !== "digits" || plain.type !== "expression") return undefined;
  const [sign, tree] =
    Array.isArray(plain.tree) && plain.tree[0] === "Negate" ? ["-", plain.tree[1]!] : ["", plain.tree];
  if (typeof tree !== "object" || Array.isArray(tree)) return undefined;
  // The base may be left out. The same number in base ten may not be what was asked.
  return (
    sign + tree.num === based.digits ||
    (Number(sign + tree.num) === Number.parseInt(based.digits, based.base) ? undefined : false)
  );
}

function quotient(formula: Formula): Expression | undefined {
  if (formula.type !== "ratio") return formula.type === "expression" ? formula : undefined;
  const [a, b, ...more] = formula.items;
  if (a?.type !== "expression" || b?.type !== "expression" || more.length > 0) return undefined;
  return {
    type: "expression",
    tree: ["Divide", a.tree, b.tree],
    variables: [...new Set([...a.variables, ...b.variables])],
  };
}

function isRange(formula: Formula): boolean {
  if (formula.type === "list") return formula.items.some(isRange);
  if (formula.type === "relation") return formula.signs.some((sign) => sign !== "=");
  return formula.type === "union" || formula.type === "difference";
}

function isCollection({ type }: Formula): boolean {
  return type === "list" || type === "set";
}

function itemsOf(formula: Formula): Formula[] {
  return formula.type === "list" || formula.type === "set" ? formula.items : [formula];
}

function inOrder(answer: Formula[], reference: Formula[], same: Same): Match {
  return answer.length === reference.length && allOf(answer.map((item, at) => same(item, reference[at]!)));
}

function inAnyOrder(answer: Formula[], reference: Formula[], same: Same): Match {
  const matches = answer.map((item) => reference.map((wanted) => same(item, wanted)));
  return allOf([...matches.map(anyOf), ...reference.map((_, at) => anyOf(matches.map((row) => row[at])))]);
}
