import { type Case, fullQuestion } from "../cases/case.ts";
import { caseFromRecord } from "../cases/from-row.ts";
import { InputError } from "../input/input-error.ts";
import { jsonObjectIn } from "../models/json-reply.ts";
import type { Message, Reply } from "../models/model.ts";
import { ProviderError } from "../models/provider-error.ts";
import type { Embed } from "../models/recorded-embedder.ts";
import type { Ask } from "../models/recorded-model.ts";
import { pick } from "../numeric/random.ts";
import { RunStopped } from "../runs/run-stopped.ts";
import type { CaseGenerator, Draft, Slot } from "./generator.ts";
import {
  caseAsJson,
  GENERATOR_SYSTEM,
  macroPrompt,
  microPrompt,
  retryPrompt,
  samplePrompt,
} from "./generator-prompts.ts";
import { medoidFinder } from "./medoids.ts";

/** Replies per request. The problem with each is fed back before the next. */
const ATTEMPTS = 3;
/** Requests in a row that gave nothing, after which more would only waste money. */
const MAX_UNUSABLE = 8;

export interface ModelGeneratorSettings {
  ask: Ask;
  embed: Embed;
  seed: number;
  /** The columns of a case that the user's prompt shows, which a new case therefore needs too. */
  columnsShown(parent: Case): string[];
}

/** The paper's generator (section 3.3): a model writes each case and its reference. */
export function modelGenerator({ ask, embed, seed, columnsShown }: ModelGeneratorSettings): CaseGenerator {
  const medoidsOf = medoidFinder(embed, seed);
  let unusable = 0;

  async function write(slot: Slot, parent: Case, promptFor: (parentJson: string) => string): Promise<void> {
    const columns = columnsShown(parent);
    const messages: Message[] = [
      { role: "system", content: GENERATOR_SYSTEM },
      { role: "user", content: promptFor(caseAsJson(parent, columns)) },
    ];
    let problem = "";
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      let reply: Reply | undefined;
      try {
        reply = await ask(`${slot.key}/${attempt}`, { messages: [...messages], temperature: 1 });
        if (!slot.offer(draftIn(reply, parent, columns))) throw new InputError("it repeats an earlier case.");
        unusable = 0;
        return;
      } catch (error) {
        if (!(error instanceof InputError || error instanceof ProviderError)) throw error;
        problem = error.message;
        if (!reply) break;
        messages.push({ role: "assistant", content: reply.text || "(empty)" });
        messages.push({ role: "user", content: retryPrompt(problem) });
      }
    }
    if (++unusable >= MAX_UNUSABLE) {
      const advice = "Use a more capable --generator, or leave it out.";
      throw new RunStopped("generator", `The generator keeps writing unusable cases. The last: ${problem} ${advice}`);
    }
  }

  return {
    sample: (slot) => write(slot, pick(slot.random, slot.explored), samplePrompt),
    micro: (slot, parent) => write(slot, parent, microPrompt),
    async macro(slot, parent) {
      const questions = (await medoidsOf(slot.explored)).map((medoid) => fullQuestion(medoid.case));
      await write(slot, parent, (parentJson) => macroPrompt(parentJson, questions));
    },
  };
}

function draftIn(reply: Reply, parent: Case, columns: readonly string[]): Draft {
  if (reply.finish === "length") throw new InputError("it was cut off.");
  const record = jsonObjectIn(reply.text);
  if (!record) throw new InputError("it is not a JSON object.");
  const missing = columns.find((name) => record[name] === undefined);
  if (missing) throw new InputError(`it has no "${missing}".`);
  const { question, choices, answer, reference, kind } = record;
  return {
    ...caseFromRecord({ question, choices, reference: answer ?? reference, kind }),
    messages: parent.messages,
    metadata: columns.length > 0 ? Object.fromEntries(columns.map((name) => [name, record[name]])) : undefined,
  };
}
