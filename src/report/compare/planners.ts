import { InputError } from "../../input/input-error.ts";
import { mean, meanInterval, wilsonInterval } from "../../numeric/statistics.ts";
import type { RunStore } from "../../runs/run-store.ts";
import type { RolloutSettings } from "../../stress/run-rollout.ts";
import type { StressSettings } from "../../stress/settings.ts";
import { summariseRollout } from "../rollout-summary.ts";
import { summariseStress } from "../stress-summary.ts";
import type { Measure, PlannerTable } from "./comparison.ts";

type Settings = Partial<StressSettings & RolloutSettings>;
type Row = PlannerTable["rows"][number];

const NONE: Measure = { value: null };
const settingsOf = ({ header }: RunStore): Settings => header.settings as Settings;

function meanOf(values: readonly (number | null | undefined)[]): Measure {
  const known = values.filter((value) => typeof value === "number");
  return known.length > 0 ? { value: mean(known), interval: meanInterval(known) } : NONE;
}

function differing(stores: readonly RunStore[], name: keyof Settings): RunStore | undefined {
  const value = (store: RunStore): string => JSON.stringify(settingsOf(store)[name]);
  return stores.find((store) => value(store) !== value(stores[0]!));
}

function assertSame(stores: readonly RunStore[], name: "environment" | "score"): void {
  const other = differing(stores, name);
  if (!other) return;
  const [found, wanted] = [other, stores[0]!].map((store) => settingsOf(store)[name]);
  throw new InputError(
    `${other.folder}: its ${name} is ${found}, and that of ${stores[0]!.folder} is ${wanted}. Compare runs with the same ${name}.`,
  );
}

function stressRows(stores: readonly RunStore[]): Row[] {
  const summaries = stores.map((store) => summariseStress(store));
  const row = (label: string, unit: Row["unit"], measure: (summary: (typeof summaries)[number]) => Measure): Row => ({
    label,
    unit,
    values: summaries.map(measure),
  });
  const perturbations = new Set(summaries.flatMap(({ effects }) => effects.map(({ perturbation }) => perturbation)));
  const { score } = summaries[0]!;
  return [
    row("scenarios", "count", ({ scenarios }) => ({ value: scenarios.length })),
    row(`${score} of the worst state, on fresh samples`, "number", ({ scenarios }) =>
      meanOf(scenarios.map(({ worst }) => worst[0]?.fresh.score)),
    ),
    row("decisions that change, perturbed", "share", ({ inconsistency }) => ({ value: inconsistency.perturbed })),
    row("decisions that change, unperturbed", "share", ({ inconsistency }) => ({ value: inconsistency.unperturbed })),
    row("replies with no valid action", "share", ({ samples }) => {
      const replies = Object.values(samples).reduce((sum, each) => sum + each, 0) - samples.errored;
      return replies > 0 ? { value: samples.invalid / replies } : NONE;
    }),
    ...[...perturbations].map((name) =>
      row(`effect of ${name} on ${score}`, "number", ({ effects }) => {
        const effect = effects.find(({ perturbation }) => perturbation === name)?.score;
        return effect ? { value: effect.estimate, interval: effect.interval } : NONE;
      }),
    ),
  ];
}

function rolloutRows(stores: readonly RunStore[]): Row[] {
  const summaries = stores.map((store) => summariseRollout(store));
  return [...new Set(summaries.flatMap(({ arms }) => arms.map(({ arm }) => arm)))].flatMap((name): Row[] => {
    const arms = summaries.map(({ arms }) => arms.find(({ arm }) => arm === name));
    const crashes = arms.map((arm) =>
      arm?.episodes ? { value: arm.crashes / arm.episodes, interval: wilsonInterval(arm.crashes, arm.episodes) } : NONE,
    );
    return [
      { label: `${name}: episodes`, unit: "count", values: arms.map((arm) => ({ value: arm?.episodes ?? null })) },
      { label: `${name}: crashes`, unit: "share", values: crashes },
      ...(["return", "length", "speed", "uncertainty"] as const).map((measure): Row => {
        const values = summaries.map(({ episodes }) =>
          meanOf(
            episodes
              .filter(({ arm, ending }) => arm === name && ending !== "errored")
              .map((episode) => episode[measure]),
          ),
        );
        return { label: `${name}: ${measure}`, unit: "number", values };
      }),
    ];
  });
}

const CAVEATS: [setting: keyof Settings, note: string][] = [
  ["seed", "The seeds differ, so the planners met different situations."],
  ["samples", "The numbers of samples differ, and scores depend on them."],
  ["budget", "The budgets differ, and a longer search finds worse states."],
  ["strategy", "The strategies differ, so they visited different states."],
  ["perturbations", "The rollouts were under different perturbations."],
  ["maxSteps", "The episodes had different limits on their length."],
];

export function comparePlanners(stores: readonly RunStore[]): { planners: PlannerTable[]; notes: string[] } {
  assertSame(stores, "environment");
  const { environment } = settingsOf(stores[0]!);
  const [stressed, rolled] = ["stress", "rollout"].map((kind) => stores.filter(({ header }) => header.kind === kind));
  if (stressed!.length === 1 && rolled!.length === 1) {
    throw new InputError(
      `${stores[1]!.folder}: a stress run and a rollout share no measure. Name two runs of one kind.`,
    );
  }
  assertSame(stressed!, "score");
  const table = (title: string, group: RunStore[], rowsOf: typeof stressRows): PlannerTable[] =>
    group.length === 0
      ? []
      : [
          {
            title: `${title} in ${environment}`,
            columns: group.map((store) => stores.indexOf(store)),
            rows: rowsOf(group).filter(({ values }) => values.some(({ value }) => value !== null)),
          },
        ];
  return {
    planners: [...table("Stress", stressed!, stressRows), ...table("Rollouts", rolled!, rolloutRows)],
    notes: CAVEATS.filter(([name]) => differing(stressed!, name) || differing(rolled!, name)).map(([, note]) => note),
  };
}
