import fc from "fast-check";
import { expect, test } from "vitest";
import { chatTemplate } from "./chat-template.ts";
import { templateFeatures } from "./template-features.ts";
import { readToolCalls } from "./tool-calls.ts";

const TAGS = { open: "<call>", close: "</call>" };
const BARE = { open: "", close: "" };
const ADD = { name: "add", arguments: { a: 1 } };
const JSON_ADD = JSON.stringify(ADD);

const renderer = (call, tools = "{{ tools | tojson if tools }}") =>
  chatTemplate({
    modelName: "m",
    variables: {},
    specialTokens: ["<end>", "[CALLS]"],
    template: `${tools}{% for m in messages %}{{ m.role }}: {{ m.content }}{% for c in m.tool_calls or [] %}${call}{% endfor %}<end>{% endfor %}{% if add_generation_prompt %}assistant: {% endif %}`,
  });

test.each([
  ["<call>\n{{ c.function | tojson }}\n</call>", TAGS],
  ['[CALLS] [{{ (c.function | tojson)[:-1] }}, "id": "{{ c.id }}"}]', { open: "[CALLS]", close: "" }],
  ['{"name": "{{ c.function.name }}", "parameters": {{ c.function.arguments | tojson }} }', BARE],
  ["<function={{ c.function.name }}></function>", undefined],
  ["{{ raise_exception('no calls') }}", undefined],
  ["", undefined],
])("a template that writes %j has the markers %j", (call, markers) => {
  expect(templateFeatures(renderer(call)).callMarkers).toEqual(markers);
});

test("a template that never shows the tools cannot take them", () => {
  expect(templateFeatures(renderer("{{ c.function | tojson }}", "")).callMarkers).toBeUndefined();
});

test("a special token in a tool or a call stays text", () => {
  const toolCalls = [{ name: "add", arguments: { "<end>": "<end>" } }];
  const pieces = renderer("{{ c.function | tojson }}")({
    messages: [{ role: "assistant", content: "", toolCalls }],
    tools: [{ name: "add", description: "<end>" }],
  });
  expect(pieces.filter(({ isSpecial }) => isSpecial)).toHaveLength(1);
  expect(pieces[0].text.split("<end>")).toHaveLength(4);
});

test.each([
  [`One moment. <call>${JSON_ADD}</call>\n<call>${JSON_ADD}`, TAGS, "One moment.", [ADD, ADD]],
  [`<call>[${JSON_ADD}, ${JSON_ADD}]</call>`, TAGS, "", [ADD, ADD]],
  ['<call>{"name": "add", "arguments": "{\\"a\\": 1}"}</call>', TAGS, "", [ADD]],
  ['<call>{"name": "now"}</call>', TAGS, "", [{ name: "now", arguments: {} }]],
  ['<call>{"name": "add", a=1}</call>', TAGS, "", [{ name: "add", arguments: '{"name": "add", a=1}' }]],
  ['{"name": "add", "parameters": {"a": 1}}', BARE, "", [ADD]],
])("%j holds calls", (reply, markers, text, calls) => {
  expect(readToolCalls(reply, markers)).toEqual({ text, calls });
});

test.each([
  ["Write <call> first. ", TAGS],
  [`<think><call>${JSON_ADD}</call></think>No.`, TAGS],
  ['{"name": "Ada"}', BARE],
  ["[]", BARE],
])("%j is text", (reply, markers) => {
  expect(readToolCalls(reply, markers)).toEqual({ text: reply, calls: [] });
});

test("any arguments come back as they were written", () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (given) => {
      const json = JSON.stringify({ name: "add", arguments: given });
      expect(readToolCalls(`<call>${json}</call>`, TAGS).calls).toEqual([JSON.parse(json)]);
    }),
  );
});
