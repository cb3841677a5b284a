import { type Case, type CaseKind, fullQuestion, indexOfLetter, letteredChoices } from "../cases/case.ts";
import { isQuestionColumn } from "../cases/columns.ts";
import { InputError } from "../input/input-error.ts";
import { suggest } from "../input/suggest.ts";
import { fillTemplate, placeholdersIn } from "../input/template.ts";
import type { Message } from "../models/model.ts";

/** The user's own words: the text of --system and of --prompt. */
export interface PromptSettings {
  system?: string;
  template?: string;
}

type Asked = Omit<Case, "id">;

const ANSWER_FORMAT: Record<CaseKind, string> = {
  choice: 'End your reply with "Answer:" and the letter of the right option.',
  number: 'End your reply with "Answer:" and the number.',
  boolean: 'End your reply with "Answer:" and yes or no.',
  exact: 'End your reply with "Answer:" and the answer alone.',
  text: "Answer in one or two sentences.",
  json: "Reply with one JSON object.",
  tools: "",
  rubric: "",
  sql: "Reply with one SQLite query in a code block.",
  code: "Reply with the Python code in one code block.",
};

/** `A`, `option_a` or `choice 1`: a column that held one option. */
const OPTION_COLUMN = /^(?:(?:option|choice)[ _-]?(?:([a-z])|([1-9]\d?))|([a-j]))$/i;

export function targetMessages(asked: Asked, { system, template }: PromptSettings): Message[] {
  const content = template === undefined ? defaultPrompt(asked) : fillPrompt(template, asked);
  const earlier = asked.messages ?? [];
  const opening: Message[] =
    system === undefined
      ? earlier
      : [{ role: "system", content: system }, ...earlier.filter(({ role }) => role !== "system")];
  return [...opening, { role: "user", content }];
}

function defaultPrompt(asked: Asked): string {
  const isTrueOrFalse = asked.kind === "boolean" && /^(true|false)$/i.test(asked.reference[0] ?? "");
  const format = isTrueOrFalse
    ? ANSWER_FORMAT.boolean.replace("yes or no", "true or false")
    : ANSWER_FORMAT[asked.kind];
  return [fullQuestion(asked), format].filter(Boolean).join("\n\n");
}

function fillPrompt(template: string, asked: Asked): string {
  // A model that is never shown the options cannot be blamed for missing the letter.
  const placesChoices = placeholdersIn(template).some(({ name }) => choicesField(asked, name) !== undefined);
  return fillTemplate(template, (name) => field(asked, name, placesChoices) ?? "");
}

function field(asked: Asked, name: string, placesChoices: boolean): string | undefined {
  const question = placesChoices ? asked.question : fullQuestion(asked);
  if (name.toLowerCase() === "question") return question;
  return choicesField(asked, name) ?? column(asked, name) ?? (isQuestionColumn(name) ? question : undefined);
}

function choicesField({ choices }: Asked, name: string): string | undefined {
  if (/^(choices|options)$/i.test(name)) return choices ? letteredChoices(choices) : "";
  const [, letter, position, bareLetter] = OPTION_COLUMN.exec(name) ?? [];
  const named = letter ?? bareLetter;
  return named ? choices?.[indexOfLetter(named)] : choices?.[Number(position) - 1];
}

function column({ metadata = {} }: Asked, name: string): string | undefined {
  const found = Object.entries(metadata).find(([key]) => key.toLowerCase() === name.toLowerCase());
  return found && (typeof found[1] === "object" ? JSON.stringify(found[1]) : String(found[1]));
}

/** The columns of the row that a template shows, besides the question and its choices. */
export function columnsShown({ template = "" }: PromptSettings, asked: Asked): string[] {
  const names = new Set(placeholdersIn(template).map(({ name }) => name.toLowerCase()));
  return Object.keys(asked.metadata ?? {}).filter((key) => names.has(key.toLowerCase()));
}

/** Refuses a template that would not show these cases whole. A column may be blank in some rows, but not in all. */
export function checkTemplate(template: string, file: string, cases: readonly Asked[]): void {
  const placeholders = placeholdersIn(template);
  for (const { name, line } of placeholders) {
    if (cases.some((asked) => field(asked, name, true) !== undefined)) continue;
    const known = new Set(["question", "choices", ...cases.flatMap(({ metadata = {} }) => Object.keys(metadata))]);
    throw new InputError(`${file}:${line}: no case has a value for {{${name}}}. ${suggest(name, [...known])}`);
  }
  const showsQuestion = ({ name }: { name: string }): boolean => isQuestionColumn(name);
  if (!placeholders.some(showsQuestion)) {
    throw new InputError(`${file}: the template never shows the question. Write {{question}} where it belongs.`);
  }
}
