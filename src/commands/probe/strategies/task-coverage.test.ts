import { expect, test } from "vitest";
import { randomStream } from "../../../numeric/random.ts";
import { ENOUGH_FAILURES } from "./strategy.ts";
import { TaskCoverage } from "./task-coverage.ts";

function search(names, calls, fails, seed) {
  const families = names.map((name) => ({ name, params: { size: { min: 1, max: 20 } } }));
  const strategy = new TaskCoverage(families, [], seed);
  return Array.from({ length: calls }, (_, call) => {
    const plan = strategy.next(randomStream(seed, call));
    const asked = { family: plan.task.family, size: plan.task.params.size };
    strategy.started(plan);
    strategy.ended(plan, { case: { id: `${call}` }, outcome: fails(asked) ? "failed" : "passed" });
    return asked;
  });
}

test.each([4, 9, 14, 18])("the search asks on both sides of a weak spot's edge at %d", (edge) => {
  const sizes = search(["only"], 20, ({ size }) => size >= edge, edge).map(({ size }) => size);
  expect(sizes).toEqual(expect.arrayContaining([edge - 1, edge]));
});

test("a family whose weak spot is plain gets enough failures, and then leaves the calls to the others", () => {
  const asked = search(["weak", "sound", "also sound"], 60, ({ family }) => family === "weak", 1);
  const onWeak = asked.filter(({ family }) => family === "weak").length;
  expect(onWeak).toBeGreaterThanOrEqual(ENOUGH_FAILURES);
  expect(onWeak).toBeLessThan(15);
});
