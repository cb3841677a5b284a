import type { JSX } from "preact";
import type { Findings } from "../../src/report/page/findings.ts";
import { Badge, Card, count, percent, viewHref } from "../ui/index.ts";

const TONES = { fixed: "pass", persists: "fail", unclear: "warn" } as const;

export function GateCard({
  gate: { kind, source, findings, gate },
}: {
  gate: NonNullable<Findings["gate"]>;
}): JSX.Element {
  const shown = kind === "probe" ? percent : (value: number | null): string => value?.toFixed(2) ?? "–";
  return (
    <Card
      title={`Gate ${gate.result}`}
      note={`What ${source.run} found${source.target && ` in ${source.target}`}, asked of this target.`}
    >
      <div class="scroll">
        <table class="gate-table">
          <thead>
            <tr>
              <th>Finding</th>
              <th>Verdict</th>
              {["Before", "Now", "95% interval", "Threshold", kind === "probe" ? "Cases" : "Samples"].map((name) => (
                <th key={name} class="number">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {findings.map(({ id, title, verdict, before, now, interval, threshold, measured, isUndecided }) => (
              <tr key={id}>
                <th scope="row">{kind === "probe" ? <a href={viewHref("cases", { mode: id })}>{title}</a> : title}</th>
                <td>
                  <Badge tone={TONES[verdict]}>{verdict}</Badge>
                  {isUndecided && <p class="muted small">Too many could not be graded.</p>}
                </td>
                <td class="number">{shown(before)}</td>
                <td class="number">{shown(now)}</td>
                <td class="number">{interval?.map(shown).join(" to ") ?? "–"}</td>
                <td class="number">{shown(threshold)}</td>
                <td class="number">{count(measured)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
