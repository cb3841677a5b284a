import { dirname } from "node:path";
import { expect, test } from "vitest";
import { setProviderVariables } from "../../../test/provider-fixtures.ts";
import { scratchFile } from "../../../test/scratch.ts";
import { openModel } from "../open.ts";
import { modelFromFunction } from "./module.ts";

const messages = [{ role: "user", content: "hi" }];
const ask = (answer, options) => modelFromFunction("mine", answer, options).generate({ messages, subject: "private" });

test("a file is found from the base directory, and its reasoning kept apart", async () => {
  const source = 'export default async (r) => "<think>hm</think>" + r.messages[0].content + r.temperature;';
  const model = await openModel("module:mine.mjs", { baseDirectory: dirname(scratchFile("mine.mjs", source)) });
  expect(model.spec).toBe("module:mine.mjs");
  const reply = await model.generate({ messages, temperature: 0 });
  expect(reply).toMatchObject({ text: "hi0", reasoning: "hm", usage: { usd: null } });
});

test("a function may report reasoning and usage", async () => {
  const reply = { text: "4", reasoning: "hm", usage: { inputTokens: 2, outputTokens: 1, usd: 0.5 } };
  expect(await ask(() => reply)).toEqual({ ...reply, finish: "stop" });
});

test("a function sees nothing private, and cannot change the case", async () => {
  const reply = await ask((request) => {
    request.messages[0].content = "changed";
    return Object.keys(request).join();
  });
  expect(reply.text).toBe("messages,temperature,maxTokens,signal");
  expect(messages[0].content).toBe("hi");
});

test("a function that ignores its signal still times out", async () => {
  await expect(ask(() => new Promise(() => {}), { timeoutMs: 5, retries: 0 })).rejects.toMatchObject({
    kind: "timeout",
  });
});

test.each([undefined, null, 4, { content: "4" }])("returning %j is a crash", async (value) => {
  await expect(ask(() => value)).rejects.toMatchObject({
    kind: "crashed",
    message: expect.stringContaining("Return a"),
  });
});

test("what it throws is quoted without keys", async () => {
  setProviderVariables({ MY_SERVICE_TOKEN: "0123456789" });
  await expect(ask(() => Promise.reject(new Error("denied 0123456789")))).rejects.toThrow('threw "denied [redacted]"');
});
