import type { JSX } from "preact";
import type { RunOverview } from "../../src/report/run-overview.ts";
import { Card, count } from "../ui/index.ts";

export function dollars(usd: number | null): string {
  if (usd === null) return "unknown";
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

export function CostCard({ overview: { cost, costByRole } }: { overview: RunOverview }): JSX.Element {
  const rows = costByRole.length > 1 ? [...costByRole, { role: "total", model: "", ...cost }] : costByRole;
  return (
    <Card title="Cost by role">
      <div class="scroll">
        <table>
          <thead>
            <tr>
              <th>Role</th>
              <th>Model</th>
              {["Calls", "Tokens in", "Tokens out", "Cost"].map((name) => (
                <th key={name} class="number">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ role, model, calls, inputTokens, outputTokens, usd }) => (
              <tr key={`${role} ${model}`}>
                <th scope="row">{role}</th>
                <td>{model}</td>
                <td class="number">{count(calls)}</td>
                <td class="number">{count(inputTokens)}</td>
                <td class="number">{count(outputTokens)}</td>
                <td class="number">{dollars(usd)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
