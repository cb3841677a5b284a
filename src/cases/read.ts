import { basename, resolve } from "node:path";
import { z } from "zod";
import { InputError } from "../input/input-error.ts";
import { parseOptions } from "../input/options.ts";
import type { Case } from "./case.ts";
import { type ColumnMap, columnsOption } from "./columns-option.ts";
import { filesUnder, isFolder, readRows } from "./files.ts";
import { shuffleIfAlwaysFirst } from "./first-option.ts";
import { atPlace, NoCasesError, type Row } from "./formats/row.ts";
import { casesFromRows } from "./from-row.ts";
import { withIds } from "./ids.ts";
import { type Reply, takeReply } from "./responses.ts";

type Warn = (message: string) => void;

export interface ReadOptions {
  onWarning?: Warn;
  /** The value of `--columns`. */
  columns?: string | ColumnMap;
}

export interface ResponseRow extends Reply {
  case: Case;
}

const PROSE = /^(readme|licen[cs]e|notice|changelog|citation)\b.*\.(txt|md)$/i;

/** What `read` makes of each file. In a folder, a file with nothing to grade is skipped; a broken one is not. */
async function readFiles<Result>(
  paths: string[],
  { onWarning = () => {}, columns }: ReadOptions,
  read: (rows: Row[], map: ColumnMap, onWarning: Warn) => Result,
): Promise<(Result & { path: string })[]> {
  const map = parseOptions(z.object({ columns: columnsOption }), { columns: columns ?? {} }).columns;
  const files = new Map<string, Result & { path: string }>();
  const add = async (path: string): Promise<void> => {
    if (files.has(resolve(path))) onWarning(`${path}: this file is named twice, and is read once.`);
    else files.set(resolve(path), { path, ...read(await readRows(path, map), map, onWarning) });
  };
  const addFolder = async (folder: string): Promise<void> => {
    let hasCases = false;
    for (const path of filesUnder(folder)) {
      try {
        if (PROSE.test(basename(path))) throw new NoCasesError(`${path}: this is not a file of cases.`);
        await add(path);
        hasCases = true;
      } catch (error) {
        if (!(error instanceof NoCasesError)) throw error;
        onWarning(`Skipped ${error.message}`);
      }
    }
    if (!hasCases) throw new InputError(`${folder}: no file in this folder has cases to grade. Name one that has.`);
  };
  for (const path of paths) await (isFolder(path) ? addFolder(path) : add(path));
  return [...files.values()];
}

/** The cases of all the files and folders, in order, each with an id of its own. */
export async function readCases(paths: string[], options: ReadOptions = {}): Promise<Case[]> {
  const files = await readFiles(paths, options, (rows, map, onWarning) => {
    const cases = casesFromRows(rows, map, onWarning);
    // The native format is taken as it stands, so that an export reads back as the same cases.
    if (!("reference" in rows[0]!.fields && "kind" in rows[0]!.fields)) shuffleIfAlwaysFirst(cases, onWarning);
    return { rows: cases };
  });
  return withIds(files, options.onWarning ?? (() => {}));
}

/** Cases with the response that each was given. Options keep their order, since responses name them by letter. */
export async function readResponses(paths: string[], options: ReadOptions = {}): Promise<ResponseRow[]> {
  const files = await readFiles(paths, options, (rows, map, onWarning) => {
    const replies = rows.map((row, index) => {
      try {
        return atPlace(row.place, () => takeReply(row, map));
      } catch (error) {
        throw index > 0 && error instanceof NoCasesError ? new InputError(error.message) : error;
      }
    });
    const cases = casesFromRows(rows, map, onWarning);
    return { rows: cases, replies: cases.map(({ row }) => replies[row!]!) };
  });
  const replies = files.flatMap((file) => file.replies);
  return withIds(files, options.onWarning ?? (() => {})).map((each, index) => ({ case: each, ...replies[index]! }));
}
