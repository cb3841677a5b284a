import { expect, onTestFinished, test, vi } from "vitest";
import { instantClock } from "../../test/provider-fixtures.ts";
import { ProviderError } from "./provider-error.ts";
import { withRetries } from "./retry.ts";

const usage = { inputTokens: 3, outputTokens: 2, usd: 1 };
const reply = { text: "4", finish: "stop", usage };
const modelOf = (generate, concurrency) => ({ spec: "fake", generate, concurrency, price: () => null });
const failing = (details) => () => Promise.reject(new ProviderError("server", "Down.", details));

test("waits double up to a minute, and each is announced", async () => {
  const clock = instantClock();
  const onRetry = vi.fn();
  const model = withRetries(modelOf(failing()), { clock, retries: 8, onRetry });
  await expect(model.generate({ messages: [] })).rejects.toThrow("Down.");
  expect(clock.waits).toEqual([1, 2, 4, 8, 16, 32, 60, 60].map((seconds) => seconds * 1000));
  expect(onRetry.mock.calls.map(([, waitMs]) => waitMs)).toEqual(clock.waits);
});

test("what failed attempts were billed is not lost", async () => {
  const generate = vi.fn(failing({ usage }));
  const model = withRetries(modelOf(generate), { clock: instantClock(), retries: 2 });
  await expect(model.generate({ messages: [] })).rejects.toMatchObject({ details: { usage: { usd: 3 } } });
  generate.mockImplementationOnce(failing({ usage })).mockResolvedValueOnce(reply);
  expect((await model.generate({ messages: [] })).usage).toEqual({ inputTokens: 6, outputTokens: 4, usd: 2 });
});

test("cancelling ends a wait, with no further attempt", async () => {
  const controller = new AbortController();
  const generate = vi.fn(failing({ retryAfterMs: 500_000 }));
  const model = withRetries(modelOf(generate), { onRetry: () => setImmediate(() => controller.abort("enough")) });
  await expect(model.generate({ messages: [], signal: controller.signal })).rejects.toBe("enough");
  expect(generate).toHaveBeenCalledOnce();
});

test("time spent waiting for a model that serves one call at a time is not a timeout", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let busyUntil = Promise.resolve(reply);
  const generate = () => {
    busyUntil = busyUntil.then(() => new Promise((resolve) => setTimeout(resolve, 80, reply)));
    return busyUntil;
  };
  const model = withRetries(modelOf(generate, 1), { timeoutMs: 100, retries: 0 });
  const replies = Promise.all([1, 2, 3].map(() => model.generate({ messages: [] })));
  await vi.advanceTimersByTimeAsync(240);
  expect(await replies).toEqual([reply, reply, reply]);
});
