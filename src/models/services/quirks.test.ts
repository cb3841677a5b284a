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
  [402, { message: "Retry later", metadata: { reason: "in_flight_budget_exhausted" } }, {}, "rate-limit"],
  [501, { message: "This server does not support embeddings." }, {}, "unknown-model"],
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

async function sent(spec, body, request = {}, settings = {}) {
  const server = await providerServer(() => ({ status: 200, body }));
  const model = await openModel(spec, { retries: 0, settings });
  const reply = await model.generate({ messages, ...request }).catch((error) => error);
  return { model, reply, body: server.requests[0].body };
}

test.each([
  [null, 5, "length"],
  [null, 6, "stop"],
  ["stop", 5, "stop"],
  ["eos_token", 6, "stop"],
  ["repetition", 6, "length"],
])("five tokens that end for %j under a limit of %i are %s", async (reason, maxTokens, finish) => {
  const body = { ...four, choices: [{ ...four.choices[0], finish_reason: reason }] };
  expect((await sent("openai:m", body, { maxTokens })).reply.finish).toBe(finish);
});

test("Ollama gets no repeat penalty, and its stop on repeated tokens is a cut-off reply", async () => {
  const { body, reply } = await sent("ollama:m", { message: { content: "1111" }, done: false });
  expect(body.options.repeat_penalty).toBe(1);
  expect(reply).toMatchObject({ text: "1111", finish: "length" });
  const error = "prediction aborted, token repeat limit reached";
  expect(await ask("ollama:m", { error }, 500)).toMatchObject({ finish: "length" });
});

test("a call that the provider could not parse is the model's reply", async () => {
  const error = `error parsing tool call: raw='{"a":', err=unexpected end of JSON input`;
  expect((await ask("ollama:m", { error }, 500)).toolCalls).toEqual([{ name: "", arguments: '{"a":' }]);
  const candidates = [{ finishReason: "MALFORMED_FUNCTION_CALL", finishMessage: "add(1," }];
  expect((await ask("google:gemini-2.5-pro", { candidates })).toolCalls).toEqual([{ name: "", arguments: "add(1," }]);
});

test.each([
  ["ollama:gpt-oss:120b-cloud", {}],
  ["ollama:glm-4.6:cloud", {}],
  ["ollama:alias", { remote_host: "https://ollama.com:443" }],
])("%s is not free", async (spec, extra) => {
  expect((await ask(spec, { ...ollamaChat({ text: "4" }), ...extra })).usage.usd).toBeNull();
});

test.each([
  [{}, 0.00125],
  [{ cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: 1000 } }, 0.002],
])("a thousand tokens written to Anthropic's cache with %j cost %d", async (detail, usd) => {
  const usage = { input_tokens: 0, output_tokens: 0, cache_creation_input_tokens: 1000, ...detail };
  const reply = await ask("anthropic:claude-haiku-4-5", { ...anthropicMessage({ text: "4" }), usage });
  expect(reply.usage.usd).toBeCloseTo(usd, 10);
});

test("Anthropic's default limit needs no stream, is known, and is named when a reply reaches it", async () => {
  const { model, body, reply } = await sent(
    "anthropic:claude-opus-4-6",
    anthropicMessage({ text: "It", finish: "length" }),
  );
  expect([body.max_tokens, body.stream, model.maxOutputTokens]).toEqual([21_333, undefined, 21_333]);
  expect(reply.warnings).toEqual([expect.stringContaining("21333")]);
});

test("a higher limit is streamed, and a stream that breaks off is no reply", async () => {
  const delta = (index, fields) => ({ type: "content_block_delta", index, delta: fields });
  const events = [
    { type: "message_start", message: { ...anthropicMessage({ text: "" }), stop_reason: null } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    delta(0, { type: "text_delta", text: "Let me " }),
    delta(0, { type: "text_delta", text: "add." }),
    { type: "content_block_start", index: 1, content_block: { type: "tool_use", id: "t", name: "add", input: {} } },
    delta(1, { type: "input_json_delta", partial_json: '{"a"' }),
    delta(1, { type: "input_json_delta", partial_json: ":2}" }),
    { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { input_tokens: null, output_tokens: 70 } },
    { type: "message_stop" },
  ].map((event) => `event: ${event.type}\r\ndata: ${JSON.stringify(event)}\r\n\r\n`);
  const stream = (parts) => sent("anthropic:claude-opus-4-6", parts.join(""), { maxTokens: 100_000 });
  expect(await stream(events)).toMatchObject({
    body: { stream: true, max_tokens: 100_000 },
    reply: { text: "Let me add.", toolCalls: [{ arguments: { a: 2 } }], usage: { inputTokens: 10, outputTokens: 70 } },
  });
  expect((await stream(events.slice(0, -1))).reply).toMatchObject({
    kind: "bad-reply",
    details: { mayBeBilled: true },
  });
});

test.each([
  [undefined, 16_384, 0],
  [4000, 2000, 1],
  [500, undefined, 1],
])("high effort on an older Claude with a limit of %s is a budget of %s", async (maxTokens, budget, warnings) => {
  const said = anthropicMessage({ text: "4" });
  const { body, reply } = await sent("anthropic:claude-haiku-4-5", said, { maxTokens }, { reasoning: "high" });
  expect([body.thinking?.budget_tokens, body.max_tokens]).toEqual([budget, maxTokens ?? 21_333]);
  expect(reply.warnings ?? []).toHaveLength(warnings);
});

test("Gemini is asked for its thoughts until it says that it has none", async () => {
  const refusal = { status: 400, body: { error: { message: "Thinking is not enabled for models/tuned" } } };
  const server = await providerServer(({ body }) =>
    body.generationConfig.thinkingConfig ? refusal : { status: 200, body: geminiContent({ text: "4" }) },
  );
  expect((await (await openModel("google:tuned")).generate({ messages })).text).toBe("4");
  expect(server.requests[0].body.generationConfig.thinkingConfig).toEqual({ includeThoughts: true });
});

test("a reasoning setting that may not have been honoured is a warning", async () => {
  const warningsFor = async (...given) => (await sent(...given)).reply.warnings;
  expect(await warningsFor("openai:m", four, {}, { reasoning: 100 })).toEqual([expect.stringContaining('"low"')]);
  expect(await warningsFor("openrouter:a/b", four, {}, { reasoning: "low" })).toEqual([
    expect.stringContaining("ignoring"),
  ]);
});

test("a schema with an optional property is not called strict, which OpenAI would refuse", async () => {
  const schema = { type: "object", properties: { a: { type: "string" } }, additionalProperties: false };
  expect((await sent("openai:m", four, { schema })).body.response_format.json_schema.strict).toBe(false);
});
