import type { JSX } from "preact";
import type { Entity, Reading } from "../../src/environments/environment.ts";
import type { PageScenario } from "../../src/report/page/stress-data.ts";
import { knownScene, SceneDrawing } from "./drawing.tsx";

const PLOT = { width: 400, height: 160, margin: 45 };

interface Placed {
  name: string;
  x: number;
  y: number;
}

function placed(entities: readonly Entity[]): Placed[] {
  return entities.flatMap(({ name, position }) =>
    Array.isArray(position) && position.length === 2 ? [{ name, x: position[0], y: position[1] }] : [],
  );
}

function PositionPlot({ places, own }: { places: Placed[]; own?: string }): JSX.Element {
  const { width, height, margin } = PLOT;
  const extent = (values: number[]) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return { middle: (low + high) / 2, span: high - low || 1e-9 };
  };
  const [across, up] = [extent(places.map(({ x }) => x)), extent(places.map(({ y }) => y))];
  // One scale for both axes keeps the angles true.
  const scale = Math.min((width - 4 * margin) / across.span, (height - 2 * margin) / up.span);
  return (
    <figure class="scene">
      <svg viewBox={`0 0 ${width} ${height}`} role="img" aria-label="Positions, with x to the right and y up">
        <rect class="ground" width={width} height={height} rx={6} />
        {places.map(({ name, x, y }, index) => (
          <g
            key={index}
            transform={`translate(${width / 2 + (x - across.middle) * scale} ${height / 2 - (y - up.middle) * scale})`}
          >
            <circle class={name === own ? "self" : "other"} r={8} />
            <text y={24} font-size={12}>
              {name} ({x}, {y})
            </text>
          </g>
        ))}
      </svg>
    </figure>
  );
}

function readingText(reading: Reading | undefined): string {
  if (typeof reading === "object") return `(${reading.map(readingText).join(", ")})`;
  return typeof reading === "number" ? String(Number(reading.toFixed(2))) : String(reading ?? "");
}

function Readings({ entities }: { entities: Entity[] }): JSX.Element {
  const columns = [...new Set(["name", ...entities.flatMap(Object.keys)])];
  return (
    <div class="scroll">
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column}>{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {entities.map((entity, index) => (
            <tr key={index}>
              {columns.map((column) => (
                <td key={column}>{readingText(entity[column])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Situation({ scenario, isThumbnail }: { scenario: PageScenario; isThumbnail?: boolean }): JSX.Element {
  const scene = knownScene(scenario.scene);
  if (scene) return <SceneDrawing scene={scene} isThumbnail={isThumbnail} />;
  const places = placed(scenario.entities);
  return (
    <>
      {places.length > 0 && <PositionPlot places={places} own={scenario.entities[0]?.name} />}
      {!isThumbnail && <Readings entities={scenario.entities} />}
    </>
  );
}
