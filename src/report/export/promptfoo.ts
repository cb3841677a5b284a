import { stringify } from "yaml";
import type { RunStore } from "../../runs/run-store.ts";
import { targetMessages } from "../../trials/target-prompt.ts";
import { type ExportOptions, gradedCases, needsJudge, plainAnswers, settingsOf } from "./graded-cases.ts";
import { CODE_ASSERTION, RUBRIC_ASSERTION, RULE_ASSERTION, RUN_CODE_VARIABLE } from "./promptfoo-assertions.ts";

const ASSERTIONS = {
  rule: { type: "javascript", value: RULE_ASSERTION },
  rubric: { type: "llm-rubric", value: RUBRIC_ASSERTION },
  code: { type: "python", value: CODE_ASSERTION },
};

/**
 * JSON that promptfoo leaves alone. It starts with a bracket or a quote, never with `file://` or `package:`, and each
 * brace that would open a Nunjucks tag is an escape, which whoever parses the JSON turns back.
 */
function inertJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /\{(?=[{%#])|(?<=[%#])\}|[\u007f-\u009f\u2028\u2029\ufffe\uffff]/g,
    (character) => {
      return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    },
  );
}

const inertName = (name: string): string => (/^[\w./ -]+$/.test(name) ? name : inertJson(name));

/** A promptfoo configuration. Its provider is a placeholder for `-r` to replace. */
export function exportPromptfoo(store: RunStore, options: ExportOptions = {}): string[] {
  const settings = settingsOf(store);
  const tests = gradedCases(store, options).map((trial) => {
    const { id, kind, choices, tests } = trial.case;
    const grading = kind === "code" ? "code" : needsJudge(trial, settings) ? "rubric" : "rule";
    return {
      description: inertName(id),
      vars: {
        messages: inertJson(targetMessages(trial.case, settings)),
        expected: inertJson({ kind, answers: plainAnswers(trial.case), choices, tests }),
      },
      assert: [ASSERTIONS[grading]],
      metadata: { kind, mode: inertName(trial.modeId ?? "none"), phase: trial.phase, outcome: trial.outcome },
    };
  });
  const uses = (assertion: object): boolean => tests.some(({ assert }) => assert[0] === assertion);
  if (uses(ASSERTIONS.rubric)) options.onWarning?.("Free-text cases need a judge. Give promptfoo --grader PROVIDER.");
  if (uses(ASSERTIONS.code)) {
    options.onWarning?.(`promptfoo has no sandbox, so code cases fail there until you set ${RUN_CODE_VARIABLE}=1.`);
  }
  const config = {
    description: "Cases from a Weakspot run",
    providers: ["echo"],
    // On the prompt, these outlast `-r`. Reasoning that promptfoo puts before the reply would be graded as the answer.
    prompts: [
      {
        label: "weakspot",
        raw: "{{ messages }}",
        config: { temperature: settings.temperature, max_tokens: settings.maxTokens, showThinking: false },
      },
    ],
    tests,
  };
  // Each assertion is written once, and is a YAML alias after that.
  return [stringify(config, { lineWidth: 0, version: "1.1" })];
}
