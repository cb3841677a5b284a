import type { ActionSpace } from "../../environments/environment.ts";
import type { RunStore } from "../../runs/run-store.ts";
import { thinned } from "../../stress/episodes.ts";
import type { EpisodeEvent, RolloutSettings, RolloutStep } from "../../stress/run-rollout.ts";
import { type EpisodeSummary, type RolloutSummary, summariseRollout } from "../rollout-summary.ts";

const MOST = { replays: 60, frames: 6000 };

export interface Frame extends RolloutStep {
  /** From 0. */
  step: number;
  /** The rewards up to and including this step's. */
  return: number;
}

export interface Replay extends EpisodeSummary {
  /** Every step, or evenly spaced ones and the last when the run is long. */
  frames: Frame[];
}

export interface RolloutPageData extends Omit<RolloutSummary, "episodes"> {
  actions: ActionSpace;
  replays: Replay[];
  episodeCount: number;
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
  for (const { arm, episode, steps } of store.events<EpisodeEvent>("episode")) {
    const replay = replays.find((each) => each.arm === arm && each.episode === episode);
    if (replay) replay.frames = framesOf(steps, Math.floor(MOST.frames / replays.length));
  }
  const { actions } = (store.header.settings as RolloutSettings).planner;
  return { ...summary, actions, replays, episodeCount: episodes.length };
}
