import { setImmediate } from "node:timers/promises";
import { type Case, fullQuestion } from "../cases/case.ts";
import type { Model, ModelRequest } from "../models/model.ts";
import { estimateTokens } from "../models/recorded-calls.ts";
import { randomStream } from "../numeric/random.ts";
import { rightAnswer, wrongAnswer } from "./answers.ts";
import { failureRateOn } from "./weak-spots.ts";

/** A synthetic target with known weak spots. It reads the request's `subject`, so it works under any prompt. */
export function plantedModel(): Model {
  return {
    spec: "planted",
    concurrency: 1,
    price: () => 0,
    async generate(request) {
      // Lets signals and timers through, as a real call would.
      await setImmediate();
      const text = replyTo(request);
      const inputTokens = estimateTokens(request.messages.map(({ content }) => content).join(""));
      return { text, finish: "stop", usage: { inputTokens, outputTokens: estimateTokens(text), usd: 0 } };
    },
  };
}

function replyTo({ subject }: ModelRequest): string {
  const testCase = subject as Case;
  const random = randomStream("planted", fullQuestion(testCase));
  return random() < failureRateOn(testCase) ? wrongAnswer(testCase, random) : rightAnswer(testCase);
}
