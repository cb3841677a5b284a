import type { Case } from "../core/case.ts";
import { mean } from "../numeric/statistics.ts";
import { cellOf, columnNames } from "./columns.ts";
import { asIdColumn } from "./grouping/id-columns.ts";
import { countOf, failTogether, joined, type Partition, partitionBy, sizesOf } from "./grouping/partition.ts";
import { sameQuestions, sharedPassages } from "./grouping/shared-text.ts";

export interface Grouping {
  /** For each row, the place of the first row of its group. */
  firsts: number[];
  /** The columns that are ids, and so no features. */
  columns: string[];
  /** What was taken as one observation, such as "rows with the same conversation_id". */
  unit: string;
  count: number;
}

interface GroupingOptions {
  /** The column that names the groups, in place of all that would be found. */
  column?: string;
  /** Each row's outcome, as 0 or 1 or a score, where all are known. */
  values?: ArrayLike<number>;
  /** The rows of which these are a sample. */
  dataset?: readonly Case[];
}

/** A wider id, such as the user above the conversation, must leave this many groups. */
const FEWEST_WIDER_GROUPS = 30;

/** Reading results numbers the repeats of an id: "id", "id#2", "id#3". Epochs and repeated tests arrive so too. */
function repeatedIds(rows: readonly Case[]): Partition {
  const places = new Map(rows.map(({ id }, place) => [id, place]));
  return partitionBy(
    rows.length,
    (place) => places.get(rows[place]!.trialOf ?? rows[place]!.id.replace(/#\d+$/, "")) ?? place,
  );
}

/** Among episodes, `task` names the trials of one task, and never a kind of task. */
function taskColumn(rows: readonly Case[]): string | undefined {
  return rows.length > 0 && rows.every((row) => row.conduct && cellOf(row, "task") !== undefined) ? "task" : undefined;
}

/** Rows that tend to fail together, and so are one observation: trials of a task, turns of a conversation and the like. */
export function groupingOf(
  rows: readonly Case[],
  { column = taskColumn(rows), values, dataset }: GroupingOptions = {},
): Grouping {
  const centre = values ? mean(Array.from(values)) : 0;
  const residuals = values && Float64Array.from(values, (value) => value - centre);
  const ids = columnNames(rows).flatMap((name) => asIdColumn(name, rows, residuals, dataset) ?? []);
  const columns = new Set(ids.flatMap(({ name, isCertain }) => (isCertain ? name : [])));
  let firsts = partitionBy(rows.length, () => undefined);
  let shared: string[] = [];
  let areCrossed = false;
  const add = (what: string, links: Partition): void => {
    const next = joined(firsts, links, residuals);
    if (next.every((first, place) => first === firsts[place])) return;
    shared = next.every((first, place) => first === links[place]) ? [what] : [...shared, what];
    areCrossed ||= next.some((first, place) => first !== next[firsts[place]!] || first !== next[links[place]!]);
    firsts = next;
  };

  if (column !== undefined) {
    columns.add(column);
    add(
      column,
      partitionBy(rows.length, (place) => String(cellOf(rows[place]!, column) ?? "") || undefined),
    );
  } else {
    const repeats = repeatedIds(rows);
    // One id on every row is a placeholder.
    if (countOf(repeats) > 1) add("id", repeats);
    for (const id of ids.sort((a, b) => countOf(b.firsts) - countOf(a.firsts))) {
      // An id that nearly every row has to itself leaves the rows as good as ungrouped.
      const isWider = countOf(firsts) < 0.9 * rows.length && countOf(id.firsts) < countOf(firsts);
      if (isWider && countOf(id.firsts) < FEWEST_WIDER_GROUPS) continue;
      const isTaken = !residuals || (id.isCertain && !isWider);
      if (!isTaken && !failTogether(id.firsts, residuals, isWider ? firsts : undefined)) continue;
      columns.add(id.name);
      add(id.name, id.firsts);
    }
    const sizes = sizesOf(firsts);
    const questions = sameQuestions(rows, (place) => sizes[firsts[place]!]! > 1);
    add("question", questions);
    add("passage or opening", sharedPassages(rows, questions));
  }
  const caveat = areCrossed && shared.length > 1 ? " (where these cross, a row goes with only one)" : "";
  const unit = shared.length === 0 ? "each row" : `rows with the same ${shared.join(", or the same ")}${caveat}`;
  return { firsts: Array.from(firsts), columns: [...columns], unit, count: countOf(firsts) };
}

/** For each row, the place of the first row of its group, knowing no outcome. */
export function groupsOf(rows: readonly Case[], column?: string): number[] {
  return groupingOf(rows, { column }).firsts;
}
