import { runInNewContext } from "node:vm";
import { type Formula, readFormula } from "./formula.ts";
import { asLatex, OTHER_READINGS } from "./latex.ts";
import type { Match } from "./match.ts";
import { sameFormula } from "./same-formula.ts";

/** The parser backtracks, so deep brackets could keep it busy for hours. */
const TIMEOUT_MS = 2000;
const ASKS_FOR_FORM = /\b(?:factor|expand|simplif|rationali[sz]|evaluate|compute|calculate|lowest terms)/i;
const ASKS_FOR_SHAPE = /\b(?:factor(?:i[sz]e)?|expand)\b/i;
const ONE_LETTER_UNIT = /(?<=[\d})]) ([mgsLNJWV])(?:\/[a-z])?(?:\^\d|[²³])?\.?$/;

/** Whether an answer equals a reference. What cannot be read, or takes too long, is not known. */
export function compareFormulas(answer: string, reference: string, question: string): Match {
  try {
    return runInNewContext("run()", { run: () => compare(answer, reference, question) }, { timeout: TIMEOUT_MS });
  } catch {
    return undefined;
  }
}

function compare(answer: string, reference: string, question: string): Match {
  const letter = ONE_LETTER_UNIT.exec(answer);
  const isUnit = letter && !reference.replace(/\\[a-z]+/g, "").includes(letter[1]!);
  const given = asLatex(isUnit ? `${answer.slice(0, letter.index)}\\text{${letter[0]}}` : answer);
  const wanted = asLatex(reference);
  if (given.unit !== undefined && wanted.unit !== undefined && given.unit !== wanted.unit) return undefined;
  const spelling = (latex: string): string => latex.replaceAll(";", ",");
  if (given.latex !== "" && spelling(given.latex) === spelling(wanted.latex)) return true;

  const [a, b] = [readFormula(given.latex), readFormula(wanted.latex)];
  if (!a || !b) return undefined;
  const match = sameFormula(a, b, question);
  if (match) return leavesWorkUndone(given.latex, a, b, question) ? undefined : true;
  const couldBeRight = OTHER_READINGS.some((reread) => {
    const [otherAnswer, otherReference] = [reread(given.latex), reread(wanted.latex)];
    if (otherAnswer === given.latex && otherReference === wanted.latex) return false;
    const [c, d] = [readFormula(otherAnswer), readFormula(otherReference)];
    return c && d && sameFormula(c, d, question) !== false;
  });
  return couldBeRight ? undefined : match;
}

/** Asked to factor or simplify, a reply that hands the question back is equal to the reference, and not right. */
function leavesWorkUndone(latex: string, answer: Formula, reference: Formula, question: string): boolean {
  if (answer.type !== "expression" || reference.type !== "expression" || !ASKS_FOR_FORM.test(question)) return false;
  const isSum = ({ tree }: typeof answer): boolean => Array.isArray(tree) && tree[0] === "Add";
  if (ASKS_FOR_SHAPE.test(question) && isSum(answer) !== isSum(reference)) return true;
  return JSON.stringify(answer.tree).length > JSON.stringify(reference.tree).length && asLatex(question).latex.includes(latex);
}
