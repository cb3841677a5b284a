import { describe, expect, test, vi } from "vitest";
import { instantClock, providerServer, TEST_KEY } from "../../../test/provider-fixtures.ts";
import {
  anthropicMessage,
  chatCompletions,
  geminiContent,
  ollamaChat,
  openAiResponse,
} from "../../../test/wire-formats.ts";
import { openModel } from "../open.ts";

const messages = [
  { role: "system", content: "Be brief." },
  { role: "user", content: "1 + 1?" },
  { role: "assistant", content: "2" },
  { role: "user", content: "And 2 + 2? 🙂" },
];
const turns = messages.slice(1);
const request = { messages, temperature: 0, maxTokens: 50 };

const openAiLike = (model) => ({
  write: chatCompletions,
  headers: { authorization: `Bearer ${TEST_KEY}` },
  body: { model, messages, temperature: 0, max_tokens: 50 },
  error: (message) => ({ error: { message, type: "invalid_request_error", code: null } }),
  quota: { status: 429, body: { error: { message: "You exceeded your current quota.", code: "insufficient_quota" } } },
  declines: { refusal: "refusal", filtered: "filtered" },
});

/** `usd` is the list price of 1,000 tokens in and 100 out. */
const ADAPTERS = {
  openai: {
    ...openAiLike("gpt-4o-mini"),
    spec: () => "openai:gpt-4o-mini",
    path: "/v1/chat/completions",
    usd: 0.00021,
  },
  responses: {
    ...openAiLike("gpt-4o-mini"),
    write: openAiResponse,
    spec: () => "openai:responses:gpt-4o-mini",
    path: "/v1/responses",
    body: { model: "gpt-4o-mini", input: messages, temperature: 0, max_output_tokens: 50, store: false },
    usd: 0.00021,
  },
  azure: {
    ...openAiLike("gpt-4o-mini"),
    spec: () => "azure:gpt-4o-mini",
    path: "/openai/v1/chat/completions",
    headers: { "api-key": TEST_KEY },
    usd: 0.00021,
  },
  compat: {
    ...openAiLike("@cf/org/model:q4@2"),
    spec: (origin) => `compat:@cf/org/model:q4@2@${origin}/v1`,
    path: "/v1/chat/completions",
    usd: null,
  },
  openrouter: {
    ...openAiLike("openai/gpt-4o-mini"),
    write: (said) => chatCompletions(said, "reasoning"),
    spec: () => "openrouter:openai/gpt-4o-mini",
    path: "/api/v1/chat/completions",
    quota: { status: 402, body: { error: { code: 402, message: "This request requires more credits." } } },
    usd: 0.00021,
  },
  anthropic: {
    write: anthropicMessage,
    spec: () => "anthropic:claude-haiku-4-5",
    path: "/v1/messages",
    headers: { "x-api-key": TEST_KEY, "anthropic-version": "2023-06-01" },
    body: {
      model: "claude-haiku-4-5",
      system: [{ type: "text", text: "Be brief." }],
      messages: turns.map(({ role, content }) => ({ role, content: [{ type: "text", text: content }] })),
      temperature: 0,
      max_tokens: 50,
    },
    error: (message) => ({ type: "error", error: { type: "api_error", message } }),
    quota: { status: 400, body: { error: { message: "Your credit balance is too low to access the Anthropic API." } } },
    declines: { filtered: "filtered" },
    usd: 0.0015,
  },
  google: {
    write: geminiContent,
    spec: () => "google:gemini-2.5-pro",
    path: "/v1beta/models/gemini-2.5-pro:generateContent",
    headers: { "x-goog-api-key": TEST_KEY },
    body: {
      systemInstruction: { parts: [{ text: "Be brief." }] },
      contents: turns.map(({ role, content }) => ({
        role: role === "user" ? role : "model",
        parts: [{ text: content }],
      })),
      generationConfig: { temperature: 0, maxOutputTokens: 50 },
    },
    error: (message) => ({ error: { message, status: "UNKNOWN" } }),
    quota: {
      status: 429,
      body: {
        error: {
          status: "RESOURCE_EXHAUSTED",
          details: [{ violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }] }, { retryDelay: "7s" }],
        },
      },
    },
    declines: { filtered: "filtered" },
    usd: 0.00225,
  },
  ollama: {
    write: ollamaChat,
    spec: () => "ollama:qwen3:0.6b",
    path: "/api/chat",
    headers: { authorization: `Bearer ${TEST_KEY}` },
    body: { model: "qwen3:0.6b", messages, stream: false, options: { temperature: 0, num_predict: 50, num_ctx: 8192 } },
    error: (error) => ({ error }),
    quota: { status: 402, body: { error: "payment required" } },
    declines: {}, // Ollama has no way to mark a refusal.
    usd: 0,
  },
};

