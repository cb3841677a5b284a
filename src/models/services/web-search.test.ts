import { describe, expect, test } from "vitest";
import { instantClock, providerServer, TEST_KEY } from "../../../test/provider-fixtures.ts";
import {
  anthropicMessage,
  chatCompletions,
  geminiContent,
  ollamaChat,
  openAiResponse,
} from "../../../test/wire-formats.ts";
import { openModel } from "../open.ts";

const messages = [{ role: "user", content: "Which city?" }];
const request = { messages, temperature: 0, maxTokens: 50, webSearch: true };
const said = { text: "It is Paris.", usage: { inputTokens: 1000, outputTokens: 100 } };
const page = { url: "https://example.com/a", title: "A" };
const cited = [page, page, { url: "javascript:void(0)", title: "B" }];

function openAiSearch() {
  const body = openAiResponse(
    said,
    cited.map((source) => ({ type: "url_citation", ...source })),
  );
  body.output.unshift(
    ...["search", "open_page", "search"].map((type) => ({ type: "web_search_call", action: { type } })),
  );
  return body;
}

function anthropicSearch() {
  const body = anthropicMessage(said);
  const uncited = { type: "web_search_result", url: "https://example.com/c", title: "C", encrypted_content: "ZQ" };
  const citation = { type: "web_search_result_location", cited_text: "Paris", encrypted_index: "aQ" };
  body.content = [
    { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: { query: "city" } },
    { type: "web_search_tool_result", tool_use_id: "srvtoolu_1", content: [uncited] },
    { type: "text", text: "It is " },
    { type: "text", text: "Paris.", citations: cited.map((source) => ({ ...citation, ...source })) },
  ];
  body.usage.server_tool_use = { web_search_requests: 2 };
  return body;
}

function geminiSearch() {
  const body = geminiContent(said);
  const groundingChunks = cited.map(({ url, title }) => ({ web: { uri: url, title } }));
  body.candidates[0].groundingMetadata = { webSearchQueries: ["city", "capital"], groundingChunks };
  return body;
}

function openRouterSearch() {
  const body = chatCompletions(said);
  body.choices[0].message.annotations = cited.map((source) => ({ type: "url_citation", url_citation: source }));
  body.usage.cost = 0.02021;
  return body;
}

/** The last response repeats. */
async function open(spec, ...responses) {
  const server = await providerServer(() => {
    const response = responses[server.requests.length - 1] ?? responses.at(-1);
    return typeof response.status === "number" ? response : { status: 200, body: response };
  });
  const model = await openModel(spec.replace("ORIGIN", server.origin), { clock: instantClock(), retries: 0 });
  return { model, requests: server.requests };
}
const ask = async (spec, ...responses) => (await open(spec, ...responses)).model.generate(request);

const google = { searched: geminiSearch, plain: geminiContent, body: { tools: [{ googleSearch: {} }] } };

/** `usd` is the list price of 1,000 tokens in, 100 out and two searches. */
const ADAPTERS = {
  "openai:gpt-4.1": {
    searched: openAiSearch,
    plain: chatCompletions,
    body: { input: messages, tools: [{ type: "web_search" }], max_output_tokens: 50, store: false },
    usd: 0.0228,
  },
  "anthropic:claude-haiku-4-5": {
    searched: anthropicSearch,
    plain: anthropicMessage,
    body: { tools: [{ type: "web_search_20250305", name: "web_search", max_uses: 5 }] },
    usd: 0.0215,
  },
  "google:gemini-2.5-pro": { ...google, usd: 0.03725 },
  "google:gemini-3-flash-preview": { ...google, usd: 0.0288 },
  "openrouter:openai/gpt-4o-mini": {
    searched: openRouterSearch,
    plain: chatCompletions,
    body: { plugins: [{ id: "web" }] },
    usd: 0.02021,
  },
};

