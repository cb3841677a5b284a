import type { Case } from "../cases/case.ts";
import { columnNames } from "../features/columns.ts";
import { OptionError } from "../input/options.ts";
import { suggest } from "../input/suggest.ts";

/** Refuses an option that names a column which none of the rows has. */
export function checkColumns(named: Record<string, string | string[] | undefined>, rows: readonly Case[]): void {
  const wanted = Object.entries(named).flatMap(([option, names = []]) =>
    [names].flat().map((name) => ({ option, name })),
  );
  const known = wanted.length > 0 ? columnNames(rows) : [];
  const unknown = wanted.find(({ name }) => !known.includes(name));
  if (!unknown) return;
  const hint =
    known.length > 0 ? suggest(unknown.name, known) : "They have no columns but the question and its answer.";
  throw new OptionError(unknown.option, `names "${unknown.name}", which is not among the rows' other columns. ${hint}`);
}