describe.each(Object.entries(ADAPTERS))("%s", (_name, adapter) => {
  const says = (said) => ({ status: 200, body: adapter.write(said) });
  const fails = (status, message, headers) => ({ status, body: adapter.error(message), headers });

  /** The last response repeats. */
  async function open(responses, options = {}) {
    const server = await providerServer(() => responses[server.requests.length - 1] ?? responses.at(-1));
    const clock = instantClock();
    const model = await openModel(adapter.spec(server.origin), { clock, retries: 2, ...options });
    return { server, model, waits: clock.waits };
  }
  const replyTo = async (said) => (await open([says(said)])).model.generate(request);

  test("sends the conversation and its settings, nothing private, and no request before the first call", async () => {
    const { server, model } = await open([says({ text: "4" })]);
    expect(server.requests).toEqual([]);
    await model.generate({ ...request, seed: 987654, subject: "private" });
    expect(server.requests).toMatchObject([{ path: adapter.path, headers: adapter.headers, body: adapter.body }]);
    expect(JSON.stringify(server.requests[0].body)).not.toMatch(/987654|private/);
  });

  test("reads the answer, its usage and its price", async () => {
    const { model } = await open([says({ text: "4 ✓", usage: { inputTokens: 1000, outputTokens: 100 } })]);
    const usd = adapter.usd === null ? null : expect.closeTo(adapter.usd, 10);
    const usage = { inputTokens: 1000, outputTokens: 100, usd };
    expect(await model.generate(request)).toEqual({ text: "4 ✓", finish: "stop", usage });
    expect(model.price(1000, 100)).toEqual(usd);
  });

  test.each([{ text: "4", reasoning: "Maybe 5." }, { text: "<think>Maybe 5.</think>\n4" }])(
    "keeps reasoning apart, and counts its tokens: %j",
    async (said) => {
      expect(await replyTo(said)).toMatchObject({ text: "4", reasoning: "Maybe 5.", usage: { outputTokens: 5 } });
    },
  );

  test.each([
    { text: "It is", finish: "length" },
    { text: "", reasoning: "Let me", finish: "length" },
    { text: "", finish: "stop" },
  ])("returns a cut-off or empty reply as it is: %j", async (said) => {
    expect(await replyTo(said)).toMatchObject(said);
  });

  test.each(Object.values(adapter.declines))("marks a reply as %s", async (finish) => {
    expect(await replyTo({ text: "No.", finish })).toMatchObject({ text: "No.", finish });
  });

  test.each([
    ["auth", true, fails(401, "Who are you?"), /_API_KEY/],
    ["unknown-model", true, fails(404, "Not found"), /model's name|ollama pull/],
    ["quota", true, adapter.quota, /spent/],
    ["bad-request", false, fails(400, "The prompt is too long"), /prompt is too long/],
  ])("does not retry %s", async (kind, fatal, response, message) => {
    const { server, model } = await open([response]);
    await expect(model.generate(request)).rejects.toMatchObject({
      kind,
      fatal,
      message: expect.stringMatching(message),
    });
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    ["server", fails(500, "Oops")],
    ["rate-limit", fails(429, "Slow down")],
    ["bad-reply", { status: 200, body: "<html>Welcome</html>" }],
    ["bad-reply", { status: 200, body: JSON.stringify(adapter.write({ text: "4" })).slice(0, 40) }],
    ["bad-reply", { status: 200, body: {} }],
    ["bad-reply", { status: 200, body: "null" }],
    ["bad-reply", { fault: "reset" }],
    ["server", { status: 200, body: adapter.error("Upstream broke") }],
  ])("retries %s just as often as it is told: %j", async (kind, response) => {
    const { server, model, waits } = await open([response]);
    await expect(model.generate(request)).rejects.toMatchObject({ kind, fatal: false });
    expect(server.requests).toHaveLength(3);
    expect(waits).toEqual([1000, 2000]);
  });

  test.each([
    { "retry-after": "90" },
    { "retry-after": "Wed, 21 Oct 2026 07:29:30 GMT", date: "Wed, 21 Oct 2026 07:28:00 GMT" },
  ])("waits as long as it is asked: %j", async (headers) => {
    const { model, waits } = await open([fails(429, "Slow down", headers), says({ text: "4" })]);
    expect((await model.generate(request)).text).toBe("4");
    expect(waits).toEqual([90_000]);
  });

  test.each([
    [true, { fault: "cut-off" }],
    [true, { fault: "reset" }],
    [true, { status: 200, body: {} }],
    [true, { status: 200, body: adapter.error("Upstream broke") }],
    ...[408, 504, 524].map((status) => [true, fails(status, "Timed out")]),
    ...[400, 429, 500, 503].map((status) => [false, fails(status, "No")]),
  ])("says whether a failed attempt may be billed: %s for %j", async (mayBeBilled, response) => {
    const { model } = await open([response], { retries: 0 });
    await expect(model.generate(request)).rejects.toMatchObject({ details: { mayBeBilled } });
  });

  test.each([
    [500, "false", 1],
    [400, "true", 3],
  ])("obeys status %i with x-should-retry: %s", async (status, verdict, attempts) => {
    const { server, model } = await open([fails(status, "No", { "x-should-retry": verdict })]);
    await expect(model.generate(request)).rejects.toThrow("No");
    expect(server.requests).toHaveLength(attempts);
  });

  test.each([
    "invalid temperature: only 1 is allowed for this model",
    "invalid temperature: only 0.6 is allowed for this model",
    "`temperature` is deprecated for this model.",
  ])("leaves the temperature out, and says so, after %j", async (message) => {
    const { server, model } = await open([fails(400, message), says({ text: "4" })]);
    expect((await model.generate(request)).warnings).toEqual([expect.stringContaining("temperature")]);
    await model.generate(request);
    expect(server.requests.map(({ body }) => JSON.stringify(body).includes("temperature"))).toEqual([
      true,
      false,
      false,
    ]);
  });

  test("times out on a server that hangs", async () => {
    const { model } = await open([{ fault: "hang" }], { timeoutMs: 30, retries: 0 });
    await expect(model.generate(request)).rejects.toMatchObject({ kind: "timeout" });
  });

  test("closes the connection when cancelled, and rejects with the reason", async () => {
    const { server, model } = await open([{ fault: "hang" }]);
    const controller = new AbortController();
    const outcome = model.generate({ ...request, signal: controller.signal }).catch((error) => error);
    await vi.waitUntil(() => server.requests.length === 1, { interval: 5, timeout: 20_000 });
    controller.abort("enough");
    expect(await outcome).toBe("enough");
    await server.requests[0].closed;
  });

  test.each([401, 400, 500, 200])("keeps a key that is echoed with status %i out of the error", async (status) => {
    const { model } = await open([fails(status, `Incorrect: ${TEST_KEY}, sk-proj-ab****wxyz`)]);
    const error = await model.generate(request).catch((error) => error);
    expect(error.message).toContain("Incorrect: [redacted], [redacted]");
    expect(error.stack + JSON.stringify(error)).not.toContain(TEST_KEY);
  });

  test("gives up at once on a server that was never there", async () => {
    const { server, model, waits } = await open([]);
    await server.close();
    const message = expect.stringContaining(`could not reach ${server.origin}`);
    await expect(model.generate(request)).rejects.toMatchObject({ kind: "unreachable", fatal: true, message });
    expect(waits).toEqual([]);
  });

  test("waits for a server that has answered before", async () => {
    const { server, model, waits } = await open([says({ text: "4" })]);
    await model.generate(request);
    await server.close();
    await expect(model.generate(request)).rejects.toMatchObject({ kind: "unreachable" });
    expect(waits).toEqual([1000, 2000]);
  });
});
