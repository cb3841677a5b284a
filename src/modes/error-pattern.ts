import { type Case, indexOfLetter } from "../cases/case.ts";
import type { GradedCase } from "../grading/graded-case.ts";
import { parseNumber } from "../grading/rules/find-numbers.ts";

/** How a failure went wrong, in words general enough for many failures to share. It reads on from "The model". */
export function errorPattern({ case: testCase, reason, answer }: GradedCase): string {
  if (reason === "declined") return "declines to answer";
  if (reason !== "wrong-answer") return `fails with "${reason}"`;
  if (answer === undefined) return "gives a wrong answer";
  switch (testCase.kind) {
    case "choice":
      return choicePattern(testCase, answer);
    case "number":
      return numberPattern(testCase, answer);
    case "boolean":
      return `wrongly says ${answer}`;
    default:
      return textPattern(testCase, answer);
  }
}

function choicePattern({ choices = [] }: Case, answer: string): string {
  if (!/^[A-Z]$/.test(answer)) return "picks no single option";
  const index = indexOfLetter(answer);
  if (index === 0) return "wrongly picks the first option";
  return index === choices.length - 1 ? "wrongly picks the last option" : `wrongly picks option ${answer}`;
}

function numberPattern({ question, reference }: Case, answer: string): string {
  const given = parseNumber(answer);
  const right = parseNumber(reference[0]!);
  if (given === undefined || right === undefined) return "gives a wrong number";
  if (given === -right) return "gets the sign wrong";
  const numbersAsked = question.match(/\d+(?:\.\d+)?/g) ?? [];
  if (numbersAsked.some((number) => Number(number) === given)) return "repeats a number from the question";
  if (Math.abs(given - right) === 1) return "is off by one";
  const magnitudes = Math.log10(given / right);
  const isPowerOfTen = Math.round(magnitudes) !== 0 && Math.abs(magnitudes - Math.round(magnitudes)) < 1e-9;
  if (isPowerOfTen) return "is off by a power of ten";
  if (Math.abs(given - right) <= 0.05 * Math.abs(right)) return "comes close but gets digits wrong";
  return given > right ? "answers too high" : "answers too low";
}

function textPattern({ question, reference }: Case, answer: string): string {
  const sorted = (text: string): string => [...text.toLowerCase()].sort().join("");
  if (question.toLowerCase().includes(answer.toLowerCase())) return "wrongly repeats words of the question";
  if (reference.some((right) => sorted(right) === sorted(answer))) return "has the right characters in the wrong order";
  return "gives a wrong answer";
}