describe.each(Object.entries(ADAPTERS))("%s", (spec, adapter) => {
  test("turns on its search, and returns the cited pages and the fee", async () => {
    const { model, requests } = await open(spec, adapter.searched());
    expect(model.canSearch).toBe(true);
    const usage = { ...said.usage, usd: expect.closeTo(adapter.usd, 10) };
    expect(await model.generate(request)).toEqual({ text: said.text, finish: "stop", sources: [page], usage });
    expect(requests).toMatchObject([{ body: adapter.body }]);
  });

  test("does not search unless asked", async () => {
    const { model, requests } = await open(spec, adapter.plain(said));
    expect(await model.generate({ messages })).not.toHaveProperty("sources");
    expect(JSON.stringify(requests[0].body)).not.toMatch(/search|plugins/i);
  });

  test.each([{}, { output: [null] }])("takes %j for no reply", async (body) => {
    await expect(ask(spec, body)).rejects.toMatchObject({ kind: "bad-reply" });
  });
});

test.each([
  ["compat:m@ORIGIN", chatCompletions],
  ["ollama:m", ollamaChat],
])("%s cannot search", async (spec, write) => {
  const { model, requests } = await open(spec, write(said));
  await model.generate(request);
  expect(model.canSearch).toBeFalsy();
  expect(JSON.stringify(requests[0].body)).not.toMatch(/search|plugins/i);
});

test.each([
  ["openai:gpt-4.1", openAiResponse(said), 0.0028],
  ["anthropic:claude-haiku-4-5", anthropicMessage(said), 0.0015],
  ["google:gemini-2.5-pro", geminiContent(said), 0.00225],
])("%s pays no fee when it chooses not to search", async (spec, body, usd) => {
  expect((await ask(spec, body)).usage.usd).toBeCloseTo(usd, 10);
});

test.each([
  ["openai:gpt-3.5-turbo", openAiSearch()],
  ["anthropic:claude-haiku-4-5", { ...anthropicSearch(), usage: anthropicMessage(said).usage }],
  ["openrouter:openai/gpt-4o-mini", chatCompletions(said)],
])("%s has an unknown cost when the fee is unknown", async (spec, body) => {
  expect((await ask(spec, body)).usage.usd).toBeNull();
});

test.each(["length", "filtered", "refusal"])("OpenAI's search can end as %s", async (finish) => {
  expect(await ask("openai:m", openAiResponse({ text: "No", finish }))).toMatchObject({ text: "No", finish });
});

test("OpenAI's search drops a temperature that the model rejects", async () => {
  const rejection = { status: 400, body: { error: { message: "Unsupported parameter: 'temperature'" } } };
  const { model, requests } = await open("openai:gpt-5", rejection, openAiSearch());
  expect((await model.generate(request)).warnings).toHaveLength(1);
  expect(requests[1]).toMatchObject({ path: "/v1/responses", headers: { authorization: `Bearer ${TEST_KEY}` } });
  expect(requests.map(({ body }) => body.temperature)).toEqual([0, undefined]);
});

describe("a turn that Anthropic pauses", () => {
  const spec = "anthropic:claude-haiku-4-5";
  const paused = { ...anthropicSearch(), stop_reason: "pause_turn" };

  test("is sent back unchanged, and both requests are counted", async () => {
    const { model, requests } = await open(spec, paused, anthropicMessage({ ...said, text: "Surely." }));
    const usage = { inputTokens: 2000, outputTokens: 200, usd: expect.closeTo(0.023, 10) };
    const text = "It is Paris.\n\nSurely.";
    expect(await model.generate(request)).toEqual({ text, finish: "stop", sources: [page], usage });
    const first = requests[0].body;
    const turn = { role: "assistant", content: paused.content };
    expect(requests[1].body).toEqual({ ...first, messages: [...first.messages, turn] });
  });

  test("is cut off when it never ends", async () => {
    expect(await ask(spec, paused)).toMatchObject({ finish: "length", usage: { inputTokens: 5000 } });
  });

  test("keeps its cost when the next request fails", async () => {
    const details = { usage: { usd: expect.closeTo(0.0215, 10) } };
    await expect(ask(spec, paused, { status: 500 })).rejects.toMatchObject({ kind: "server", details });
  });
});
