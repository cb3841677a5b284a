import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { FailureMap } from "../../src/report/page/failure-map.ts";
import type { CaseFindings } from "../../src/report/page/findings.ts";
import { Loaded } from "../shell/loaded.tsx";
import type { RunSource } from "../shell/source.ts";
import { Card, count, navigate, plural, SERIES, useRoute, viewHref } from "../ui/index.ts";
import { type Layout, layoutOf } from "./layout.ts";
import { Legend } from "./legend.tsx";

const OTHER = "var(--neutral)";

export function MapView({ run, findings }: { run: RunSource; findings: CaseFindings }): JSX.Element {
  return (
    <Card
      title="Map of failures"
      note="Failures with similar questions and errors lie close together. Distances between groups mean little. A point opens its case."
    >
      <Loaded load={run.map}>
        {(map) => (map.failures > 0 ? <Points map={map} findings={findings} /> : <p>There are no failures to draw.</p>)}
      </Loaded>
    </Card>
  );
}

/** Holds the map still while a run adds to it. `redraw` is there once the layout differs from a new one. */
function useSteadyLayout(points: FailureMap["points"]): { layout: Layout; redraw?: () => void } {
  const [basis, setBasis] = useState(points);
  const shown = useRef<Layout | undefined>(undefined);
  const layout = useMemo(() => layoutOf(points, shown.current), [points, basis]);
  shown.current = layout;
  const hasMoved = points.some(({ x, y }, index) => x !== basis[index]?.x || y !== basis[index]?.y);
  const redraw = (): void => {
    shown.current = undefined;
    setBasis(points);
  };
  return { layout, redraw: hasMoved ? redraw : undefined };
}

function Points({
  map: { points, failures, isLexical },
  findings: { modes, command },
}: {
  map: FailureMap;
  findings: CaseFindings;
}): JSX.Element {
  const { mode: chosen } = useRoute();
  const coloured = modes.filter(({ id }) => !chosen || id === chosen).slice(0, SERIES.length);
  const { layout, redraw } = useSteadyLayout(points);
  const drawn = points
    .map((point) => ({
      ...point,
      ...layout.get(point.id),
      series: coloured.findIndex(({ id }) => point.modes.includes(id)),
    }))
    .sort((a, b) => a.series - b.series);
  const entries = coloured.map(({ id, title, status }, index) => ({
    label: status === "confirmed" ? title : `${title} (${status})`,
    colour: SERIES[index]!,
    href: viewHref("mode", { id }),
  }));
  return (
    <>
      {modes.length > 1 && (
        <label class="row small">
          Colour
          <select value={chosen ?? ""} onChange={(event) => navigate({ mode: event.currentTarget.value })}>
            <option value="">{modes.length > SERIES.length ? `the first ${SERIES.length} modes` : "every mode"}</option>
            {modes.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </select>
        </label>
      )}
      <svg class="failure-map" role="img" aria-label={`Map of ${plural(points.length, "failure")}`}>
        {drawn.map(({ id, question, x, y, series }) => (
          <a key={id} href={viewHref("case", { id })} tabindex={-1}>
            <title>{question}</title>
            <circle
              cx={`${100 * x}%`}
              cy={`${100 * y}%`}
              r={series < 0 ? 3.5 : 5}
              fill={SERIES[series] ?? "transparent"}
              stroke={series < 0 ? OTHER : "var(--sunken)"}
            />
          </a>
        ))}
      </svg>
      {entries.length > 0 && (
        <Legend entries={[...entries, { label: "other failures", colour: OTHER, isHollow: true }]} />
      )}
      <p class="muted small">
        {points.length < failures
          ? `A random ${count(points.length)} of ${plural(failures, "failure")}`
          : plural(failures, "failure")}
        {command === "probe" && modes.length > 0 ? ", without those asked to test a mode." : "."}
        {coloured.length > 1 && " A failure in several modes has the colour of the first."}
        {isLexical && " They are placed by their words, since the run does not hold an embedding of each."}
      </p>
      {redraw && (
        <p class="row muted small">
          The run has changed. New failures were put beside their nearest, to hold the map still.
          <button type="button" onClick={redraw}>
            Lay it out again
          </button>
        </p>
      )}
    </>
  );
}
