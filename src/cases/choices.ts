import { InputError } from "../input/input-error.ts";
import { letterOf } from "./case.ts";
import { optionColumns } from "./columns.ts";
import { isBlank, isRecord, textOf, unpacked, valueAt } from "./values.ts";

export const MOST_CHOICES = 26;
const LABEL = /^\(?([A-Z])[.):]\s+(?=\S)/i;
const PYTHON_STRING = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/gs;
const PYTHON_ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|.)/gs;
const CONTROL_CHARACTERS: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const ADVICE = 'Write them as a JSON list, such as ["Paris", "Rome"], or put | between them.';

function unescaped(code: string): string {
  return code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (CONTROL_CHARACTERS[code] ?? code);
}

/** pandas saves a list as ['a', 'b'], and a NumPy array as ['a' 'b']. */
function pythonList(cell: string): string[] | undefined {
  if (!/^\[[\s,]*\]$/.test(cell.replace(PYTHON_STRING, ""))) return undefined;
  return [...cell.matchAll(PYTHON_STRING)].map(([, single, double]) =>
    (single ?? double!).replace(PYTHON_ESCAPE, (_, code: string) => unescaped(code)),
  );
}

/** A list of texts, or a cell that holds one as JSON or as Python writes it. */
export function listIn(field: unknown): string[] {
  if (isBlank(field)) return [];
  const value = unpacked(field);
  const list = typeof value === "string" ? pythonList(value) : value;
  if (Array.isArray(list)) return list.map((entry) => textOf(entry, "an entry of a list"));
  throw new InputError(`${JSON.stringify(value).slice(0, 60)} is not a list. Write it as ["one", "two"].`);
}

function splitCell(cell: string, warn: (message: string) => void): string[] {
  const separator = ["\n", "|", ";", ", ", ","].find((candidate) => cell.includes(candidate));
  if (separator === undefined) return [cell];
  if (separator.startsWith(",")) {
    if (cell.startsWith("[")) throw new InputError(`the list of choices cannot be read. ${ADVICE}`);
    warn(`the choices were split at commas, which is wrong if a choice contains one. ${ADVICE}`);
  }
  const parts = cell.split(separator).map((part) => part.trim());
  return parts.slice(0, parts.findLastIndex(Boolean) + 1);
}

function checked(choices: string[]): string[] | undefined {
  if (choices.length === 1) throw new InputError(`there is only one choice. Give at least two. ${ADVICE}`);
  if (choices.length > MOST_CHOICES) {
    throw new InputError(`there are ${choices.length} choices. Keep at most ${MOST_CHOICES}, one for each letter.`);
  }
  return choices.length > 0 ? choices : undefined;
}

/** A row may leave its last options empty, or all of them if it is an open question. */
export function choicesInColumns(fields: Record<string, unknown>, columns: string[]): string[] | undefined {
  const used = columns.slice(0, columns.findLastIndex((name) => !isBlank(valueAt(fields, name))) + 1);
  const gap = used.find((name) => isBlank(valueAt(fields, name)));
  if (gap) throw new InputError(`option "${gap}" is empty, but a later one is not. Fill it in, or close the gap.`);
  return checked(used.map((name) => textOf(valueAt(fields, name), `option "${name}"`)));
}

export function choicesInField(field: unknown, warn: (message: string) => void): string[] | undefined {
  if (isBlank(field)) return undefined;
  const value = unpacked(field);
  if (Array.isArray(value)) return checked(value.map((choice) => textOf(choice, "a choice")));
  if (typeof value === "string") return checked(pythonList(value) ?? splitCell(value, warn));
  if (isRecord(value)) {
    // The Hugging Face form of ARC and its like.
    if (Array.isArray(value.text)) return checked(listIn(value.text));
    const keys = Object.keys(value);
    const series = optionColumns(keys);
    if (series.length === keys.length) return choicesInColumns(value, series);
  }
  throw new InputError(`the choices are not a list. ${ADVICE}`);
}

/** Choices written as "A) Paris", "B) Rome" would be lettered twice, and wrongly once they are shuffled. */
export function withoutLabels(choices: string[]): string[] {
  const areLabelled = choices.every((choice, index) => LABEL.exec(choice)?.[1]?.toUpperCase() === letterOf(index));
  return areLabelled ? choices.map((choice) => choice.replace(LABEL, "")) : choices;
}
