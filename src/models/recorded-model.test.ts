import { expect, onTestFinished, test, vi } from "vitest";
import { runFolder } from "../../test/runs.ts";
import { ActiveRun } from "../runs/active-run.ts";
import { digest } from "../runs/digest.ts";
import { RunStore } from "../runs/run-store.ts";
import { tokensIn } from "./recorded-calls.ts";
import { recordedModel } from "./recorded-model.ts";
import { ReplyRoom } from "./reply-room.ts";

const messages = [{ role: "user", content: "Refund me." }];
const tools = [{ name: "refund", description: "Gives money back. ".repeat(50) }];
const toolCalls = [{ name: "refund", arguments: { reason: "late ".repeat(50) } }];
const usage = { inputTokens: 1, outputTokens: 1, usd: 0 };
const VARIANTS = [
  { messages, tools },
  { messages, schema: { type: "object" } },
  { messages: [{ ...messages[0], toolCalls }] },
];

test("a stored reply of tool calls is used again, but only for the same tools, schema and earlier calls", async () => {
  const header = { kind: "check", createdAt: "", baseDirectory: "", settings: {}, moduleHashes: {} };
  const store = RunStore.create(runFolder(), header, []);
  onTestFinished(() => store.close());
  const generate = vi.fn(async () => ({ text: "", toolCalls, finish: "stop", usage }));
  const ask = recordedModel({ spec: "m", generate, price: () => 0 }, new ActiveRun(store, { concurrency: 1 }), "t", 0);
  await ask("k", { messages });
  expect(store.calls.replyTo("t/k")).toMatchObject({ request: digest(JSON.stringify(messages)) });
  for (const request of [...VARIANTS, ...VARIANTS, { messages }]) await ask("k", request);
  expect(generate).toHaveBeenCalledTimes(4);
  for (const request of VARIANTS) expect(tokensIn(request)).toBeGreaterThan(tokensIn({ messages }));
});

const roomOf = (more: object) => new ReplyRoom({ price: (_, output) => output / 1000, ...more }, 8);

test.each([
  [512, undefined, { reservedUsd: 64 }],
  [64, undefined, { capLimit: 32_768, reservedUsd: 32.768 }],
  [64, 32_768, { reservedUsd: 64 }],
  [20, undefined, { capLimit: 20_000, reservedUsd: 20 }],
  [20, 10_000, { capLimit: 20_000, reservedUsd: 20 }],
  [20, 18_000, { capLimit: 27_000, reservedUsd: 27 }],
  [0.1, undefined, { capLimit: 256, reservedUsd: 0.256 }],
])("with $%d left and a cut at %s, a model of 64,000 tokens gets %o", (remainingUsd, cutAt, room) => {
  expect(roomOf({ maxOutputTokens: 64_000 }).roomFor({ messages }, remainingUsd, cutAt)).toEqual(room);
});

test("a cap's limit always holds the whole budget for reasoning", () => {
  const thinking = roomOf({ settings: { reasoning: 8000 } });
  expect(thinking.roomFor({ messages }, 100)).toMatchObject({ capLimit: 40_768 });
  expect(thinking.roomFor({ messages }, 5)).toEqual({ capLimit: 8256, reservedUsd: 8.256 });
});
