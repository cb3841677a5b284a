import type { JSX } from "preact";
import type { Overlap, PlannerTable } from "../../src/report/compare/comparison.ts";
import { amountText } from "../../src/report/compare/wording.ts";
import { Card, plural, Stat } from "../ui/index.ts";

export function OverlapCard({ overlap: { benchmark, probe, sampled, clusters } }: { overlap: Overlap }): JSX.Element {
  return (
    <Card
      title={`Failure clusters of the benchmark (#${benchmark + 1}) and the probe (#${probe + 1})`}
      note={`${plural(sampled, "failure")} from each, clustered together.`}
    >
      <div class="stats">
        <Stat label="Benchmark only" value={clusters.benchmarkOnly} />
        <Stat label="Both" value={clusters.both} />
        <Stat label="Probe only" value={clusters.probeOnly} tone="accent" />
      </div>
    </Card>
  );
}

export function PlannerCard({ table }: { table: PlannerTable }): JSX.Element {
  return (
    <Card title={table.title} note="Ranges are 95% intervals.">
      <div class="scroll">
        <table>
          <thead>
            <tr>
              <th>Measure</th>
              {table.columns.map((run) => (
                <th key={run} class="number">
                  #{run + 1}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {table.rows.map(({ label, unit, values }) => (
              <tr key={label}>
                <td>{label}</td>
                {values.map(({ value, interval }, column) => (
                  <td key={table.columns[column]} class="number">
                    {amountText(unit, value)}
                    {interval && (
                      <div class="muted small">{interval.map((end) => amountText(unit, end)).join(" to ")}</div>
                    )}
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
