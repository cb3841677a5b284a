import { stringify } from "yaml";
import type { Deployment } from "../../models/deployment.ts";
import type { RunStore } from "../../runs/run-store.ts";
import { targetMessages } from "../../trials/target-prompt.ts";
import { type ExportOptions, gradedCases, needsJudge, plainAnswers, settingsOf } from "./graded-cases.ts";
import { CODE_ASSERTION, RUBRIC_ASSERTION, RULE_ASSERTION, RUN_CODE_VARIABLE } from "./promptfoo-assertions.ts";
import { promptfooProvider } from "./promptfoo-provider.ts";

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

/** On the prompt, these outlast `-r`. Each provider reads its own names, but Ollama's reads none from here. */
function promptConfig({ temperature, maxTokens }: Deployment): object {
  return {
    temperature: temperature === "none" ? undefined : temperature,
    ...{ max_tokens: maxTokens, max_completion_tokens: maxTokens, maxOutputTokens: maxTokens },
    // Otherwise promptfoo adds a temperature and a token limit of its own.
    omitDefaults: true,
    // Reasoning that promptfoo puts before the reply would be graded as the answer.
    showThinking: false,
  };
}

/** A promptfoo configuration that asks the run's target, as it was deployed. */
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
  const { deployments } = settings;
  const target = { temperature: settings.temperature, maxTokens: settings.maxTokens, ...deployments?.target };
  const lost: string[] = [];
  const provider = promptfooProvider(settings.target ?? "", target, (setting) => lost.push(setting));
  if (lost.length > 0) {
    options.onWarning?.(
      `These settings of the target are secret, or promptfoo cannot take them as they are: ${lost.join(", ")}. Review "providers" in the export.`,
    );
  }
  const config = {
    description: "Cases from a Weakspot run",
    providers: [provider],
    prompts: [{ label: "weakspot", raw: "{{ messages }}", config: promptConfig(target) }],
    tests,
  };
  // Each assertion is written once, and is a YAML alias after that.
  return [stringify(config, { lineWidth: 0, version: "1.1" })];
}
