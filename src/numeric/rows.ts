/** Places in a list, in rising order. */
export type Rows = Int32Array;

export function rowsWhere(count: number, test: (row: number) => boolean): Rows {
  const rows: number[] = [];
  for (let row = 0; row < count; row++) if (test(row)) rows.push(row);
  return Int32Array.from(rows);
}

export function intersection(a: Rows, b: Rows): Rows {
  let at = 0;
  return a.filter((row) => {
    while (b[at]! < row) at++;
    return b[at] === row;
  });
}

export function areSame(a: Rows, b: Rows): boolean {
  return a.length === b.length && a.every((row, at) => row === b[at]);
}
