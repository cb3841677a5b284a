import { InputError } from "../input/input-error.ts";
import { answerKey, choiceOfLetter, NOTATIONS, type Notation } from "./answer-key.ts";
import type { Case } from "./case.ts";
import { choicesInColumns, choicesInField, withoutLabels } from "./choices.ts";
import { type Columns, columnsOf, isContextColumn, plainName } from "./columns.ts";
import { answersIn, checkAnswersFit, messagesIn, statedKind, testsIn } from "./fields.ts";
import { atPlace, type Row } from "./formats/row.ts";
import { inferKind } from "./kind.ts";
import { isBlank, isRecord, textOf, unpacked } from "./values.ts";

type Fields = Row["fields"];
type Warn = (message: string) => void;

export interface RowCase {
  place: string;
  /** The row's own id. */
  id?: string;
  content: Omit<Case, "id">;
}

/** A case whose `reference` is still as the row wrote it. */
interface Draft extends RowCase {
  notations: readonly Notation[];
}

const DECIMAL_COMMA = /^[-−]?[\d.]+,\d+$/;

/** The other fields of a run's export describe that run, not the case. */
function isExported(fields: Fields): boolean {
  return "phase" in fields && "outcome" in fields && Array.isArray(fields.reference);
}

function metadataOf(fields: Fields, columns: Columns, warn: Warn): Fields | undefined {
  const own = columns.metadata === undefined ? undefined : unpacked(fields[columns.metadata]);
  const taken = new Set([...Object.values(columns), ...columns.options]);
  if (!isRecord(own) && !isBlank(own)) taken.delete(columns.metadata!);
  const others = isExported(fields) ? [] : Object.entries(fields).filter(([name]) => !taken.has(name));
  for (const [name, value] of others) {
    if (isContextColumn(name) && !isBlank(value)) {
      warn(`"${name}" is not part of the question. The model sees it only where a --prompt template has {{${name}}}.`);
    }
  }
  if (isRecord(own)) return { ...Object.fromEntries(others), ...own };
  return others.length > 0 ? Object.fromEntries(others) : undefined;
}

function notationsFor({ answer = "", options }: Columns, answers: string[], choices: string[]): readonly Notation[] {
  const name = plainName(answer);
  // In the native format a letter is a letter, whatever the choices say.
  if (name === "reference" && answers.every((entry) => choiceOfLetter(entry, choices) !== undefined)) return ["letter"];
  const candidates: readonly Notation[] = /(index|idx)$/.test(name) ? ["from-0", "from-1"] : NOTATIONS;
  // Columns from option_1 prove nothing: published sets pair them with labels that count from 0.
  return options[0]?.endsWith("0") ? candidates.filter((notation) => notation !== "from-1") : candidates;
}

function missing(part: "question" | "answer", column: string | undefined, fields: Fields): InputError {
  if (column !== undefined) return new InputError(`"${column}" is empty. Fill in the ${part}, or remove the row.`);
  const found = Object.keys(fields).map((name) => `"${name}"`);
  return new InputError(`there is no ${part} among the fields (${found.join(", ")}). Add a field named "${part}".`);
}

function draftOf({ place, fields }: Row, columns: Columns, warn: Warn): Draft {
  const field = (column: string | undefined): unknown => (column === undefined ? undefined : fields[column]);
  if (isBlank(field(columns.question))) throw missing("question", columns.question, fields);
  const question = textOf(field(columns.question), "the question");
  const reference = answersIn(field(columns.answer), columns.answer ?? "");
  const written = choicesInField(field(columns.choices), warn) ?? choicesInColumns(fields, columns.options);
  const choices = written && columns.answer !== "reference" ? withoutLabels(written) : written;
  const tests = testsIn(field(columns.tests));
  const stated = statedKind(field(columns.kind));
  const kind = stated ?? (tests ? "code" : inferKind(reference, choices));

  if (kind === "code" && !tests) throw new InputError('the kind is code, but there are no "tests". Add them.');
  if (kind === "choice" && !choices) throw new InputError('the kind is choice, but there are no "choices". Add them.');
  if (kind !== "code" && reference.length === 0) throw missing("answer", columns.answer, fields);
  checkAnswersFit(kind, reference);
  if (!stated && kind === "exact" && reference.some((answer) => DECIMAL_COMMA.test(answer))) {
    warn("an answer with a comma between digits is compared as text. If it is a decimal, write 3.5 for 3,5.");
  }

  const messages = messagesIn(field(columns.messages));
  const metadata = metadataOf(fields, columns, warn);
  return {
    place,
    id: isBlank(field(columns.id)) ? undefined : textOf(field(columns.id), "the id"),
    notations: choices ? notationsFor(columns, reference, choices) : [],
    content: {
      kind,
      question,
      ...(choices && { choices }),
      reference,
      ...(tests && { tests }),
      ...(messages && { messages }),
      ...(metadata && { metadata }),
    },
  };
}

function settleLetters(drafts: Draft[]): void {
  const withChoices = drafts.filter(({ content }) => content.kind === "choice");
  const key = answerKey(
    withChoices.map(({ place, notations, content }) => ({
      place,
      notations,
      choices: content.choices!,
      answers: content.reference,
    })),
  );
  for (const [index, { content }] of withChoices.entries()) content.reference = key[index]!;
}

/** Options under names that we do not know would leave the model to guess a letter. */
function seemsToLackChoices({ content: { kind, question, reference } }: Draft): boolean {
  return kind === "exact" && /^[A-J]$/.test(reference[0]!) && !/\bB\b/.test(question);
}

/** The cases of one file. Each kind of warning is given once, at the first row that earns it. */
export function casesFromRows(rows: Row[], onWarning: Warn): RowCase[] {
  const warned = new Set<string>();
  const columnsByNames = new Map<string, Columns>();
  const drafts = rows.map((row) =>
    atPlace(row.place, () => {
      const names = Object.keys(row.fields);
      const signature = JSON.stringify(names);
      if (!columnsByNames.has(signature)) columnsByNames.set(signature, columnsOf(names));
      return draftOf(row, columnsByNames.get(signature)!, (message) => {
        if (!warned.has(message)) onWarning(`${row.place}: ${message}`);
        warned.add(message);
      });
    }),
  );
  settleLetters(drafts);
  if (drafts.length > 1 && drafts.every(seemsToLackChoices)) {
    onWarning(`${rows[0]!.place}: every answer is a letter, but no choices were found. Name their columns A, B, C…`);
  }
  return drafts;
}

/** A case from one JSON value, such as a generator model wrote. The `InputError` holds the reason alone. */
export function caseFromRecord(record: unknown): Omit<Case, "id"> {
  if (!isRecord(record)) throw new InputError('this is not a JSON object with a "question" and an "answer".');
  const columns = columnsOf(Object.keys(record));
  const draft = draftOf({ place: "", fields: record }, columns, () => {});
  // With no other rows to go by, the quotes decide: "3" is a choice's text, and only 3 may be a position.
  if (![record[columns.answer ?? ""]].flat().some((answer) => typeof answer === "number")) {
    draft.notations = draft.notations.filter((notation) => notation === "letter" || notation === "text");
  }
  settleLetters([draft]);
  return draft.content;
}
