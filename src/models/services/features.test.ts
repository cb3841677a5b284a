import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { providerServer, TEST_KEY } from "../../../test/provider-fixtures.ts";
import {
  anthropicMessage,
  chatCompletions,
  geminiContent,
  ollamaChat,
  openAiResponse,
} from "../../../test/wire-formats.ts";
import { InputError } from "../../input/input-error.ts";
import { openModel } from "../open.ts";
import { toolsOnWire } from "./tool-calls.ts";

const messages = [{ role: "user", content: "Weather?" }];
const schema = {
  type: "object",
  properties: { city: { type: "string" } },
  required: ["city"],
  additionalProperties: false,
};
const shape = { properties: schema.properties, required: ["city"] };
const tool = { name: "weather", description: "Looks it up.", parameters: schema };
const cities = ["Oslo", "Rome"];
const toolCalls = cities.map((city) => ({ name: "weather", arguments: { city } }));

const chat = {
  write: chatCompletions,
  tools: [{ type: "function", function: tool }],
  history: {
    messages: [
      {},
      {
        reasoning_content: "Hm.",
        tool_calls: cities.map((city, index) => ({
          id: `call_${index}`,
          function: { name: "weather", arguments: `{"city":"${city}"}` },
        })),
      },
      ...cities.map((content, index) => ({ role: "tool", tool_call_id: `call_${index}`, content })),
    ],
  },
  schema: { response_format: { type: "json_schema", json_schema: { schema, strict: true } } },
  reasoning: {
    none: { reasoning_effort: "none" },
    high: { reasoning_effort: "high" },
    3000: { reasoning_effort: "medium" },
  },
  nested: "response_format",
};
const thinking = (thinkingConfig) => ({ generationConfig: { thinkingConfig } });

/** What each format's requests must hold. `nested` is an object in a request with a schema. */
const FORMATS = {
  "openai:gpt-5": chat,
  "azure:mine": chat,
  "compat:m@ORIGIN/v1": chat,
  "openrouter:a/b": {
    ...chat,
    reasoning: {
      none: { reasoning: { effort: "none" } },
      high: { reasoning: { effort: "high" } },
      3000: { reasoning: { max_tokens: 3000 } },
    },
  },
  "openai:responses:gpt-5": {
    write: openAiResponse,
    tools: [{ type: "function", ...tool, strict: false }],
    history: {
      input: [
        {},
        { type: "reasoning", encrypted_content: "c2ln" },
        ...cities.map((city, index) => ({
          type: "function_call",
          call_id: `call_${index}`,
          arguments: `{"city":"${city}"}`,
        })),
        ...cities.map((output, index) => ({ type: "function_call_output", call_id: `call_${index}`, output })),
      ],
    },
    schema: { text: { format: { type: "json_schema", schema, strict: true } } },
    reasoning: {
      none: { reasoning: { effort: "none" } },
      high: { reasoning: { effort: "high" } },
      3000: { reasoning: { effort: "medium" } },
    },
    nested: "text",
  },
  "anthropic:claude-sonnet-4-6": {
    write: anthropicMessage,
    tools: [{ name: "weather", description: "Looks it up.", input_schema: schema }],
    history: {
      messages: [
        {},
        {
          content: [
            { type: "thinking", thinking: "Hm.", signature: "c2ln" },
            ...cities.map((city, index) => ({ type: "tool_use", id: `toolu_${index}`, input: { city } })),
          ],
        },
        { role: "user", content: cities.map((content, index) => ({ tool_use_id: `toolu_${index}`, content })) },
      ],
    },
    schema: { output_config: { format: { type: "json_schema", schema } } },
    reasoning: {
      none: { thinking: { type: "disabled" } },
      high: { thinking: { type: "adaptive" }, output_config: { effort: "high" } },
      3000: { thinking: { type: "enabled", budget_tokens: 3000 }, max_tokens: 5000 },
    },
    nested: "output_config",
  },
  "google:gemini-3-flash-preview": {
    write: geminiContent,
    tools: [{ functionDeclarations: [{ name: "weather", description: "Looks it up." }] }],
    history: {
      contents: [
        {},
        {
          role: "model",
          parts: [
            { functionCall: { args: { city: "Oslo" } }, thoughtSignature: "c2ln" },
            { functionCall: { args: { city: "Rome" } } },
          ],
        },
        { parts: cities.map((content) => ({ functionResponse: { name: "weather", response: { content } } })) },
      ],
    },
    schema: { generationConfig: { responseMimeType: "application/json", responseSchema: shape } },
    reasoning: {
      none: thinking({ thinkingLevel: "minimal" }),
      high: thinking({ thinkingLevel: "high", includeThoughts: true }),
      3000: thinking({ thinkingBudget: 3000 }),
    },
    nested: "generationConfig",
  },
  "ollama:gpt-oss": {
    write: ollamaChat,
    tools: chat.tools,
    history: {
      messages: [
        {},
        { tool_calls: toolCalls.map((call) => ({ function: call })) },
        ...cities.map((content) => ({ role: "tool", tool_name: "weather", content })),
      ],
    },
    schema: { format: schema },
    reasoning: { none: { think: false }, high: { think: "high" }, 3000: { think: "medium" } },
    nested: "format",
  },
};

