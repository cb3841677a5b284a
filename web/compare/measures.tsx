import type { JSX } from "preact";
import type { Overlap, PairedChecks, PlannerTable } from "../../src/report/compare/comparison.ts";
import { amountText, pairedText, pointsText } from "../../src/report/compare/wording.ts";
import { Card, count, plural, Stat } from "../ui/index.ts";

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

export function PairedCard({ pair }: { pair: PairedChecks }): JSX.Element {
  const [first, later] = [`#${pair.first + 1}`, `#${pair.later + 1}`];
  return (
    <Card
      title={`${later} against ${first}, on ${plural(pair.cases, "shared case")}`}
      note={
        pair.undecided > 0 && `This leaves out ${plural(pair.undecided, "shared case")} that a run could not decide.`
      }
    >
      <p>
        <strong>{pairedText(pair)}</strong> The error rate changes by {pointsText(pair)}.
      </p>
      <div class="stats">
        <Stat label="Both failed" value={count(pair.bothFailed)} />
        <Stat label={`Only ${first} failed`} value={count(pair.onlyFirstFailed)} tone="pass" />
        <Stat label={`Only ${later} failed`} value={count(pair.onlyLaterFailed)} tone="fail" />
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
