import { expect, test } from "vitest";
import { activeRun } from "../../../test/runs.ts";
import { ProviderError } from "../../models/provider-error.ts";
import { recordedModel } from "../../models/recorded-model.ts";
import { NO_USAGE } from "../../models/usage.ts";
import { ToolTalk } from "./tool-talk.ts";

const double = { name: "double", description: "Doubles.", inputSchema: { type: "object" }, run: ({ of }) => of * 2 };
const schema = { type: "object" };

function talking(answer, tools) {
  const run = activeRun();
  const requests = [];
  const generate = async (request) => {
    requests.push(structuredClone({ messages: request.messages, tools: request.tools, schema: request.schema }));
    return { text: "", finish: "stop", usage: NO_USAGE, ...answer(request) };
  };
  const model = { spec: "m", callsTools: true, followsSchema: true, generate, price: () => 0 };
  const workshop = { run, ask: recordedModel(model, run, "generator", 1), tools };
  return { requests, talk: (key) => new ToolTalk(workshop, key, "System.", { temperature: 0, schema }) };
}

function refuse(): never {
  throw new ProviderError("bad-request", "Not supported.");
}

test("native calls are answered in one turn", async () => {
  const toolCalls = [1, 2].map((of) => ({ name: "double", arguments: { of } }));
  const { talk, requests } = talking(
    ({ messages }) => (messages.length === 2 ? { toolCalls } : { text: "6" }),
    [double],
  );
  const conversation = talk("a");
  expect((await conversation.say("Go.")).text).toBe("6");
  expect(conversation.evidence.map(({ output }) => output)).toEqual(["2", "4"]);
  const [system, , calls, ...results] = requests[1].messages;
  expect(system.content).toBe("System.");
  expect(results.map(({ toolCallId }) => toolCallId)).toEqual(calls.toolCalls.map(({ id }) => id));
  expect(requests[0]).toMatchObject({ tools: [{ name: "double" }], schema: undefined });
});

test.each([
  ["tools", [double]],
  ["schema", []],
])("a server that refuses %s is asked in text from then on", async (part, tools) => {
  const { talk, requests } = talking((request) => (request[part] ? refuse() : { text: "ok" }), tools);
  for (const key of ["a", "b", "a"]) expect((await talk(key).say("Go.")).text).toBe("ok");
  expect(requests.map((request) => part in request && request[part] !== undefined)).toEqual([true, false, false]);
  expect(requests[1].messages[0].content.includes("Doubles.")).toBe(part === "tools");
});
