import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { PageState } from "../../src/report/page/stress-data.ts";
import { decimal, Perturbations, stateHref, stateLabel } from "./parts.tsx";

const COLUMN = 150;
const ROW = 38;
const PILL = { width: 44, height: 20 };
const LETTER = 6.6;

interface TreeNode {
  state: PageState;
  parent?: TreeNode;
  added: string[];
  x: number;
  y: number;
}

/** In reading order. A state shares a row with its first child, and its column is its number of perturbations. */
function layOut(states: readonly PageState[]): TreeNode[] {
  const nodes: TreeNode[] = [];
  const shift = states.some(({ perturbations }) => perturbations.length === 0) ? 1 : 0;
  let row = 0;
  function place(index: number | null, parent?: TreeNode): void {
    const children = states.filter((state) => state.parent === index).sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
    if (children.length === 0) row++;
    for (const state of children) {
      const added = state.perturbations.filter((name) => !parent?.state.perturbations.includes(name));
      const x = (state.perturbations.length + shift) * COLUMN - PILL.width / 2;
      nodes.push({ state, parent, added, x, y: (row + 0.7) * ROW });
      place(states.indexOf(state), nodes.at(-1));
    }
  }
  place(null);
  return nodes;
}

function Link({ node: { parent, added, x, y } }: { node: TreeNode }): JSX.Element {
  const start = parent ? parent.x + PILL.width / 2 : 0;
  const letters = Math.floor((x + PILL.width / 2 - start) / LETTER);
  const label = stateLabel(added);
  return (
    <g>
      <path class={added.length > 1 ? "skips" : undefined} d={`M${parent?.x ?? 0} ${parent?.y ?? y}V${y}H${x}`} />
      <text x={x + PILL.width / 2} y={y - PILL.height / 2 - 4}>
        {label.length > letters ? `${label.slice(0, letters - 1)}…` : label}
      </text>
    </g>
  );
}

export function PerturbationTree({ states }: { states: PageState[] }): JSX.Element {
  const [current, setCurrent] = useState(0);
  const nodes = layOut(states);
  const scores = states.flatMap(({ score }) => score ?? []);
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  const heat = (score: number): number => (55 * (score - low)) / (high - low || 1);
  const focused = nodes[current] ?? nodes[0]!;

  function move(event: KeyboardEvent): void {
    const targets: Record<string, number> = {
      ArrowDown: current + 1,
      ArrowUp: current - 1,
      ArrowLeft: nodes.indexOf(focused.parent!),
      ArrowRight: nodes.findIndex(({ parent }) => parent === focused),
      Home: 0,
      End: nodes.length - 1,
    };
    if (!(event.key in targets) || event.altKey) return;
    event.preventDefault();
    (event.currentTarget as Element).querySelectorAll("a")[targets[event.key]!]?.focus();
  }

  return (
    <>
      <nav class="scroll state-tree" aria-label="Perturbation tree" onKeyDown={move}>
        <svg width={Math.max(...nodes.map(({ x }) => x)) + PILL.width} height={nodes.at(-1)!.y + ROW / 2 + 4}>
          <title>Visited states</title>
          {nodes.map((node, index) => (
            <Link key={index} node={node} />
          ))}
          {nodes.map(({ state: { perturbations, score }, x, y }, index) => (
            <a
              key={index}
              href={stateHref(perturbations)}
              aria-label={`${stateLabel(perturbations)}: ${score === null ? "no score" : decimal(score)}`}
              // In SVG the attribute's name is case-sensitive.
              {...{ tabindex: nodes[index] === focused ? 0 : -1 }}
              onFocus={() => setCurrent(index)}
              onPointerEnter={() => setCurrent(index)}
            >
              <rect
                {...{ ...PILL, x: x - PILL.width / 2, y: y - PILL.height / 2, rx: 10 }}
                style={{ fill: `color-mix(in srgb, var(--fail) ${score === null ? 0 : heat(score)}%, var(--surface))` }}
              />
              <text x={x} y={y + 4}>
                {score !== null && Math.abs(score) >= 10 ? score.toFixed(0) : decimal(score)}
              </text>
            </a>
          ))}
        </svg>
      </nav>
      <p class="row small">
        <b>{focused.state.score === null ? "No score" : `Score ${decimal(focused.state.score)}`}</b>
        <Perturbations state={focused.state.perturbations} />
      </p>
    </>
  );
}
