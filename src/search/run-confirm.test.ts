import { expect, test } from "vitest";
import { planTests } from "./run-confirm.ts";

const context = {
  run: { map: (_, items, work) => Promise.all(items.map(work)) },
  log: { trials: new Map([["a", { phase: "seed", outcome: "failed" }]]), freeId: (id) => id },
};
const suspect = (id, failed) => ({ id, inside: { failed, of: 10 }, outside: { failed: 0, of: 50 } });

async function plan(rowsOf: Record<string, number>, budget: number) {
  const cases = (count) => Array.from({ length: count }, () => ({ question: "" }));
  const makeArms = async ({ id }, size) => ({
    fresh: cases(Math.min(size, rowsOf[id])),
    controls: cases(size),
    shortage: "too few rows",
  });
  const { modes, tests } = await planTests(context, [suspect("clear", 10), suspect("faint", 6)], makeArms, budget);
  const calls = tests.reduce((sum, { fresh, controls }) => sum + fresh.length + controls.length, 0);
  return { untested: modes.map(({ whyUntested }) => whyUntested), calls };
}

test("budget that a candidate has too few rows to use goes to the next", async () => {
  expect(await plan({ clear: 2, faint: 50 }, 20)).toEqual({ untested: ["too few rows", undefined], calls: 20 });
});

test("budget that a candidate can use stays with it", async () => {
  expect(await plan({ clear: 50, faint: 50 }, 20)).toEqual({
    untested: [undefined, expect.stringContaining("--confirm-budget")],
    calls: 20,
  });
});
