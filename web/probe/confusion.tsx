import type { JSX } from "preact";
import { type Confusion, confusionsOf, matrixOf, NO_LABEL } from "../../src/report/confusion.ts";
import { Badge, Card, count } from "../ui/index.ts";

const CONFUSIONS_SHOWN = 12;

export function ConfusionCard({ confusion }: { confusion: Confusion }): JSX.Element {
  const matrix = matrixOf(confusion);
  if (!matrix) return <CommonestConfusions confusion={confusion} />;
  return (
    <Card title="Confusion table" note="A row for each right label, and a column for each label given.">
      <div class="confusion">
        <table>
          <thead>
            <tr>
              <th>Right label</th>
              {matrix.columns.map((label) => (
                <th key={label} scope="col" class="number">
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {matrix.rows.map((cells, row) => (
              <tr key={row}>
                <th scope="row">{confusion.labels[row]}</th>
                {cells.map((cases, column) => (
                  <td key={column} class={cases > 0 ? "number" : "number muted"}>
                    {cases > 0 ? <Badge tone={row === column ? "pass" : "fail"}>{count(cases)}</Badge> : 0}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}

function CommonestConfusions({ confusion }: { confusion: Confusion }): JSX.Element {
  const all = confusionsOf(confusion);
  const rest = all.slice(CONFUSIONS_SHOWN);
  return (
    <Card title={`Commonest confusions among ${count(confusion.labels.length)} labels`}>
      {all.length === 0 ? <p>No label was taken for another.</p> : <Pairs cells={all.slice(0, CONFUSIONS_SHOWN)} />}
      {rest.length > 0 && (
        <details>
          <summary class="small">{count(rest.length)} more</summary>
          <Pairs cells={rest} />
        </details>
      )}
    </Card>
  );
}

function Pairs({ cells }: { cells: ReturnType<typeof confusionsOf> }): JSX.Element {
  return (
    <table>
      <thead>
        <tr>
          <th>Right label</th>
          <th>Label given</th>
          <th class="number">Cases</th>
        </tr>
      </thead>
      <tbody>
        {cells.map((cell, index) => (
          <tr key={index}>
            <td>{cell.expected}</td>
            <td>{cell.given ?? NO_LABEL}</td>
            <td class="number">
              {count(cell.count)} of {count(cell.of)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
