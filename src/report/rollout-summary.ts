import { areaUnderCurve, type Interval, mean, meanInterval, tally } from "../numeric/statistics.ts";
import type { RunStore } from "../runs/run-store.ts";
import { actionCounts } from "../stress/findings.ts";
import type { Arm, EpisodeEvent, RolloutSettings } from "../stress/run-rollout.ts";
import type { State } from "../stress/space.ts";
import { type RunOverview, runOverview } from "./run-overview.ts";

const MEASURES = ["return", "length", "reward", "speed", "uncertainty"] as const;
/** `reward`, `speed` and `uncertainty` (entropy, or spread for vectors) are means over steps. */
type Measures = Record<(typeof MEASURES)[number], number | null>;

export interface EpisodeSummary extends Measures {
  arm: Arm;
  episode: number;
  ending: string;
  detail?: string;
}

/** Means over its episodes, without those that a provider's error cut short. */
export interface ArmSummary extends Measures {
  arm: Arm;
  episodes: number;
  crashes: number;
  endings: Record<string, number>;
  actionCounts: Record<string, number>;
}

export interface Difference {
  estimate: number;
  interval: Interval | null;
}

export interface MonitorSummary {
  run: string;
  /** Steps at which the truth could be told. */
  steps: number;
  auc: number | null;
  falsePositiveRate: number | null;
  alertRate: number | null;
  /** The share of steps that really were uncertain: the paper's GTR. */
  uncertainRate: number | null;
  novelRate: number | null;
}

/** What `rollout` returns, and prints with `--json`. */
export interface RolloutSummary extends RunOverview {
  kind: "rollout";
  environment: string;
  perturbations: State;
  arms: ArmSummary[];
  episodes: EpisodeSummary[];
  /** Each steered arm less the plain one, paired by episode. */
  steering?: {
    run: string;
    effects: { arm: Arm; reward: Difference | null; return: Difference | null; uncertainty: Difference | null }[];
  };
  monitor?: MonitorSummary;
}

function meanOf(values: readonly (number | boolean | null | undefined)[]): number | null {
  const present = values.filter((value) => value !== null && value !== undefined).map(Number);
  return present.length > 0 ? mean(present) : null;
}

function summariseEpisode({ arm, episode, ending, detail, steps }: EpisodeEvent): EpisodeSummary {
  return {
    arm,
    episode,
    ending,
    detail,
    return: steps.reduce((sum, { reward }) => sum + reward, 0),
    length: steps.length,
    reward: meanOf(steps.map(({ reward }) => reward)),
    speed: meanOf(steps.map(({ speed }) => speed)),
    uncertainty: meanOf(steps.map(({ uncertainty }) => uncertainty)),
  };
}

function summariseArm(arm: Arm, events: readonly EpisodeEvent[]): ArmSummary {
  const episodes = events.map(summariseEpisode).filter(({ ending }) => ending !== "errored");
  return {
    arm,
    episodes: events.length,
    ...(Object.fromEntries(MEASURES.map((name) => [name, meanOf(episodes.map((each) => each[name]))])) as Measures),
    crashes: events.filter(({ ending }) => ending === "crash").length,
    endings: Object.fromEntries(tally(events.map(({ ending }) => ending))),
    actionCounts: actionCounts(events.flatMap(({ steps }) => steps.map(({ action }) => action))),
  };
}

function difference(episodes: readonly EpisodeSummary[], arm: Arm, measure: keyof Measures): Difference | null {
  const complete = episodes.filter((each) => each.ending !== "errored" && each[measure] !== null);
  const gaps = complete.flatMap((steered) => {
    const plain = complete.find((each) => each.arm === "plain" && each.episode === steered.episode);
    return steered.arm === arm && plain ? [steered[measure]! - plain[measure]!] : [];
  });
  return gaps.length > 0 ? { estimate: mean(gaps), interval: meanInterval(gaps) } : null;
}

function summariseMonitor(run: string, events: readonly EpisodeEvent[]): MonitorSummary {
  const steps = events.flatMap((event) => event.steps.flatMap(({ monitored }) => monitored ?? []));
  const [uncertain, certain] = [true, false].map((truth) => steps.filter(({ wasUncertain }) => wasUncertain === truth));
  return {
    run,
    steps: uncertain!.length + certain!.length,
    auc: areaUnderCurve(
      uncertain!.map(({ risk }) => risk),
      certain!.map(({ risk }) => risk),
    ),
    falsePositiveRate: meanOf(certain!.map(({ alert }) => alert)),
    alertRate: meanOf(steps.map(({ alert }) => alert)),
    uncertainRate: meanOf(steps.map(({ wasUncertain }) => wasUncertain)),
    novelRate: meanOf(steps.map(({ novel }) => novel)),
  };
}

export function summariseRollout(store: RunStore): RolloutSummary {
  const { environment, perturbations, arms, steer, monitor } = store.header.settings as RolloutSettings;
  const events = [...store.events<EpisodeEvent>("episode")].sort(
    (a, b) => a.episode - b.episode || arms.indexOf(a.arm) - arms.indexOf(b.arm),
  );
  const episodes = events.map(summariseEpisode);
  const effectOf = (arm: Arm) => ({
    arm,
    reward: difference(episodes, arm, "reward"),
    return: difference(episodes, arm, "return"),
    uncertainty: difference(episodes, arm, "uncertainty"),
  });
  return {
    kind: "rollout",
    ...runOverview(store),
    environment,
    perturbations,
    arms: arms.map((arm) =>
      summariseArm(
        arm,
        events.filter((event) => event.arm === arm),
      ),
    ),
    episodes,
    ...(steer && { steering: { run: steer.run, effects: arms.slice(1).map(effectOf) } }),
    ...(monitor && { monitor: summariseMonitor(monitor.run, events) }),
  };
}
