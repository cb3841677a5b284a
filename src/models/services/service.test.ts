import { expect, test } from "vitest";
import { setProviderVariables } from "../../../test/provider-fixtures.ts";
import { parseModelSpec } from "../spec.ts";
import { endpoint, serviceOf } from "./service.ts";

const urlOf = (spec) => endpoint(serviceOf(parseModelSpec(spec)), "x").href;

test.each([
  ["", "http://127.0.0.1:11434/x"],
  ["0.0.0.0", "http://127.0.0.1:11434/x"],
  ["0.0.0.0:9000", "http://127.0.0.1:9000/x"],
  [":9000", "http://127.0.0.1:9000/x"],
  ["box", "http://box:11434/x"],
  ['"box:9000"', "http://box:9000/x"],
  ["::", "http://[::1]:11434/x"],
  ["[::1]:9000", "http://[::1]:9000/x"],
  ["https://box/ollama/", "https://box/ollama/x"],
  ["http://box:11434/v1", "http://box:11434/x"],
])("OLLAMA_HOST=%s", (OLLAMA_HOST, url) => {
  setProviderVariables({ OLLAMA_HOST });
  expect(urlOf("ollama:m")).toBe(url);
});

test.each([
  ["anthropic:m", { ANTHROPIC_AUTH_TOKEN: "k" }, "https://api.anthropic.com/v1/x"],
  ["anthropic:m", { ANTHROPIC_API_KEY: "k", ANTHROPIC_BASE_URL: "http://box/a/" }, "http://box/a/v1/x"],
  ["anthropic:m", { ANTHROPIC_API_KEY: "k", ANTHROPIC_BASE_URL: "http://box/a/v1/" }, "http://box/a/v1/x"],
  ["google:m", { GOOGLE_API_KEY: "k" }, "https://generativelanguage.googleapis.com/v1beta/x"],
  ["google:m", { GEMINI_API_KEY: "k", GOOGLE_GEMINI_BASE_URL: "http://box/v1" }, "http://box/v1/x"],
  ["openai:m", { OPENAI_API_KEY: "k\r\n", OPENAI_BASE_URL: "" }, "https://api.openai.com/v1/x"],
  ["compat:m@http://box", {}, "http://box/x"],
  ["compat:m@http://box/v1/chat/completions?api-version=1", {}, "http://box/v1/x?api-version=1"],
])("%s with %j goes to %s", (spec, variables, url) => {
  setProviderVariables(variables);
  expect(urlOf(spec)).toBe(url);
});