describe.each(Object.entries(FORMATS))("%s", (spec, format) => {
  async function open(respond, settings?) {
    const server = await providerServer((request) => {
      const said = respond(request);
      return said.status ? said : { status: 200, body: format.write(said) };
    });
    const model = await openModel(spec.replace("ORIGIN", server.origin), { retries: 0, settings });
    return { model, requests: server.requests };
  }
  const plain = () => ({ text: "Rain." });

  test("offers tools, reads calls, and sends them back with their results and signed reasoning", async () => {
    const { model, requests } = await open(() => ({ text: "", reasoning: "Hm.", toolCalls }));
    expect(model).toMatchObject({ callsTools: true, followsSchema: true });
    const reply = await model.generate({ messages, tools: [tool] });
    expect(reply).toMatchObject({ text: "", finish: "stop", toolCalls });
    expect(requests[0].body.tools).toMatchObject(format.tools);

    const stored = JSON.parse(JSON.stringify(reply.toolCalls));
    const results = stored.map(({ id }, index) => ({ role: "tool", toolCallId: id, content: cities[index] }));
    const turn = { role: "assistant", content: "", toolCalls: stored };
    await model.generate({ messages: [...messages, turn, ...results], tools: [tool] });
    expect(requests[1].body).toMatchObject(format.history);
  });

  test("returns calls under the tools' own names", async () => {
    const names = ["files.read", "files_read", "files/read"];
    const sentNames = ({ body }) => [...JSON.stringify(body.tools).matchAll(/"name":"(.*?)"/g)].map(([, name]) => name);
    const { model, requests } = await open((request) => ({
      text: "",
      toolCalls: sentNames(request).map((name) => ({ name, arguments: {} })),
    }));
    const reply = await model.generate({ messages, tools: names.map((name) => ({ name })) });
    expect(reply.toolCalls.map(({ name }) => name)).toEqual(names);
    const allowed = { ollama: /./, google: /^[\w.]+$/ }[spec.split(":")[0]] ?? /^\w+$/;
    for (const name of sentNames(requests[0])) expect(name).toMatch(allowed);
  });

  test.each(['{"city": "Os', "[1]"])("keeps the arguments %s as text", async (text) => {
    const { model } = await open(() => ({ text: "", toolCalls: [{ name: "weather", arguments: text }] }));
    expect((await model.generate({ messages, tools: [tool] })).toolCalls).toMatchObject([{ arguments: text }]);
  });

  test("sends no empty list of tools, and returns none of calls", async () => {
    const { model, requests } = await open(plain);
    expect(await model.generate({ messages, tools: [] })).not.toHaveProperty("toolCalls");
    expect(requests[0].body).not.toHaveProperty("tools");
  });

  test("sends a schema, and merges the role's body deeply", async () => {
    const body = { top_p: 0.9, [format.nested]: { extra: 1 } };
    const { model, requests } = await open(() => ({ text: '{"city":"Oslo"}' }), { body });
    expect((await model.generate({ messages, schema })).text).toBe('{"city":"Oslo"}');
    expect(requests[0].body).toMatchObject(format.schema);
    expect(requests[0].body).toMatchObject(body);
  });

  test.each(["none", "high", 3000])("sends reasoning: %s", async (reasoning) => {
    const { model, requests } = await open(plain, { reasoning });
    await model.generate({ messages, maxTokens: 5000 });
    expect(requests[0].body).toMatchObject(format.reasoning[reasoning]);
  });

  test("warns of reasoning that was turned off", async () => {
    const { model } = await open(() => ({ text: "Rain.", reasoning: "Hm." }), { reasoning: "none" });
    expect((await model.generate({ messages })).warnings).toContainEqual(expect.stringContaining("It reasoned"));
  });

  test("sends the role's key alone and its headers, and keeps both out of errors", async () => {
    vi.stubEnv("MINE", "the-roles-own");
    const message = "No: the-roles-own, a.b:c, hidden/value";
    const settings = {
      keyEnv: "MINE",
      headers: { "X-Team": "a.b:c", "X-Auth": "Token hidden/value", "User-Agent": "my-app" },
    };
    const { model, requests } = await open(() => ({ status: 401, body: { error: { message } } }), settings);
    const error = await model.generate({ messages }).catch((error) => error);
    expect(requests[0].headers).toMatchObject({ "x-team": "a.b:c", "user-agent": "my-app" });
    expect(JSON.stringify(requests[0].headers)).toContain("the-roles-own");
    expect(JSON.stringify(requests[0].headers)).not.toContain(TEST_KEY);
    expect(error.message).toMatch(/No: \[redacted\], \[redacted\], \[redacted\].*MINE/);
    expect(JSON.stringify(error)).not.toMatch(/roles-own|a\.b:c|hidden/);
  });

  test.each([
    [{ keyEnv: "ABSENT" }, /ABSENT, which is not set/],
    [{ keyEnv: "sk-hunter2" }, /name of a variable/],
    [{ headers: { "x-team": "hunter2\nmore" } }, /"x-team" cannot be sent/],
    [{ body: { stream: true } }, /Take "stream" out/],
    [{ body: { options: { num_predict: 9 } } }, /set max-tokens/],
  ])("refuses %j before any call", async (settings, message) => {
    const error = await open(plain, settings).catch((error) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain("hunter2");
  });
});

test("any tool names become distinct, allowed ones, and map back", () => {
  const name = fc
    .tuple(fc.constantFrom("", "x".repeat(63)), fc.string({ unit: fc.constantFrom(..."a2._é"), maxLength: 3 }))
    .map((parts) => parts.join(""));
  const property = fc.property(fc.uniqueArray(name, { minLength: 1 }), (names) => {
    const { tools, callsFrom } = toolsOnWire({ messages, tools: names.map((name) => ({ name })) });
    for (const { name } of tools) expect(name).toMatch(/^[a-z_][\w-]{0,63}$/i);
    expect(callsFrom(tools).map(({ name }) => name)).toEqual(names);
  });
  fc.assert(property, { seed: 1 });
});
