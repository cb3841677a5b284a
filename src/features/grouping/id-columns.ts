import type { Case } from "../../core/case.ts";
import { numberFormOf } from "../../ingest/numbers.ts";
import { mean } from "../../numeric/statistics.ts";
import { cellOf } from "../columns.ts";
import { type Partition, partitionBy, type Residuals, sizesOf } from "./partition.ts";

interface IdColumn {
  name: string;
  firsts: Partition;
  /** It is an id whether or not its rows fail together. */
  isCertain: boolean;
}

/** A column with fewer values is a set of kinds, whatever it is called. */
const FEWEST_VALUES = 10;
/** Unless its name says so, an id has this many values, and so few rows for each or else `plenty` of values. */
const SHAPE = { values: 20, rowsEach: 30, plenty: 100 };
/** Names are ids when more than this many are in common use (`inRuns` if each one's rows are adjacent), with too few rows each to show a cause. */
const NAMES = { anywhere: 100, inRuns: 80, rowsEach: 15 };
/** The share of values, rows or words that stands for "nearly all". */
const NEARLY_ALL = 0.9;
const VALUES_READ = 500;

const UNIT_NAME =
  /(?:^| )(?:conversation|conv|convo|chat|dialog|dialogue|thread|session|trace|episode|ticket|user|customer|account|patient|task|problem|question|sample|item|passage|document|doc)(?: ?(?:id|uuid|key|no|number|idx|index))?$/;
const ID_NAME = /(?:^| )(?:id|uuid|guid|idx|hash)$/;
const AMOUNT_NAME =
  /(?:^| )(?:width|height|size|length|count|age|amount|price|total|tokens|bytes|days|months|years?)(?: |$)/;
const WHOLE_NUMBER = /^\d+$/;
/** Amounts, dates and times have an order, which makes them features. */
const ORDERED =
  /^(?:[-+$€£]?[\d,]*\.?\d+(?:e[-+]?\d{1,2})?\s?(?:%|m?s|[kmg]b)?$|\d{4}[-/]\d\d?(?:[-/]\d\d?)?(?:$|[T ])|\d\d?[-/.]\d\d?[-/.]\d{2,4}(?:$|[ ,])|\d\d?:\d\d)/i;
/** A serial number after a stem, a run of random characters, or an address. */
const CODE = /^(?:\S*[^\s\d.] ?\d+|(?=\S*\d)[\w-]{6,}|\S+@\S+)$/;

const shareOf = <Item>(items: readonly Item[], test: (item: Item) => boolean): number =>
  mean(items.map((item) => Number(test(item))));

const wordsOf = ({ question }: Case): Set<string> => new Set(question.toLowerCase().match(/[\p{L}\p{N}]+/gu));

/** Whether rows with one value are wordings of one question: each has nearly all the words of the first, or the reverse. */
function areRewordings(rows: readonly Case[], firsts: Partition): boolean {
  const later = firsts.map((_, place) => place).filter((place) => firsts[place] !== place);
  const overlaps = Array.from(later.subarray(0, VALUES_READ), (place) => {
    const [own, first] = [wordsOf(rows[place]!), wordsOf(rows[firsts[place]!]!)];
    return [...own].filter((word) => first.has(word)).length / Math.min(own.size, first.size);
  });
  return mean(overlaps) >= NEARLY_ALL;
}

/** Whether rows with neighbouring values fail alike at least half as much as rows with one value, as an amount's do and an id's do not. */
function isAmount(cells: readonly (string | undefined)[], residuals: Residuals): boolean {
  const byValue = new Map<number, { sum: number; count: number }>();
  const same = { products: 0, pairs: 0 };
  const next = { products: 0, pairs: 0 };
  for (const [place, cell] of cells.entries()) {
    if (cell === undefined || !WHOLE_NUMBER.test(cell)) continue;
    const { sum = 0, count = 0 } = byValue.get(Number(cell)) ?? {};
    same.products += sum * residuals[place]!;
    same.pairs += count;
    byValue.set(Number(cell), { sum: sum + residuals[place]!, count: count + 1 });
  }
  const ordered = [...byValue].sort(([a], [b]) => a - b).map(([, rows]) => rows);
  for (const [before, { sum, count }] of ordered.slice(1).entries()) {
    next.products += ordered[before]!.sum * sum;
    next.pairs += ordered[before]!.count * count;
  }
  return next.products / next.pairs >= same.products / same.pairs / 2;
}

