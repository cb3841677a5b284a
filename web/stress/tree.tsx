import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { PageState } from "../../src/report/page/stress-data.ts";
import { decimal, stateHref, stateLabel } from "./parts.tsx";

/** The worst state's colour is this percentage of the colour of failure, which leaves its score readable. */
const MOST_HEAT = 45;

/** Nested lists, so that a state with many perturbations wraps on any screen. */
export function PerturbationTree({ states }: { states: PageState[] }): JSX.Element {
  const childrenOf = (parent?: PageState): PageState[] =>
    states.filter((state) => states[state.parent ?? -1] === parent).sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
  const below = (parent?: PageState): PageState[] => childrenOf(parent).flatMap((state) => [state, ...below(state)]);
  const inOrder = below();
  const [current, setCurrent] = useState(0);
  const focused = inOrder[current] ?? inOrder[0]!;
  const scores = states.flatMap(({ score }) => score ?? []);
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  const heat = (score: number | null): number => (score === null ? 0 : (MOST_HEAT * (score - low)) / (high - low || 1));

  function move(event: KeyboardEvent): void {
    const targets: Record<string, number> = {
      ArrowDown: current + 1,
      ArrowUp: current - 1,
      ArrowLeft: inOrder.indexOf(states[focused.parent ?? -1]!),
      ArrowRight: inOrder.indexOf(childrenOf(focused)[0]!),
      Home: 0,
      End: inOrder.length - 1,
    };
    if (!(event.key in targets) || event.altKey) return;
    event.preventDefault();
    (event.currentTarget as Element).querySelectorAll("a")[targets[event.key]!]?.focus();
  }

  function item(state: PageState): JSX.Element {
    const { perturbations, score } = state;
    const parent = states[state.parent ?? -1];
    const added = perturbations.filter((name) => !parent?.perturbations.includes(name));
    const children = childrenOf(state);
    return (
      <li key={stateLabel(perturbations)}>
        <a
          href={stateHref(perturbations)}
          aria-label={`${stateLabel(perturbations)}: ${score === null ? "no score" : decimal(score)}`}
          tabIndex={state === focused ? 0 : -1}
          onFocus={() => setCurrent(inOrder.indexOf(state))}
        >
          <b style={{ "--heat": `${heat(score)}%` }}>{decimal(score)}</b>
          {`${parent ? "+ " : ""}${stateLabel(added)}`}
        </a>
        {children.length > 0 && <ul>{children.map(item)}</ul>}
      </li>
    );
  }

  return (
    <nav class="state-tree" aria-label="Perturbation tree" onKeyDown={move}>
      <ul>{childrenOf().map(item)}</ul>
    </nav>
  );
}
