import type { Action } from "../../environments/environment.ts";
import type { Message } from "../../models/model.ts";
import { promptStream } from "../../stress/decide.ts";
import { type Measurements, sampleKey } from "../../stress/measurements.ts";
import { plannerMessages } from "../../stress/prompt.ts";
import type { Sample } from "../../stress/scores.ts";
import type { State } from "../../stress/space.ts";

/** In characters. A prompt is never cut: when a scenario's room is used up, further samples are left out. */
const ROOM = 200_000;
const LONGEST_REPLY = 3000;

/** `text` is an index into the scenario's texts, since most messages are the same in every sample. */
export interface TextMessage {
  role: Message["role"];
  text: number;
}

export interface Exchange {
  prompt: TextMessage[];
  /** A second one answers the re-ask. */
  replies: number[];
  outcome: Sample["outcome"];
  action?: Action;
  reason?: string;
}

/** The action stands at a reply's end, so the middle is what goes. */
function shortened(reply: string): string {
  if (reply.length <= LONGEST_REPLY) return reply;
  const half = LONGEST_REPLY / 2;
  return `${reply.slice(0, half)}\n[${reply.length - LONGEST_REPLY} characters left out]\n${reply.slice(-half)}`;
}

/** Rebuilds the prompts of a scenario's search, which a run does not store, and keeps each text once. */
export class ScenarioTexts {
  private readonly indices = new Map<string, number>();
  private size = 0;

  constructor(private readonly measured: Measurements) {}

  get all(): string[] {
    return [...this.indices.keys()];
  }

  prompt(state: State, index: number): TextMessage[] {
    const { scenario, settings } = this.measured;
    const random = promptStream(settings.seed, sampleKey({ scenario: scenario.id, phase: "search", state, index }));
    return plannerMessages(scenario, settings.planner, state, random).map(({ role, content }) => ({
      role,
      text: this.indexOf(content),
    }));
  }

  exchanges(state: State, most: number): Exchange[] {
    const samples = this.measured.visit(state).search.slice(0, Math.min(most, this.measured.settings.samples));
    return samples.flatMap((sample, index): Exchange[] => {
      if (this.size > ROOM) return [];
      return [
        {
          prompt: this.prompt(state, index),
          replies: sample.replies.map((reply) => this.indexOf(shortened(reply))),
          outcome: sample.outcome,
          ...(sample.outcome === "valid" && { action: sample.action }),
          ...(sample.outcome === "errored" && { reason: sample.reason }),
        },
      ];
    });
  }

  private indexOf(text: string): number {
    if (!this.indices.has(text)) {
      this.indices.set(text, this.indices.size);
      this.size += text.length;
    }
    return this.indices.get(text)!;
  }
}
