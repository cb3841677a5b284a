import type { JSX } from "preact";
import type { Rate } from "../../src/numeric/significance.ts";
import { count, percent } from "../ui/index.ts";

export function RateTable({ by, rows }: { by: string; rows: ({ name: string } & Rate)[] }): JSX.Element {
  return (
    <table class="rate-table">
      <thead>
        <tr>
          <th>{by}</th>
          <th colSpan={2}>Error rate</th>
          <th class="number">Failed</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, failed, of }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>
              <div class="rate-bar" style={{ "--rate": `${(100 * failed) / of}%` }} />
            </td>
            <td class="number">{percent(failed / of)}</td>
            <td class="number muted">
              {count(failed)} of {count(of)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