function cellsIn(rows: readonly Case[], name: string): (string | undefined)[] {
  return rows.map((row) => {
    const cell = cellOf(row, name);
    return typeof cell === "string" || typeof cell === "number" ? String(cell).trim() || undefined : undefined;
  });
}

/**
 * The column as an id, if its name, its values and how they lie make it one rather than a set of kinds. In a sample every
 * value has few rows, so those are counted in the `dataset`.
 */
export function asIdColumn(
  name: string,
  rows: readonly Case[],
  residuals?: Residuals,
  dataset = rows,
): IdColumn | undefined {
  const cells = cellsIn(rows, name);
  const firsts = partitionBy(rows.length, (place) => cells[place]);
  const values = cells.filter((cell, place): cell is string => cell !== undefined && firsts[place] === place);
  if (values.length < FEWEST_VALUES) return undefined;

  const filled = cells.filter((cell) => cell !== undefined).length;
  const inDataset = (dataset === rows ? cells : cellsIn(dataset, name)).filter((cell) => cell !== undefined);
  const rowsEach = inDataset.length / new Set(inDataset).size;
  const isNearUnique = values.length >= NEARLY_ALL * filled;
  const read = values.slice(0, VALUES_READ);
  const mostAre = (pattern: RegExp): boolean => shareOf(read, (value) => pattern.test(value)) >= NEARLY_ALL;
  const areWhole = mostAre(WHOLE_NUMBER);
  const areOrdered = mostAre(ORDERED) || numberFormOf(read) !== undefined;
  const areCodes = !areOrdered && mostAre(CODE);
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\W_]+/g, " ")
    .toLowerCase();
  const isNamedId = ID_NAME.test(words);
  const id = (isCertain: boolean): IdColumn => ({ name, firsts, isCertain });

  // A column called "task" may also hold kinds of task, which have names.
  if (UNIT_NAME.test(words) && (isNamedId || areCodes || areWhole)) return id(true);
  if (isNamedId && isNearUnique) return id(true);
  if (values.length < SHAPE.values || (rowsEach > SHAPE.rowsEach && values.length < SHAPE.plenty)) return undefined;
  if (areCodes || (isNamedId && areWhole)) return id(isNearUnique || values.length >= SHAPE.plenty);
  if (rowsEach > SHAPE.rowsEach || (!areWhole && areOrdered)) return undefined;

  const runs = cells.filter((cell, place) => cell !== undefined && cell !== cells[place - 1]).length;
  const isInRuns = values.length >= NEARLY_ALL * runs;
  if (areWhole) {
    if (AMOUNT_NAME.test(words)) return undefined;
    const countingUp = shareOf([...read.entries()], ([at, value]) => Number(value) === Number(read[at - 1]) + 1);
    if (isNearUnique) return countingUp >= NEARLY_ALL ? id(true) : undefined;
    const isId = residuals ? !isAmount(cells, residuals) : isInRuns;
    return isId || areRewordings(rows, firsts) ? id(false) : undefined;
  }
  if (isNearUnique) return mostAre(/^[!-~]+$/) ? id(true) : undefined;
  // The number of equally common values that would repeat as often. A long tail of rare ones adds little to it.
  const inCommonUse =
    filled ** 2 / sizesOf(firsts).reduce((sum, size, place) => sum + (cells[place] === undefined ? 0 : size ** 2), 0);
  const areTooMany = inCommonUse > (isInRuns ? NAMES.inRuns : NAMES.anywhere);
  return (areTooMany && rowsEach >= 2 && rowsEach <= NAMES.rowsEach) || areRewordings(rows, firsts)
    ? id(false)
    : undefined;
}
