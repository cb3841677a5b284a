import { expect, test } from "vitest";
import { jsonlFile, runFolder } from "../../../test/runs.ts";
import { type ProbeOptions, probe } from "../../api/probe.ts";
import { integer, randomStream } from "../../numeric/random.ts";

const WEAK_DESKS = 8;

/** Eight of 48 desks fail 60% of their rows, against 25%. The shift of a row does no harm. */
function desks(seed) {
  const random = randomStream("desks", seed);
  const rows = Array.from({ length: 4800 }, (_, index) => ({
    id: `r${index}`,
    question: `Ticket ${10000 + index}?`,
    answer: "1",
    desk: `d${integer(random, 0, 47)}`,
    shift: `s${integer(random, 0, 7)}`,
  }));
  const failing = new Set(
    rows.filter(({ desk }) => random() < (Number(desk.slice(1)) < WEAK_DESKS ? 0.6 : 0.25)).map(({ id }) => id),
  );
  return {
    seeds: jsonlFile(rows),
    target: () => "A reply.",
    grader: ({ case: { id } }) => !failing.has(id),
    embedder: "lexical",
    concurrency: 1,
    shrinkBudget: 0,
    seed,
  };
}

test("where many values of a column are mildly weak, coverage confirms more of them than blind draws", async () => {
  const weakModes = async (strategy: ProbeOptions["strategy"]) => {
    let count = 0;
    for (const seed of [1, 2]) {
      const { modes } = await probe({ ...desks(seed), strategy, budget: 400, out: runFolder() });
      count += modes.filter(({ status, where }) => status === "confirmed" && /^desk = d[0-7]\b/.test(where)).length;
    }
    return count;
  };
  const [coverage, random] = [await weakModes("coverage"), await weakModes("random")];
  console.log(coverage, random);
  expect(coverage).toBeGreaterThanOrEqual(10);
  expect(coverage).toBeGreaterThanOrEqual(1.5 * random);
}, 120_000);
