import type { Case } from "../../cases/case.ts";
import type { Message } from "../../models/model.ts";
import { tally } from "../../numeric/statistics.ts";
import { type PromptSettings, targetMessages } from "../../trials/target-prompt.ts";

export interface OldPrompt {
  text: string;
  /** The cases do not share one system prompt, so there is no one text to edit. */
  varies: boolean;
  /** What the default question tells the target only while it has no system prompt: JSON keys, or a database's tables. */
  dropped?: string;
}

const textOf = (turns: Message[], role: Message["role"]): string =>
  turns.flatMap((turn) => (turn.role === role ? turn.content : [])).join("\n\n");

/** What a new system prompt would replace: the run's own, or else that of the rows or of the chat template. */
export function oldPromptOf(settings: PromptSettings, cases: readonly Case[]): OldPrompt {
  const texts = new Set(cases.map((each) => textOf(targetMessages(each, settings), "system")));
  const dropped = cases.flatMap((each) => {
    const kept = textOf(targetMessages(each, { ...settings, system: "" }), "user");
    const lost = textOf(targetMessages(each, settings), "user")
      .split("\n\n")
      .filter((paragraph) => !kept.includes(paragraph));
    return lost.length > 0 ? lost.join("\n\n") : [];
  });
  const varies = texts.size > 1;
  // Keys that differ from row to row would make a prompt of contradictions, so only the commonest are kept.
  return { text: varies ? "" : ([...texts][0] ?? ""), varies, dropped: tally(dropped)[0]?.[0] };
}
