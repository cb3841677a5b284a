import { expect, test } from "vitest";
import { namesAResult, restatesVerdict } from "./result-columns.ts";

test.each([
  ...["latency_ms", "completionTokens", "total_tokens", "cost", "cost_usd", "finish_reason", "model_output"],
  ...["judge_reason", "checker_said", "error_type", "score", "predicted_label", "response_length", "duration_ms"],
  ...[
    "usage.total_tokens",
    "confidence",
    "outcome",
    "llama_output",
    "output_tokens",
    "reviewNotes",
    "outcome_before_review",
  ],
])("%s names a result", (name) => {
  expect(namesAResult(name)).toBe(true);
});

test.each([
  ...["category", "level", "language", "credit_score", "contact_reason", "customer.tier", "prompt_version"],
  ...["cost_center", "shipping_cost", "loan_duration", "output_format"],
  ...["prompt_tokens", "input_tokens", "max_tokens", "data_usage", "learning_outcome", "device_generation"],
])("%s describes the question", (name) => {
  expect(namesAResult(name)).toBe(false);
});

const cases = (cellAt) => Array.from({ length: 100 }, (_, n) => ({ metadata: { column: cellAt(n) } }));

test.each([
  ["a remark that only failures have", () => "", (n) => `wrong at ${n}`, true],
  ["a status that passes share", () => "fine", (n) => ["late", "off"][n % 2], true],
  ["a score with a pass mark", (n) => 0.5 + n / 200, (n) => n / 201, true],
  ["a remark that only passes have", (n) => `matched ${n}`, () => "", true],
  ["the one category that fails", (n) => "ab"[n % 2], () => "c", false],
  ["a weak category", (n) => "abc"[n % 3], (n) => (n < 90 ? "d" : "a"), false],
  ["a level at which failures grow", (n) => n % 5, (n) => 3 + (n % 3), false],
  ["a value of its own in every row", (n) => `p${n}`, (n) => `f${n}`, false],
])("%s", (_, passing, failing, restates) => {
  expect(restatesVerdict("column", cases(passing), cases(failing))).toBe(restates);
});
