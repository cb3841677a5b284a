import { expect, test, vi } from "vitest";
import { providerServer, TEST_KEY } from "../../../test/provider-fixtures.ts";
import { chatCompletions, openAiResponse } from "../../../test/wire-formats.ts";
import { listedPrice, openModel } from "../open.ts";

const messages = [{ role: "user", content: "2 + 2?" }];
const VERTEX = "/v1/projects/p/locations/global/endpoints/openapi";
const four = ({ path }) => ({
  status: 200,
  body: (path.includes("/responses") ? openAiResponse : chatCompletions)({ text: "4" }),
});

test.each([
  ["azure:mine", "/", "", "/openai/v1/chat/completions"],
  ["azure:mine", "/openai/v1/", "", "/openai/v1/chat/completions"],
  ["azure:mine", "", "2024-10-21", "/openai/deployments/mine/chat/completions?api-version=2024-10-21"],
  [
    "azure:mine",
    "/openai/deployments/old/chat/completions?api-version=2024-10-21",
    "",
    "/openai/deployments/mine/chat/completions?api-version=2024-10-21",
  ],
  ["azure:responses:mine", "", "", "/openai/v1/responses"],
  ["azure:responses:mine", "", "2025-04-01-preview", "/openai/responses?api-version=2025-04-01-preview"],
])("%s at %j with version %j goes to %s", async (spec, given, version, path) => {
  const server = await providerServer(four);
  vi.stubEnv("AZURE_OPENAI_ENDPOINT", server.origin + given);
  vi.stubEnv("OPENAI_API_VERSION", version);
  await (await openModel(spec)).generate({ messages });
  expect(server.requests).toMatchObject([{ path, model: "mine", headers: { "api-key": TEST_KEY } }]);
});

test("Azure takes a token as a bearer, and needs an endpoint", async () => {
  const server = await providerServer(four);
  vi.stubEnv("AZURE_OPENAI_API_KEY", "");
  vi.stubEnv("AZURE_OPENAI_AD_TOKEN", "entra");
  await (await openModel("azure:mine")).generate({ messages });
  expect(server.requests[0].headers.authorization).toBe("Bearer entra");
  vi.stubEnv("AZURE_OPENAI_ENDPOINT", "");
  await expect(openModel("azure:mine")).rejects.toThrow("Set AZURE_OPENAI_ENDPOINT");
});

test.each([
  ["openai:m", 404, "This model is only supported in v1/responses and not in v1/chat/completions."],
  ["azure:m", 400, "The chatCompletion operation does not work with the specified model, m."],
])("%s changes to the Responses API when it is told to", async (spec, status, message) => {
  const server = await providerServer((request) =>
    request.messages ? { status, body: { error: { message } } } : four(request),
  );
  const model = await openModel(spec, { retries: 0 });
  await model.generate({ messages });
  expect((await model.generate({ messages })).text).toBe("4");
  expect(server.requests.map(({ path }) => path.split("/").at(-1))).toEqual(["completions", "responses", "responses"]);
});

test("Bedrock's endpoint gets its key, and its reasoning is kept apart", async () => {
  const server = await providerServer(() => ({
    status: 200,
    body: chatCompletions({ text: "<reasoning>5?</reasoning>4" }),
  }));
  vi.stubEnv("BEDROCK", "its-key");
  const model = await openModel(`compat:openai.gpt-oss-120b-1:0@${server.origin}/openai/v1`, {
    settings: { keyEnv: "BEDROCK" },
  });
  expect(await model.generate({ messages })).toMatchObject({ text: "4", reasoning: "5?" });
  expect(server.requests).toMatchObject([
    {
      path: "/openai/v1/chat/completions",
      model: "openai.gpt-oss-120b-1:0",
      headers: { authorization: "Bearer its-key" },
    },
  ]);
});

test("Vertex's endpoint gets its thought signatures back, and its errors are read", async () => {
  const body = chatCompletions({ text: "", toolCalls: [{ name: "add", arguments: {} }] });
  const extra_content = { google: { thought_signature: "c2ln" } };
  body.choices[0].message.tool_calls[0].extra_content = extra_content;
  const expired = { status: 401, body: [{ error: { code: 401, message: "Expired" } }] };
  const server = await providerServer(() => (server.requests.length === 1 ? { status: 200, body } : expired));
  const model = await openModel(`compat:google/gemini-2.5-pro@${server.origin}${VERTEX}`);
  const { toolCalls } = await model.generate({ messages, tools: [{ name: "add" }] });
  const later = [...messages, { role: "assistant", content: "", toolCalls }, { role: "tool", content: "4" }];
  await expect(model.generate({ messages: later })).rejects.toThrow('status 401, "Expired"');
  expect(server.requests[1]).toMatchObject({
    path: `${VERTEX}/chat/completions`,
    messages: [{}, { tool_calls: [{ extra_content }] }, { tool_call_id: "call_0" }],
  });
});

test.each([
  `compat:google/gemini-2.5-pro@https://aiplatform.googleapis.com${VERTEX}`,
  "compat:openai.gpt-oss-120b-1:0@https://bedrock-runtime.us-west-2.amazonaws.com/openai/v1",
  "openai:responses:gpt-5-pro",
])("%s has a listed price", async (spec) => {
  expect((await listedPrice(spec))(1000, 100)).toBeGreaterThan(0);
});
