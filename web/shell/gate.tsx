import type { JSX } from "preact";
import type { GatePage } from "../../src/report/gate/gate-page.ts";
import { Badge, Card, count, viewHref } from "../ui/index.ts";

const TONES = { fixed: "pass", persists: "fail", unclear: "warn" } as const;

const STATE_TONES = { pass: "pass", fail: "fail", skip: "warn", error: "warn" } as const;
const IDS_SHOWN = 10;

/** With a decimal, so that a limit reads as it was given. */
function percent(share: number | null): string {
  return share === null ? "–" : `${Number((100 * share).toFixed(1))}%`;
}

function OrdinaryCases({
  name,
  verdict,
  state,
  detail,
  notes,
  broke,
}: NonNullable<GatePage["regression"]>): JSX.Element {
  return (
    <>
      <h3>{name}</h3>
      <p>
        <Badge tone={STATE_TONES[state]}>{verdict}</Badge> {detail}.
      </p>
      {verdict === "worse" && <p class="small">Among those that broke: {broke.slice(0, IDS_SHOWN).join(", ")}</p>}
      <p class="muted small">{notes.join(" ")}</p>
    </>
  );
}

export function GateCard({
  gate: { kind, source, findings, headline, regression, undecided },
}: {
  gate: GatePage;
}): JSX.Element {
  const shown = kind === "probe" ? percent : (value: number | null): string => value?.toFixed(2) ?? "–";
  return (
    <Card
      title={headline}
      note={`What ${source.run} found${source.target && ` in ${source.target}`}, asked of this target.${kind === "probe" ? " The figures are failure rates." : ""}`}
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
            {findings.map(
              ({ id, title, verdict, before, now, interval, threshold, measured, isUndecided, shortage }) => (
                <tr key={id}>
                  <th scope="row">
                    {kind === "probe" ? <a href={viewHref("cases", { mode: id })}>{title}</a> : title}
                  </th>
                  <td>
                    <Badge tone={TONES[verdict]}>{verdict}</Badge>
                    {isUndecided && <p class="muted small">Too many could not be graded.</p>}
                    {shortage && <p class="muted small">{shortage}.</p>}
                  </td>
                  <td class="number">{shown(before)}</td>
                  <td class="number">{shown(now)}</td>
                  <td class="number">{interval?.map(shown).join(" to ") ?? "–"}</td>
                  <td class="number">{shown(threshold)}</td>
                  <td class="number">{count(measured)}</td>
                </tr>
              ),
            )}
          </tbody>
        </table>
      </div>
      {regression && <OrdinaryCases {...regression} />}
      {undecided.length > 0 && (
        <>
          <h3>Could not be graded</h3>
          <ul>
            {undecided.map(({ reason, count: amount, advice }) => (
              <li key={reason}>
                {count(amount)} {reason}
                {advice && `: ${advice}`}
              </li>
            ))}
          </ul>
        </>
      )}
    </Card>
  );
}
