import { expect, test } from "vitest";
import { jobClock } from "./job-clock.ts";

test("an hour's pause uses none of a job's time", () => {
  const used = jobClock();
  expect(used(100, 100)).toBe(100);
  expect(used(3_600_100, 100)).toBe(100);
  expect(used(3_600_120, 120)).toBe(120);
});

test.each([
  ["only waits", 0, 1000],
  ["has half a core", 0.5, 5000],
  ["has two cores", 2, 10_000],
])("ten seconds of a job that %s", (_, cores, expected) => {
  const used = jobClock();
  const readings = Array.from({ length: 501 }, (_, check) => used(check * 20, check * 20 * cores));
  expect(readings.at(-1)).toBe(expected);
});
