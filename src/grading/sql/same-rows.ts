import type { Cell, Table } from "./query-runner.ts";
import type { Tie } from "./ties.ts";

const NUMERIC_TEXT = /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/;
/** Bounds the search among columns that hold the same values. */
const MOST_PAIRINGS = 2000;

/**
 * Whether some choice of the table's columns gives, tie after tie, rows of that tie.
 * It is `undefined` when there are too many choices to try.
 */
export function hasRows(table: Table, ties: Tie[], width: number): boolean | undefined {
  if (table.rows.length !== ties.reduce((sum, { taken }) => sum + taken, 0)) return false;
  const keyOf = cellKeys([...table.rows, ...ties.flatMap(({ rows }) => rows)]);
  const given = table.rows.map((row) => row.map(keyOf));
  const wanted = ties.map(({ rows, taken }) => ({ rows: rows.map((row) => row.map(keyOf)), taken }));

  const fits = (columns: number[]): boolean => {
    let next = 0;
    return wanted.every(({ rows, taken }) => {
      const left = new Map<string, number>();
      for (const row of rows) {
        const key = row.slice(0, columns.length).join();
        left.set(key, (left.get(key) ?? 0) + 1);
      }
      next += taken;
      return given.slice(next - taken, next).every((row) => {
        const key = columns.map((column) => row[column]).join();
        const count = left.get(key) ?? 0;
        left.set(key, count - 1);
        return count > 0;
      });
    });
  };

  let pairings = 0;
  const extend = (columns: number[]): boolean => {
    if (columns.length === width) return true;
    for (let column = 0; column < table.width; column++) {
      if (columns.includes(column) || ++pairings > MOST_PAIRINGS) continue;
      if (fits([...columns, column]) && extend([...columns, column])) return true;
    }
    return false;
  };
  return extend([]) || (pairings > MOST_PAIRINGS ? undefined : false);
}

/** Numbers the distinct values. Close numbers share a key, which rounding each one would not ensure. */
function cellKeys(rows: Cell[][]): (cell: Cell) => number {
  const values = [...new Set(rows.flat().map(plainValue))];
  const keys = new Map(values.map((value, index) => [value, index]));
  let anchor: number | undefined;
  for (const value of values.filter((each) => typeof each === "number").sort((a, b) => a - b)) {
    if (anchor !== undefined && areClose(anchor, value)) keys.set(value, keys.get(anchor)!);
    else anchor = value;
  }
  return (cell) => keys.get(plainValue(cell))!;
}

function plainValue(cell: Cell): number | string | null {
  if (cell === null || typeof cell === "number") return cell;
  if (typeof cell === "bigint") return Number.isSafeInteger(Number(cell)) ? Number(cell) : `text ${cell}`;
  // Such as the year that strftime returns as text.
  if (typeof cell === "string") return NUMERIC_TEXT.test(cell) ? Number(cell) : `text ${cell}`;
  return `blob ${Buffer.from(new Uint8Array(cell)).toString("base64")}`;
}

function areClose(a: number, b: number): boolean {
  if ((Number.isInteger(a) && Number.isInteger(b)) || !Number.isFinite(a - b)) return false;
  const size = Math.max(Math.abs(a), Math.abs(b));
  return Math.abs(a - b) <= Math.max(1e-12, 1e-10 * size, Math.min(1e-6, 1e-4 * size));
}
