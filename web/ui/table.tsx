import type { ComponentChildren, JSX } from "preact";

interface TableProps {
  head: string[];
  /** The first cell names a row. */
  rows: ComponentChildren[][];
  /** The columns from this one on are set as numbers. */
  numbersFrom?: number;
}

/** On a narrow screen each row becomes a block, with its columns' names. */
export function Table({ head, rows, numbersFrom = head.length }: TableProps): JSX.Element {
  const kind = (column: number): string | undefined => (column >= numbersFrom ? "number" : undefined);
  return (
    <div class="scroll">
      <table class="records">
        <thead>
          <tr>
            {head.map((name, column) => (
              <th key={column} class={kind(column)}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column} class={kind(column)} data-label={column > 0 ? head[column] : undefined}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
