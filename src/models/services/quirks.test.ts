import { expect, onTestFinished, test, vi } from "vitest";
import { instantClock, providerServer, setProviderVariables } from "../../../test/provider-fixtures.ts";
import { scriptedServer } from "../../../test/provider-server.ts";
import { anthropicMessage, chatCompletions, geminiContent, ollamaChat } from "../../../test/wire-formats.ts";
import { openModel } from "../open.ts";

const messages = [{ role: "user", content: "2 + 2?" }];
const four = chatCompletions({ text: "4" });

async function ask(spec, body, status = 200, headers = {}) {
  await providerServer(() => ({ status, body, headers }));
  const model = await openModel(spec, { retries: 0 });
  return model.generate({ messages }).catch((error) => error);
}

test("a reasoning model's refusal of the usual settings is learnt once, and reported", async () => {
  const refuse = (message) => ({ status: 400, body: { error: { message } } });
  const server = await providerServer(({ body }) => {
    if ("max_tokens" in body)
      return refuse("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    if ("temperature" in body) return refuse("Unsupported value: 'temperature' does not support 0 with this model.");
    return { status: 200, body: four };
  });
  vi.stubEnv("OPENAI_API_KEY", "x");
  const model = await openModel("openai:o3");
  const call = () => model.generate({ messages, temperature: 0, maxTokens: 9 });
  for (const reply of await Promise.all([call(), call()])) {
    expect(reply).toMatchObject({ text: "4", warnings: [expect.stringContaining("temperature")] });
  }
  server.requests.length = 0;
  await call();
  expect(server.requests.map(({ body }) => body)).toEqual([{ model: "o3", messages, max_completion_tokens: 9 }]);
});

test.each([
  [{ error: { code: 429, message: "Rate-limited upstream" } }, "rate-limit"],
  [{ error: { code: 402, message: "Out of money" } }, "quota"],
  [{ choices: [] }, "bad-reply"],
  [{ choices: [{ message: { content: "It is" }, finish_reason: "error" }] }, "bad-reply"],
  [{ choices: [{ message: { content: "It is" }, error: { code: 502, message: "Lost" } }] }, "server"],
])("OpenRouter's status 200 with %j is %s", async (body, kind) => {
  expect(await ask("openrouter:a/b", body)).toMatchObject({ kind });
});

test.each([
  [403, { message: "Your input was flagged", metadata: { flagged_input: "insufficient funds" } }, {}, "bad-request"],
  [403, { message: "No access" }, {}, "auth"],
  [400, { message: "a/b is not a valid model ID" }, {}, "unknown-model"],
  [400, { message: "API key not valid. Please pass a valid API key." }, {}, "auth"],
  [429, { message: "Rate limit exceeded: free-models-per-day" }, {}, "quota"],
  [429, { message: "Rate limit on requests per day" }, { "retry-after": "9" }, "rate-limit"],
  [429, { message: "Slow down" }, { "retry-after": "7200" }, "quota"],
  [403, { message: "Request blocked: prompt injection patterns detected" }, {}, "bad-request"],
  [429, { message: "Request too large for m on tokens per min (TPM): Limit 30, Requested 37" }, {}, "bad-request"],
  [429, { message: "No more", code: "credit_balance_exhausted" }, {}, "quota"],
  [429, { type: "rate_limit_error", details: { error_code: "enforced_spend_limit_reached" } }, {}, "quota"],
  [429, "you have reached your weekly usage limit", {}, "quota"],
  [400, { message: "User location is not supported", status: "FAILED_PRECONDITION" }, {}, "auth"],
  [499, { message: "The operation was cancelled", status: "CANCELLED" }, {}, "server"],
  [529, { message: "Overloaded" }, {}, "server"],
  [308, { message: "Moved" }, { location: "/elsewhere" }, "unknown-model"],
])("status %i with %j and %j is %s", async (status, error, headers, kind) => {
  expect(await ask("openrouter:a/b", { error }, status, headers)).toMatchObject({ kind });
});

test("a refusal because reasoning took up the limit is a cut-off reply of unknown cost", async () => {
  const error = { message: "Could not finish the message because max_tokens or model output limit was reached." };
  expect(await ask("openai:o3", { error }, 400)).toMatchObject({ text: "", finish: "length", usage: { usd: null } });
});

test("Gemini's limit per minute is a rate limit, with its delay in the body", async () => {
  const details = [{ violations: [{ quotaId: "GenerateRequestsPerMinutePerProject" }] }, { retryDelay: "37s" }];
  const error = { message: "You exceeded your current quota", status: "RESOURCE_EXHAUSTED", details };
  const expected = { kind: "rate-limit", details: { retryAfterMs: 37_000 } };
  expect(await ask("google:gemini-2.5-pro", { error }, 429)).toMatchObject(expected);
});

test("Gemini's blocked prompt is filtered, and a stop for no known reason is no reply", async () => {
  const blocked = { promptFeedback: { blockReason: "PROHIBITED_CONTENT" } };
  expect(await ask("google:gemini-2.5-pro", blocked)).toMatchObject({ text: "", finish: "filtered" });
  const stopped = geminiContent({ text: "It is" });
  stopped.candidates[0].finishReason = "OTHER";
  expect(await ask("google:gemini-2.5-pro", stopped)).toMatchObject({ kind: "bad-reply" });
});

test.each([
  ["openrouter:openai/gpt-4o-mini", { prompt_tokens: 1, completion_tokens: 1, cost: 0.5 }, 0.5],
  ["openrouter:a/b", { cost: 0.5, is_byok: true, cost_details: { upstream_inference_cost: 10 } }, 10.5],
  ["openai:gpt-4o-mini", { prompt_tokens: 2e6, prompt_tokens_details: { cached_tokens: 1e6 } }, 0.225],
  ["openai:gpt-4o-mini", { prompt_tokens: 0, completion_tokens: 1, total_tokens: 1e6 }, 0.6],
  ["openai:gpt-4o-mini", undefined, null],
  ["openai:no-such-model", { prompt_tokens: 1, completion_tokens: 1 }, null],
])("%s with usage %j costs %s", async (spec, usage, usd) => {
  expect((await ask(spec, { ...four, usage })).usage.usd).toBe(usd);
});

test("a long prompt is priced at its tier", async () => {
  await providerServer(() => ({ status: 500 }));
  expect((await openModel("google:gemini-2.5-pro")).price(1e6, 1e6)).toBe(17.5);
});

test("content in typed parts is split into answer and reasoning", async () => {
  const content = [
    { type: "thinking", thinking: [{ type: "text", text: "Maybe 5." }] },
    { type: "text", text: "4" },
  ];
  const body = { choices: [{ message: { content }, finish_reason: "stop" }] };
  expect(await ask("openai:m", body)).toMatchObject({ text: "4", reasoning: "Maybe 5." });
});

test("the SDK's warnings are returned, not printed", async () => {
  await providerServer(() => ({ status: 200, body: anthropicMessage({ text: "4" }) }));
  const printers = [vi.spyOn(console, "warn"), vi.spyOn(console, "info"), vi.spyOn(process, "emitWarning")];
  onTestFinished(() => void vi.restoreAllMocks());
  const reply = await (await openModel("anthropic:claude-haiku-4-5")).generate({ messages, temperature: 1.5 });
  expect(reply.warnings).toEqual([expect.stringContaining("1.5")]);
  for (const printer of printers) expect(printer).not.toHaveBeenCalled();
});

test("Ollama's context grows to hold a long prompt, and a prompt that fills it is an error", async () => {
  const usage = { inputTokens: 10, outputTokens: 1 };
  const server = await providerServer(() => ({ status: 200, body: ollamaChat({ text: "4", usage }) }));
  const model = await openModel("ollama:m");
  await model.generate({ messages: [{ role: "user", content: "7".repeat(20_000) }] });
  usage.inputTokens = 32_768;
  await expect(model.generate({ messages })).rejects.toMatchObject({ kind: "bad-request" });
  expect(server.requests.map(({ body }) => body.options.num_ctx)).toEqual([32_768, 32_768]);
});

test("a compatible server never gets another provider's key", async () => {
  const server = await scriptedServer(({ model }) => `I am ${model}`);
  onTestFinished(server.close);
  setProviderVariables({ OPENAI_API_KEY: "meant-for-openai" });
  const model = await openModel(server.spec("mine"), { clock: instantClock() });
  expect((await model.generate({ messages })).text).toBe("I am mine");
  expect(server.requests[0].headers).not.toHaveProperty("authorization");
});
