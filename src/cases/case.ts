import type { Message } from "../models/model.ts";
import type { Origin } from "./origin.ts";

export const CASE_KINDS = ["choice", "number", "boolean", "exact", "text", "code"] as const;
export type CaseKind = (typeof CASE_KINDS)[number];

export interface Case {
  id: string;
  kind: CaseKind;
  question: string;
  choices?: string[];
  /** Any entry is right. For `choice` each is a letter, with A for the first choice. */
  reference: string[];
  /** For `code`: Python statements that must all run without error. */
  tests?: string[];
  /** The conversation before the question. */
  messages?: Message[];
  /** The row's other columns. A task's columns are its `family` and `params`. */
  metadata?: Record<string, unknown>;
  origin?: Origin;
}

/** A case before it joins a run. A dataset's row comes with its own id. */
export type Draft = Omit<Case, "id"> & { id?: string };

export function letterOf(choiceIndex: number): string {
  return String.fromCharCode(65 + choiceIndex);
}

export function indexOfLetter(letter: string): number {
  return letter.toUpperCase().charCodeAt(0) - 65;
}

export function letteredChoices(choices: readonly string[]): string {
  return choices.map((choice, index) => `${letterOf(index)}. ${choice}`).join("\n");
}

/** The question with its choices, as a person would read it. */
export function fullQuestion({ question, choices }: Pick<Case, "question" | "choices">): string {
  return choices ? `${question}\n${letteredChoices(choices)}` : question;
}

/** The right answers as a person would read them: a choice's letter comes with its text. */
export function readableReference({ kind, choices, reference }: Case): string {
  const spell = (entry: string): string =>
    kind === "choice" && choices ? `${entry}. ${choices[indexOfLetter(entry)]}` : entry;
  return reference.map(spell).join(" or ");
}
