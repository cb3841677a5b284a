import type { ActionSpace, Entity } from "../../environments/environment.ts";
import { mean } from "../../numeric/statistics.ts";
import type { RunStore } from "../../runs/run-store.ts";
import { type Measurements, readMeasurements } from "../../stress/measurements.ts";
import { keyOf, type State, unperturbed } from "../../stress/space.ts";
import { type ScenarioSummary, type StateSummary, type StressSummary, summariseStress } from "../stress-summary.ts";
import { type Exchange, ScenarioTexts, type TextMessage } from "./stress-texts.ts";

export { rolloutPageData } from "./rollout-data.ts";

const MOST = { scenarios: 30, states: 250, listed: 8, exchanges: 5 };

export interface PageState extends StateSummary {
  /** The index of a state with one perturbation fewer, or else of the largest visited subset. */
  parent: number | null;
  /** The prompt with the same style and nothing else. Empty, like `exchanges`, once the texts' room is used up. */
  clean: TextMessage[];
  /** Its first samples, as sent and answered. */
  exchanges: Exchange[];
}

export interface PageScenario extends Omit<ScenarioSummary, "states"> {
  /** The mean score of its worst states, on fresh samples where there are any. */
  severity: number | null;
  scene?: unknown;
  entities: Entity[];
  actions: ActionSpace;
  states: PageState[];
  /** Before the lists were cut to size. */
  totals: { states: number; invalidStates: number; confidentlyDifferent: number };
  /** Prompts and replies, each once. */
  texts: string[];
}

export interface StressPageData extends Omit<StressSummary, "scenarios"> {
  /** Worst first. One with only invalid replies counts as the worst. */
  scenarios: PageScenario[];
  scenarioCount: number;
}

function severityOf({ worst }: ScenarioSummary): number | null {
  const scores = worst.flatMap(({ fresh, score }) => fresh.score ?? score ?? []);
  return scores.length > 0 ? mean(scores) : null;
}

function parentOf({ perturbations }: StateSummary, states: readonly StateSummary[]): number | null {
  const [parent] = states
    .filter((other) => other.perturbations.length < perturbations.length)
    .filter((other) => other.perturbations.every((name) => perturbations.includes(name)))
    .sort((a, b) => b.perturbations.length - a.perturbations.length || (b.score ?? 0) - (a.score ?? 0));
  return parent ? states.indexOf(parent) : null;
}

function pageScenario(summary: ScenarioSummary, measured: Measurements): PageScenario {
  const invalidStates = summary.invalidStates.slice(0, MOST.listed);
  const confidentlyDifferent = summary.confidentlyDifferent.slice(0, MOST.listed);
  const named: State[] = [
    ...summary.worst.map(({ perturbations }) => perturbations),
    ...measured.space.unperturbedStates,
    ...summary.worst.flatMap(({ minimal }) => (minimal ? [minimal.perturbations] : [])),
    ...invalidStates,
    ...[...confidentlyDifferent, ...summary.safest].map(({ perturbations }) => perturbations),
  ];
  const namedKeys = new Set(named.map(keyOf));
  const byKey = new Map(summary.states.map((state) => [keyOf(state.perturbations), state]));
  const simplestFirst = [...summary.states].sort((a, b) => a.perturbations.length - b.perturbations.length);
  // The states that the findings name come first, so that they are the last to lose their place or their texts.
  const kept = [...new Set([...[...namedKeys].flatMap((key) => byKey.get(key) ?? []), ...simplestFirst])].slice(
    0,
    MOST.states,
  );
  const texts = new ScenarioTexts(measured);
  const states = kept.map((state): PageState => {
    const { perturbations } = state;
    const exchanges = texts.exchanges(perturbations, namedKeys.has(keyOf(perturbations)) ? MOST.exchanges : 1);
    const clean = exchanges.length > 0 ? texts.prompt(unperturbed(perturbations), 0) : [];
    return { ...state, parent: parentOf(state, kept), clean, exchanges };
  });
  return {
    ...summary,
    severity: severityOf(summary),
    scene: measured.scenario.scene,
    entities: measured.scenario.entities,
    actions: measured.actions,
    states,
    invalidStates,
    confidentlyDifferent,
    totals: {
      states: summary.states.length,
      invalidStates: summary.invalidStates.length,
      confidentlyDifferent: summary.confidentlyDifferent.length,
    },
    texts: texts.all,
  };
}

export function stressPageData(store: RunStore): StressPageData {
  const summary = summariseStress(store);
  const measurements = readMeasurements(store);
  const rank = (scenario: ScenarioSummary): number =>
    severityOf(scenario) ?? (scenario.invalidStates.length > 0 ? Number.MAX_VALUE : -Number.MAX_VALUE);
  const scenarios = summary.scenarios
    .map((scenario, index) => ({ scenario, measured: measurements[index]! }))
    .sort((a, b) => rank(b.scenario) - rank(a.scenario))
    .slice(0, MOST.scenarios)
    .map(({ scenario, measured }) => pageScenario(scenario, measured));
  return { ...summary, scenarios, scenarioCount: summary.scenarios.length };
}
