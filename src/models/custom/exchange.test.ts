import { expect, test } from "vitest";
import { replyFrom, replyObjectIn } from "./exchange.ts";

test("calls are read in our form and in OpenAI's, and broken arguments stay text", () => {
  const toolCalls = [
    { name: "a", arguments: { n: 1 } },
    { id: "7", type: "function", function: { name: "b", arguments: '{"n": 2}' } },
    { name: "c", arguments: '{"n": ' },
    { name: "d" },
  ];
  expect(replyFrom("m", { toolCalls })).toMatchObject({
    text: "",
    toolCalls: [
      { arguments: { n: 1 } },
      { id: "7", name: "b", arguments: { n: 2 } },
      { arguments: '{"n": ' },
      { arguments: {} },
    ],
  });
  expect(() => replyFrom("m", { text: "", toolCalls: [{ tool: "a" }] })).toThrow(/list of \{ name, arguments \}/);
});

test.each([
  ['{"text": "4", "finish": "length"}', true],
  ['{"text": "", "toolCalls": []}', true],
  ['{"text": "a field of the answer"}', false],
  ['{"text": "4", "finish": "stop", "vendor": "Acme"}', false],
  ["null", false],
  ["four", false],
])("a program's output %s is a reply object: %s", (output, isObject) => {
  expect(replyObjectIn(output) !== undefined).toBe(isObject);
});
