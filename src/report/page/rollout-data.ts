import type { ActionSpace } from "../../environments/environment.ts";
import { tally } from "../../numeric/statistics.ts";
import type { RunStore } from "../../runs/run-store.ts";
import { thinned } from "../../stress/episodes.ts";
import type { EpisodeEvent, RolloutSettings, RolloutStep } from "../../stress/run-rollout.ts";
import { type EpisodeSummary, type RolloutSummary, summariseRollout } from "../rollout-summary.ts";

const MOST = { replays: 60, frames: 6000, errors: 3 };

export interface Frame extends RolloutStep {
  /** From 0. */
  step: number;
  /** The rewards up to and including this step's. */
  return: number;
}

export interface Replay extends EpisodeSummary {
  /** Every step, or evenly spaced ones and the last when the run is long. */
  frames: Frame[];
  /** How it ended, such as the crash. Older runs did not record it. */
  lastScene?: unknown;
}

export interface RolloutPageData extends Omit<RolloutSummary, "episodes"> {
  actions: ActionSpace;
  replays: Replay[];
  episodeCount: number;
  /** The commonest causes of errored episodes, among all and not only those replayed. */
  errors: { detail: string; episodes: number }[];
}

function framesOf(steps: readonly RolloutStep[], most: number): Frame[] {
  let total = 0;
  const frames = steps.map((each, step) => {
    total += each.reward;
    return { ...each, step, return: total };
  });
  return [...thinned(frames.slice(0, -1), most - 1), ...frames.slice(-1)];
}

export function rolloutPageData(store: RunStore): RolloutPageData {
  const { episodes, ...summary } = summariseRollout(store);
  const replays = episodes.slice(0, MOST.replays).map((episode): Replay => ({ ...episode, frames: [] }));
  for (const { arm, episode, steps, lastScene } of store.events<EpisodeEvent>("episode")) {
    const replay = replays.find((each) => each.arm === arm && each.episode === episode);
    if (replay) Object.assign(replay, { frames: framesOf(steps, Math.floor(MOST.frames / replays.length)), lastScene });
  }
  const { actions } = (store.header.settings as RolloutSettings).planner;
  const errors = tally(episodes.flatMap(({ ending, detail = "" }) => (ending === "errored" ? [detail] : [])))
    .slice(0, MOST.errors)
    .map(([detail, times]) => ({ detail, episodes: times }));
  return { ...summary, actions, replays, episodeCount: episodes.length, errors };
}
