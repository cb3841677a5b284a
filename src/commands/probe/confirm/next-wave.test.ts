import { expect, test } from "vitest";
import { nextWave } from "./next-wave.ts";

const hint = (failed) => ({ inside: { failed, of: 10 }, outside: { failed: 2, of: 20 } });

function ordersFor(hints, left, round = { tests: [], waves: [] }) {
  const candidates = Object.keys(hints).map((id) => ({ id, pool: id }));
  const outcomeOf = (id) => (id.startsWith("failed") ? "failed" : "passed");
  return nextWave({ round, candidates, hints, usualRate: 0.1, outcomeOf, left });
}

/** One test, whose arms have `size` cases each. A tenth of its controls fail. */
function roundWith(failed, size) {
  const arm = (name, failures) =>
    Array.from({ length: size }, (_, n) => ({
      id: `${n < failures ? "failed" : "passed"} ${name} ${n}`,
      inside: name === "fresh" ? ["mode"] : [],
      drawn: { mode: "mode", arm: name },
    }));
  return { tests: [{ mode: "mode" }], waves: [[...arm("fresh", failed), ...arm("control", size / 10)]] };
}

test("a candidate waits while a clearer one is likely to need the budget", () => {
  const hints = { faint: hint(4), mild: hint(5) };
  expect(ordersFor(hints, 50)).toEqual([{ mode: "mild", fresh: 8 }]);
  expect(ordersFor(hints, 200).map(({ mode }) => mode)).toEqual(["mild", "faint"]);
});

test.each([
  ["an open test grows by half", roundWith(10, 30), 15],
  ["a decisive test is enlarged only for its interval", roundWith(10, 10), 10],
  ["a large decisive test ends", roundWith(30, 30), undefined],
  ["a small test that shows nothing goes on", roundWith(1, 10), 5],
  ["a large test that shows nothing is given up", roundWith(3, 30), undefined],
])("%s", (_, round, fresh) => {
  expect(ordersFor({ mode: hint(8) }, 500, round)[0]?.fresh).toBe(fresh);
});
