import { expect, test } from "vitest";
import { StatusLine } from "./status-line.ts";

test("a log gets the stage, cases, failures, cost and time left, and only now and then", () => {
  const written: string[] = [];
  let now = 0;
  const status = new StatusLine(
    { isTTY: false, columns: 0, write: (text) => written.push(String(text)) > 0 },
    () => now,
  );
  for (let done = 0; done <= 15; done++, now += 1000) {
    const cost = { calls: done, inputTokens: 0, outputTokens: 0, usd: done / 20 };
    status.progress({ stage: "search", done, total: 50, failures: done >> 1, cost });
  }
  expect(written).toEqual([
    "search 0/50, 0 failures, 0 calls, $0.00\n",
    "search 10/50, 5 failures, 10 calls, $0.50, 40 s left\n",
  ]);
});
