import { InputError } from "../input/input-error.ts";
import { flagValue, isAnswerColumn, plainName } from "./columns.ts";
import type { ColumnMap } from "./columns-option.ts";
import { NoCasesError, type Row } from "./formats/row.ts";
import { findColumn, mappedColumn } from "./layout.ts";
import { isBlank, textOf, valueAt } from "./values.ts";

type Fields = Row["fields"];

export interface Reply {
  response: string;
  /** The row's own verdict on the response. */
  correct?: boolean;
}

/** In ranks, as for the other columns. */
const RESPONSE_NAMES = [
  /^response$/,
  /^((model|llm)(response|output|answer|reply)|completion|reply|prediction|predictedanswer|generation|generatedtext|actual(output|answer)?)$/,
  /^output$/,
];

/** "output" and "correct" also name the right answer, so they count only beside another column that does. */
function isFree(name: string, names: string[], map: ColumnMap): boolean {
  if (name === map.answer) return false;
  if (!isAnswerColumn(name, names) || map.answer !== undefined) return true;
  return names.some(
    (other) => other !== name && (isAnswerColumn(other, names) || /^test(s|list)$/.test(plainName(other))),
  );
}

function responseColumn(fields: Fields, map: ColumnMap): string {
  if (map.response !== undefined) return mappedColumn(fields, map.response);
  const names = Object.keys(fields);
  for (const usual of RESPONSE_NAMES) {
    const found = names.filter((name) => usual.test(plainName(name)) && isFree(name, names, map));
    if (found.length === 1) return found[0]!;
    if (found.length > 1) {
      const flags = found.map((name) => `--columns ${flagValue("response", name)}`).join(" or ");
      throw new InputError(`several fields could be the response. Add ${flags}.`);
    }
  }
  throw new NoCasesError(
    `there is no response among the fields (${names.join(", ")}). Add a field named "response", or --columns response=NAME.`,
  );
}

function verdictIn(label: unknown): boolean | undefined {
  if (isBlank(label)) return undefined;
  const written = textOf(label, "the label").trim();
  if (/^(true|yes|y|1(\.0)?|correct|right|pass(ed)?)$/i.test(written)) return true;
  if (/^(false|no|n|0(\.0)?|incorrect|wrong|fail(ed)?)$/i.test(written)) return false;
  throw new InputError(`the response's label is "${written.slice(0, 40)}". Write true or false, or leave it empty.`);
}

/** Takes the response and its label out of a row, and leaves the case. */
export function takeReply(row: Row, map: ColumnMap): Reply {
  const { fields } = row;
  const column = responseColumn(fields, map);
  const names = Object.keys(fields).filter((name) => name !== column);
  const label =
    map.correct === undefined
      ? names.find((name) => /^(is)?correct$/.test(plainName(name)) && isFree(name, names, map))
      : findColumn(fields, map.correct);
  const correct = label === undefined ? undefined : verdictIn(valueAt(fields, label));
  row.fields = Object.fromEntries(Object.entries(fields).filter(([name]) => name !== column && name !== label));
  return { response: textOf(valueAt(fields, column) ?? "", "the response"), ...(correct !== undefined && { correct }) };
}
