import type { Case } from "../../cases/case.ts";
import type { Verdict } from "../verdict.ts";
import { finalAnswer } from "./final-answer.ts";
import { anyOf, type Match } from "./match.ts";
import { isAboutMaths, needsWorkingOut, notationOf } from "./notation.ts";

const KINDS = new Set(["number", "exact", "text"]);

/** Grades an answer in mathematical notation by its meaning. Anything else is `undefined`, and left to the usual rules. */
export async function gradeFormula(testCase: Case, response: string): Promise<Verdict | undefined> {
  const { kind, question, reference, answerField } = testCase;
  const notations = reference.map(notationOf);
  if (!KINDS.has(kind) || reference.length === 0 || notations.includes("other")) return undefined;
  const final = finalAnswer(response, answerField);
  const isFormula = notations.includes("formula");
  if (!isFormula) {
    if (!final || final.source === "prose") return undefined;
    const inMaths = final.source === "box" || isAboutMaths(question);
    // `45,135` may be two solutions.
    const mayBeList = reference.some((entry) => entry.includes(",")) && /, | (?:or|and) /.test(final.text);
    const isOpen = (notations.includes("possible") || mayBeList) && inMaths;
    if (!isOpen && !needsWorkingOut(final.text)) return undefined;
  }
  if (!final) return { outcome: "unverifiable", reason: "needs-judge" };

  const { compareFormulas } = await import("./compare.ts");
  const matches = (text: string): Match => anyOf(reference.map((entry) => compareFormulas(text, entry, question)));
  const match = matches(final.text);
  const answer = final.text.trim().replace(/^(?:\$+|\\[([])\s*([^$]*?)\s*(?:\$+|\\[)\]])$/, "$1");
  if (match && !final.later.some((text) => matches(text) === false)) return { outcome: "passed", reason: null, answer };
  if (match === false && final.source !== "prose" && ![...final.earlier, ...final.later].some(matches))
    return { outcome: "failed", reason: "wrong-answer", answer };
  return { outcome: "unverifiable", reason: "needs-judge", answer };
}
