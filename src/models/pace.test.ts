import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { randomStream } from "../numeric/random.ts";
import { paceOf } from "./pace.ts";
import { ProviderError } from "./provider-error.ts";
import { withRetries } from "./retry.ts";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A provider in simulated time that refuses what `admits` does not let in. */
function provider(admits, { replyMs = 200, retryAfterMs = undefined } = {}) {
  const seen = { active: 0, peak: 0, refused: 0, starts: [] };
  async function generate() {
    if (!admits(seen)) {
      seen.refused++;
      await sleep(10);
      throw new ProviderError("rate-limit", "Slow down.", { retryAfterMs });
    }
    seen.starts.push(Date.now());
    seen.peak = Math.max(seen.peak, ++seen.active);
    await sleep(replyMs);
    seen.active--;
    return { text: "4", finish: "stop", usage: { inputTokens: 1, outputTokens: 1, usd: 0 } };
  }
  const clock = { sleep, random: randomStream("jitter") };
  const open = (spec = "openai:m", options = {}) => withRetries({ spec, generate }, { clock, ...options });
  return { seen, open };
}

/** Makes the calls from 32 slots, and gives the seconds taken. Any call that fails rejects it. */
async function drive(model, calls) {
  const startedAt = Date.now();
  let left = calls;
  const slots = Array.from({ length: 32 }, async () => {
    while (left-- > 0) await model.generate({ messages: [] });
  });
  const [endedAt] = await Promise.all([Promise.all(slots).then(Date.now), vi.runAllTimersAsync()]);
  return (endedAt - startedAt) / 1000;
}

test("concurrency falls to what a provider takes at once, and recovers", async () => {
  let allowed = 6;
  const { seen, open } = provider(({ active }) => active < allowed);
  const model = open();
  expect(await drive(model, 1000)).toBeLessThan((1.5 * 1000 * 0.2) / 6);
  expect(seen.refused).toBeLessThan(120);
  allowed = Infinity;
  await drive(model, 700);
  expect(seen.peak).toBe(32);
});

test.each([
  [20, 1, 20, 0.25],
  [20, 1, 200, 0.15],
  // A provider that gives no Retry-After is asked about once a second until its minute is over.
  [100, 60, 200, 0.6],
])("%i calls in %i s, with replies in %i ms, are kept to with no error", async (calls, seconds, replyMs, share) => {
  const { seen, open } = provider(({ starts }) => (starts.at(-calls) ?? -Infinity) <= Date.now() - seconds * 1000, {
    replyMs,
  });
  expect(await drive(open(), 600)).toBeLessThan((1.5 * 600 * seconds) / calls);
  expect(seen.refused / 600).toBeLessThan(share);
});

test.each([0, 5])(
  "a Retry-After holds up its provider's other models and no others, with %i retries",
  async (retries) => {
    const paces = new Map();
    const limited = provider(({ refused }) => refused > 0, { retryAfterMs: 30_000 });
    const [same, other] = [provider(() => true), provider(() => true)];
    const ask = ({ open }, spec) => open(spec, { paces, retries }).generate({ messages: [] });
    ask(limited, "openai:a").catch(() => {});
    await vi.advanceTimersByTimeAsync(100);
    await Promise.all([ask(same, "openai:b"), ask(other, "google:b"), vi.runAllTimersAsync()]);
    expect([same.seen.starts, other.seen.starts]).toEqual([[30_010], [100]]);
  },
);

test("compatible servers are told apart by their address", () => {
  const paces = new Map();
  const pace = paceOf("compat:a@http://localhost:1/v1", paces);
  expect(paceOf("compat:b@2@http://localhost:1?v=2", paces)).toBe(pace);
  expect(paceOf("compat:a@http://localhost:2/v1", paces)).not.toBe(pace);
});

test.each([
  ["server", undefined, 21],
  ["timeout", undefined, 6],
  ["bad-reply", { inputTokens: 1, outputTokens: 1, usd: 1 }, 6],
])("while others are answered, a %s with usage %j is tried %i times", async (kind, usage, attempts) => {
  const pace = paceOf("openai:m");
  const generate = vi.fn(async () => {
    (await pace.begin())("success");
    throw new ProviderError(kind, "No.", { usage });
  });
  const clock = { sleep: async () => {}, random: () => 0 };
  const model = withRetries({ spec: "openai:m", generate }, { clock, paces: new Map([["openai", pace]]) });
  await expect(model.generate({ messages: [] })).rejects.toThrow("No.");
  expect(generate).toHaveBeenCalledTimes(attempts);
});
