import { InputError } from "../input/input-error.ts";
import { suggest } from "../input/suggest.ts";
import type { Message } from "../models/model.ts";
import { CASE_KINDS, type CaseKind } from "./case.ts";
import { plainName } from "./columns.ts";
import { isBooleanAnswer } from "./kind.ts";
import { isBlank, isRecord, textOf, unpacked } from "./values.ts";

const ROLES: unknown[] = ["system", "user", "assistant"];

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((entry) => typeof entry === "string");
}

export function statedKind(field: unknown): CaseKind | undefined {
  if (isBlank(field)) return undefined;
  const name = textOf(field, "the kind").trim();
  const kind = CASE_KINDS.find((known) => known === name.toLowerCase());
  if (kind) return kind;
  throw new InputError(
    `"${name}" is not a kind of case. ${suggest(name, CASE_KINDS)} If "kind" means something else here, rename it.`,
  );
}

/** Under "answer", the text ["a", "b"] is one answer that is a list. Under "reference" or "answers" it is two. */
export function answersIn(field: unknown, column: string): string[] {
  const mayListSeveral = /^reference$|s$/.test(plainName(column));
  const value = mayListSeveral && isTextList(unpacked(field)) ? unpacked(field) : field;
  const entries: unknown[] = Array.isArray(value) ? value : [value];
  return entries.filter((entry) => !isBlank(entry)).map((entry) => textOf(entry, "the answer"));
}

export function testsIn(field: unknown): string[] | undefined {
  if (isBlank(field)) return undefined;
  const tests = unpacked(field);
  if (isTextList(tests)) return tests.length > 0 ? tests : undefined;
  throw new InputError('"tests" is not a list of Python statements. Write it as ["assert add(1, 2) == 3"].');
}

export function messagesIn(field: unknown): Message[] | undefined {
  if (isBlank(field)) return undefined;
  const messages = unpacked(field);
  const isMessage = (entry: unknown): entry is Message =>
    isRecord(entry) && ROLES.includes(entry.role) && typeof entry.content === "string";
  if (Array.isArray(messages) && messages.every(isMessage)) {
    return messages.map(({ role, content }) => ({ role, content }));
  }
  throw new InputError(
    '"messages" is not a list of messages. Write each as {"role": "user", "content": "text"}, ' +
      "with the role system, user or assistant.",
  );
}

/** A stated kind that the answers contradict would fail every reply. */
export function checkAnswersFit(kind: CaseKind, answers: string[]): void {
  const misfit = answers.find(
    (answer) => (kind === "boolean" && !isBooleanAnswer(answer)) || (kind === "number" && !/\d/.test(answer)),
  );
  if (misfit === undefined) return;
  const wanted = kind === "boolean" ? "yes, no, true or false" : "it in digits";
  throw new InputError(`the kind is ${kind}, but the answer is "${misfit}". Write ${wanted}, or change the kind.`);
}
