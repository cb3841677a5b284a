import { extname, resolve } from "node:path";
import { InputError } from "../input/input-error.ts";
import { readBytes } from "../input/text-file.ts";
import type { Case } from "./case.ts";
import { readDelimited } from "./formats/csv.ts";
import { readJsonLines } from "./formats/jsonl.ts";
import type { Row } from "./formats/row.ts";
import { casesFromRows } from "./from-row.ts";
import { type CaseFile, withIds } from "./ids.ts";

const FORMATS: Record<string, (path: string) => Row[] | Promise<Row[]>> = {
  ".jsonl": readJsonLines,
  ".ndjson": readJsonLines,
  ".csv": readDelimited,
  ".tsv": readDelimited,
  ".txt": readDelimited,
};

async function readRows(path: string): Promise<Row[]> {
  const read = FORMATS[extname(path).toLowerCase()];
  if (read === undefined) {
    readBytes(path); // A missing file or a folder is the more useful thing to hear about.
    const endings = Object.keys(FORMATS).join(", ");
    throw new InputError(`${path}: cases are read from files ending in ${endings}. Save it as CSV or JSONL.`);
  }
  const rows = await read(path);
  if (rows.length === 0) throw new InputError(`${path}: there are no cases. Add rows with a question and an answer.`);
  return rows;
}

/** The cases of all the files, in order, each with an id of its own. */
export async function readCases(
  paths: string[],
  { onWarning = () => {} }: { onWarning?: (message: string) => void } = {},
): Promise<Case[]> {
  const files = new Map<string, CaseFile>();
  for (const path of paths) {
    if (files.has(resolve(path))) onWarning(`${path}: this file is named twice, and is read once.`);
    else files.set(resolve(path), { path, rows: casesFromRows(await readRows(path), onWarning) });
  }
  return withIds([...files.values()], onWarning);
}
