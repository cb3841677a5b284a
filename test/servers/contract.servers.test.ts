import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { DownloadError } from "../../src/models/local/hub.ts";
import { openSingleAttemptModel } from "../../src/models/open.ts";
import reference from "../local-models/reference.json" with { type: "json" };
import { REAL_TOOL_MODEL, skipLoudly } from "../real-model.ts";
import { ggufOf } from "./gguf.ts";
import { MODEL_NAME, startLlamaServer, startOllama } from "./processes.ts";

const models = {};
const servers = [];
let refusal: DownloadError | undefined;

beforeAll(async () => {
  let gguf: string;
  try {
    gguf = await ggufOf(REAL_TOOL_MODEL);
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error;
    refusal = error;
    return;
  }
  for (const start of [startLlamaServer, startOllama]) servers.push(await start(gguf));
  const [llama, ollama] = servers;
  vi.stubEnv("ANTHROPIC_BASE_URL", llama.url);
  vi.stubEnv("ANTHROPIC_API_KEY", "not-checked");
  vi.stubEnv("OLLAMA_HOST", ollama.url);
  const specs = {
    compat: `compat:${MODEL_NAME}@${llama.url}/v1`,
    anthropic: `anthropic:${MODEL_NAME}`,
    ollama: `ollama:${MODEL_NAME}`,
    local: `local:${REAL_TOOL_MODEL}`,
  };
  for (const [source, spec] of Object.entries(specs)) models[source] = await openSingleAttemptModel(spec, {});
});
beforeEach((context) => refusal && skipLoudly(context, refusal));
afterAll(async () => {
  await Promise.all([...servers, ...Object.values(models)].map((each) => each.close?.()));
});

// Granite's own default, so that the reply recorded from transformers holds.
const SYSTEM = "You are a helpful assistant. Please ensure responses are professional, accurate, and safe.";
const [EXPECTED] = reference.replies[REAL_TOOL_MODEL];

const chat = (content) => [
  { role: "system", content: SYSTEM },
  { role: "user", content },
];
const ask = (source, request) => models[source].generate({ temperature: 0, maxTokens: 48, ...request });

const CAPITAL = chat("What is the capital of France?");
const WEATHER = chat("What is the weather in Paris?");
const tools = [
  {
    name: "get_weather",
    description: "Get the current weather in a city.",
    parameters: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
  },
];

describe.each(["compat", "anthropic", "ollama", "local"])("%s:", (source) => {
  test("replies, and counts the whole prompt also when the server has it cached", async () => {
    for (const _ of ["new", "cached"]) {
      const reply = await ask(source, { messages: CAPITAL });
      expect(reply).toMatchObject({ text: EXPECTED.text, finish: "stop" });
      expect(reply.usage).toMatchObject({
        inputTokens: EXPECTED.usage.inputTokens,
        outputTokens: EXPECTED.usage.outputTokens,
      });
      expect(reply.toolCalls).toBeUndefined();
    }
  });

  test("says when a reply was cut off", async () => {
    const reply = await ask(source, { messages: CAPITAL, maxTokens: 3 });
    expect(reply).toMatchObject({ text: "The capital of", finish: "length", usage: { outputTokens: 3 } });
  });

  test("calls a tool, and answers from its result", async () => {
    expect(models[source].callsTools).toBe(true);
    const { text, toolCalls, finish } = await ask(source, { messages: WEATHER, tools });
    expect({ text, finish }).toEqual({ text: "", finish: "stop" });
    expect(toolCalls).toMatchObject([{ name: "get_weather", arguments: { city: "Paris" } }]);
    const messages = [
      ...WEATHER,
      { role: "assistant", content: text, toolCalls },
      { role: "tool", content: '{"celsius": 37}', toolCallId: toolCalls[0].id },
    ];
    const answer = await ask(source, { messages, tools });
    expect(answer.text).toContain("37");
    expect(answer.toolCalls).toBeUndefined();
  });

  test("follows a schema that the prompt does not mention", async () => {
    expect(models[source].followsSchema).toBe(true);
    const properties = { city: { enum: ["Paris", "Rome"] }, sure: { type: "boolean" } };
    const schema = { type: "object", properties, required: ["city", "sure"], additionalProperties: false };
    const reply = await ask(source, { messages: CAPITAL, schema });
    expect(reply.finish).toBe("stop");
    expect(JSON.parse(reply.text)).toEqual({ city: "Paris", sure: expect.any(Boolean) });
  });
});

test("every source gives the same greedy reply where a repeat penalty would change it", async () => {
  const request = { messages: chat("What is 1111111 + 0?"), maxTokens: 8 };
  const { text } = await ask("compat", request);
  for (const source of ["ollama", "local"]) expect((await ask(source, request)).text, source).toBe(text);
  const settings = { body: { options: { repeat_penalty: 1.1 } } };
  const penalized = await openSingleAttemptModel(`ollama:${MODEL_NAME}`, { settings });
  expect((await penalized.generate({ ...request, temperature: 0 })).text).not.toBe(text);
});

// A llama-server with one model answers to every name.
test("ollama: says how to get an unknown model", async () => {
  const model = await openSingleAttemptModel("ollama:missing", {});
  await expect(model.generate({ messages: CAPITAL })).rejects.toMatchObject({
    kind: "unknown-model",
    message: expect.stringContaining("ollama pull missing"),
  });
});

// Last, since Ollama loads the model again with its largest context.
test.each(["compat", "anthropic", "ollama", "local"])("%s: refuses a prompt that is too long", async (source) => {
  await expect(ask(source, { messages: chat("one two ".repeat(17_000)) })).rejects.toMatchObject({
    kind: "bad-request",
    message: expect.stringMatching(/context|room/),
  });
});
