import { onTestFinished, vi } from "vitest";
import { loopbackServer } from "./provider-server.ts";

export const TEST_KEY = "test-0123456789abcdef";

const VARIABLES = /^(OPENAI|AZURE|ANTHROPIC|GOOGLE|GEMINI|OPENROUTER|OLLAMA|WEAKSPOT)_/;

/** For the current test, these are the only provider variables, whatever the developer's shell holds. */
export function setProviderVariables(variables: Record<string, string>) {
  for (const name of Object.keys(process.env)) if (VARIABLES.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** A loopback server that stands in for every provider until the current test ends. */
export async function providerServer(respond: Parameters<typeof loopbackServer>[0]) {
  const server = await loopbackServer(respond);
  onTestFinished(server.close);
  setProviderVariables({
    OPENAI_BASE_URL: `${server.origin}/v1`,
    OPENAI_API_KEY: TEST_KEY,
    AZURE_OPENAI_ENDPOINT: server.origin,
    AZURE_OPENAI_API_KEY: TEST_KEY,
    ANTHROPIC_BASE_URL: server.origin,
    ANTHROPIC_API_KEY: TEST_KEY,
    GOOGLE_GEMINI_BASE_URL: server.origin,
    GEMINI_API_KEY: TEST_KEY,
    OPENROUTER_BASE_URL: `${server.origin}/api/v1/`,
    OPENROUTER_API_KEY: TEST_KEY,
    OLLAMA_HOST: server.origin,
    OLLAMA_API_KEY: TEST_KEY,
    WEAKSPOT_COMPAT_API_KEY: TEST_KEY,
  });
  return server;
}

/** Records the waits that backoff asks for, and takes no time over them. */
export function instantClock() {
  const waits: number[] = [];
  return { waits, random: () => 0, sleep: async (ms: number) => void waits.push(ms) };
}
