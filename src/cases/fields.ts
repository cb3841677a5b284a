import { InputError } from "../input/input-error.ts";
import { suggest } from "../input/suggest.ts";
import type { Message } from "../models/model.ts";
import { CASE_KINDS, type Case, type CaseKind } from "./case.ts";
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

/** GSM8K's answers are worked solutions that end in "#### 1,080". */
function withoutWorking(answer: string): string {
  return /(?:^|\s)#### *(-?[\d,]*\.?\d+)\s*$/.exec(answer)?.[1]?.replaceAll(",", "") ?? answer;
}

/** Under "answer", the text ["a", "b"] is one answer that is a list. Under "reference" or "answers" it is two. */
export function answersIn(field: unknown, column: string): string[] {
  const mayListSeveral = /^reference$|s$/.test(plainName(column));
  const value = mayListSeveral && isTextList(unpacked(field)) ? unpacked(field) : field;
  const entries = [isRecord(value) && Array.isArray(value.text) ? value.text : value].flat();
  return entries.filter((entry) => !isBlank(entry)).map((entry) => withoutWorking(textOf(entry, "the answer")));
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

/** OpenAI's evals write worked examples as system messages with these names. */
const EXAMPLE_ROLES: Record<string, string> = { example_user: "user", example_assistant: "assistant" };

/** A question may be a chat. Its last message from the user is the question, or else its last from the system. */
export function questionIn(field: unknown): { question: string; earlier?: Message[] } {
  const chat = unpacked(field);
  if (!Array.isArray(chat) || chat.length === 0 || !chat.every((entry) => isRecord(entry) && "role" in entry)) {
    return { question: textOf(field, "the question") };
  }
  const messages = messagesIn(chat.map((entry) => ({ ...entry, role: EXAMPLE_ROLES[entry.name] ?? entry.role })))!;
  const turn = messages.findLastIndex(({ role }) => role !== "system");
  const asked = messages[turn]?.role === "user" ? turn : messages.length - 1;
  if (messages[asked]!.role === "assistant" || isBlank(messages[asked]!.content)) {
    throw new InputError("the chat does not end with a question. End it with a message from the user.");
  }
  const earlier = messages.toSpliced(asked, 1);
  return { question: messages[asked]!.content, ...(earlier.length > 0 && { earlier }) };
}

/** A stated kind that the answers contradict would fail every reply. */
export function checkedKind(
  kind: CaseKind | undefined,
  { reference, choices, tests }: Pick<Case, "reference" | "choices" | "tests">,
): CaseKind | undefined {
  if (kind === "code" && !tests) throw new InputError('the kind is code, but there are no "tests". Add them.');
  if (kind === "choice" && !choices) throw new InputError('the kind is choice, but there are no "choices". Add them.');
  const misfit = reference.find(
    (answer) => (kind === "boolean" && !isBooleanAnswer(answer)) || (kind === "number" && !/\d/.test(answer)),
  );
  if (misfit === undefined) return kind;
  const wanted = kind === "boolean" ? "yes, no, true or false" : "it in digits";
  throw new InputError(`the kind is ${kind}, but the answer is "${misfit}". Write ${wanted}, or change the kind.`);
}
