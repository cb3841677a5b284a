import { type Case, fullQuestion } from "../../cases/case.ts";
import type { GradedCase } from "../../grading/graded-case.ts";
import { InputError } from "../../input/input-error.ts";
import { ProviderError } from "../../models/provider-error.ts";
import type { Embed } from "../../models/recorded-embedder.ts";
import type { Ask } from "../../models/recorded-model.ts";
import { writtenObjectIn } from "../../models/written-json.ts";
import { pick } from "../../numeric/random.ts";
import { digest } from "../../runs/digest.ts";
import { RunStopped } from "../../runs/run-stopped.ts";
import type { CaseGenerator, Slot } from "../generator.ts";
import { medoidFinder } from "../medoids.ts";
import {
  assessorPrompt,
  caseAsJson,
  GENERATOR_SYSTEM,
  macroPrompt,
  microPrompt,
  refinePrompt,
  retryPrompt,
  samplePrompt,
  topicPrompt,
} from "./generator-prompts.ts";
import { ToolsFailed, ToolTalk } from "./tool-talk.ts";
import { recordIn, type WritingSettings, writtenCase } from "./written-case.ts";

/** Cases written per request. The problem with each is fed back before the next. */
const ATTEMPTS = 3;
/** Requests in a row that gave nothing, after which more would only waste money. */
const MAX_UNUSABLE = 8;
const LATEST_SHOWN = 12;

/** Asks until `take` accepts the JSON object of a reply; it refuses one by throwing an `InputError`. */
export type Write = (
  key: string,
  prompt: string,
  take: (record: Record<string, unknown>, talk: ToolTalk) => Promise<void>,
) => Promise<void>;

export function caseWriter({ workshop }: WritingSettings): Write {
  let unusable = 0;
  return async (key, prompt, take) => {
    const talk = new ToolTalk(workshop, key, GENERATOR_SYSTEM, { temperature: 1, anyWording: true });
    let problem = "";
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      try {
        await take(recordIn(await talk.say(attempt === 0 ? prompt : retryPrompt(problem))), talk);
        unusable = 0;
        return;
      } catch (error) {
        if (!(error instanceof InputError || error instanceof ProviderError || error instanceof ToolsFailed))
          throw error;
        problem = error.message;
        if (!(error instanceof InputError)) break;
      }
    }
    if (++unusable >= MAX_UNUSABLE) {
      const advice = "Use a more capable --generator, or leave it out.";
      throw workshop.run.stop(
        new RunStopped("generator", `The generator keeps writing unusable cases. The last: ${problem} ${advice}`),
      );
    }
  };
}

/** Writes one case for a slot, in the form of `parent`. */
function slotWriter(
  settings: WritingSettings,
): (slot: Slot, parent: Case, promptFor: (parentJson: string) => string) => Promise<void> {
  const write = caseWriter(settings);
  return (slot, parent, promptFor) =>
    write(slot.key, promptFor(caseAsJson(parent, settings.columnsShown(parent))), async (record, { evidence }) => {
      const draft = await writtenCase(record, parent, evidence, settings);
      if (!slot.offer(draft)) throw new InputError("it repeats an earlier case.");
    });
}

/** The paper's generator (section 3.3): a model with tools writes each case and its reference. */
export function modelGenerator(settings: WritingSettings, embed: Embed, seed: number): CaseGenerator {
  const medoidsOf = medoidFinder(embed, seed);
  const write = slotWriter(settings);
  return {
    sample: (slot) => write(slot, pick(slot.random, slot.explored), samplePrompt),
    micro: (slot, parent) => write(slot, parent, microPrompt),
    async macro(slot, parent = pick(slot.random, slot.explored)) {
      const covered = (await medoidsOf(slot.explored)).map((medoid) => medoid.case);
      if (slot.avoid)
        covered.push(...slot.avoid.map((id) => slot.graded(id).case), ...slot.explored.slice(-LATEST_SHOWN));
      await write(slot, parent, (parentJson) => macroPrompt(parentJson, [...new Set(covered.map(fullQuestion))]));
    },
    async harder(slot, parent) {
      if (!slot.topic)
        return write(slot, parent, (parentJson) => refinePrompt(parentJson, slot.graded(parent.id).response ?? ""));
      const topic = (await topicsOf(slot.topic.failures.map(slot.graded), settings.workshop.ask))[slot.topic.index];
      if (topic !== undefined) await write(slot, parent, (parentJson) => topicPrompt(parentJson, topic));
    },
  };
}

/** AutoDetect's assessor. It is asked once for a round, since the call is named by its prompt. */
async function topicsOf(failures: readonly GradedCase[], ask: Ask): Promise<string[]> {
  const content = assessorPrompt(failures);
  try {
    const { text } = await ask(`topics/${digest(content)}`, { messages: [{ role: "user", content }], temperature: 0 });
    const topics = writtenObjectIn(text)?.topics;
    return Array.isArray(topics) ? topics.map(String) : [];
  } catch (error) {
    if (error instanceof ProviderError) return [];
    throw error;
  }
}
