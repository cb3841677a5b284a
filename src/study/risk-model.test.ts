import { expect, test } from "vitest";
import { randomStream } from "../numeric/random.ts";
import { rowsWhere } from "../numeric/rows.ts";
import { logChoose } from "../numeric/significance.ts";
import { normalTail } from "../numeric/statistics.ts";
import { observationsOf } from "./observations.ts";
import { Cells } from "./risk-model.ts";

const arm = (failed, of) => Array.from({ length: of }, (_, at) => Number(at < failed));

/** The p-value of the rule that holds the `inside` values. */
function pValueOf(kind, inside, outside, groupOf = (row) => row) {
  const values = [...inside, ...outside];
  const observations = observationsOf(
    kind,
    values.map((value, row) => ({ value, group: groupOf(row) })),
  );
  const rows = rowsWhere(values.length, (row) => row < inside.length);
  return normalTail(new Cells(observations, []).model().evidenceFor(rows).z);
}

function fisher(failed, of, othersFailed, others) {
  const [failures, all] = [failed + othersFailed, of + others];
  let tail = 0;
  for (let count = failed; count <= Math.min(of, failures); count++)
    tail += Math.exp(logChoose(failures, count) + logChoose(all - failures, of - count) - logChoose(all, of));
  return tail;
}

test.each([
  [3, 3, 30, 300],
  [5, 6, 15, 100],
  [8, 10, 2, 10],
  [4, 10, 5, 200],
  [2, 5, 3, 500],
  [12, 20, 45, 300],
  [30, 60, 20, 80],
  [20, 20, 140, 200],
])("%i of %i against %i of %i gets a p-value near that of Fisher's exact test", (failed, of, othersFailed, others) => {
  const ratio =
    pValueOf("failure", arm(failed, of), arm(othersFailed, others)) / fisher(failed, of, othersFailed, others);
  expect(ratio).toBeGreaterThan(0.5);
  expect(ratio).toBeLessThan(4);
});

test("one failure in a rare row is no proof, however seldom the others fail", () => {
  expect(pValueOf("failure", arm(1, 3), arm(5, 1000))).toBeGreaterThan(fisher(1, 3, 5, 1000) / 2);
});

test("a rare rule keeps its evidence when one of its rows also lies in a mode that often fails", () => {
  const values = [...arm(9, 9), ...arm(90, 100), ...arm(40, 1000)];
  const observations = observationsOf(
    "failure",
    values.map((value, group) => ({ value, group })),
  );
  const often = rowsWhere(values.length, (row) => row >= 8 && row < 109);
  const { z } = new Cells(observations, [often]).model().evidenceFor(rowsWhere(values.length, (row) => row < 9));
  expect(normalTail(z)).toBeLessThan(1e-8);
  expect(normalTail(z)).toBeGreaterThan(fisher(8, 8, 40, 1000) / 10);
});

test("rows that fail less than the others give no evidence", () => {
  expect(pValueOf("failure", arm(1, 50), arm(40, 100))).toBeCloseTo(0.5);
});

test("sixteen trials of each of two tasks are not 32 observations", () => {
  const [inside, outside] = [arm(32, 32), arm(160, 640)];
  expect(pValueOf("failure", inside, outside)).toBeLessThan(1e-12);
  expect(pValueOf("failure", inside, outside, (row) => Math.floor(row / 16))).toBeGreaterThan(0.01);
});

test("groups whose rows do not fail together cost little", () => {
  expect(pValueOf("failure", arm(40, 60), arm(60, 300), (row) => (row < 60 ? row % 20 : 20 + (row % 60)))).toBeLessThan(
    1e-5,
  );
});

test("one huge score makes no mode, and a shift of every score does", () => {
  const random = randomStream("scores");
  const others = Array.from({ length: 200 }, random);
  const usual = Array.from({ length: 20 }, (_, at) => at / 20);
  expect(pValueOf("score", [...usual, 1e9], others)).toBeGreaterThan(0.1);
  const shifted = usual.map((score) => score + 0.5);
  expect(pValueOf("score", shifted, others)).toBeLessThan(1e-4);
});

test("pairs must get worse in themselves, and not only gain less than the others", () => {
  const gains = arm(100, 200).map((value) => -value);
  expect(pValueOf("difference", arm(0, 40), gains)).toBeCloseTo(0.5);
  expect(pValueOf("difference", arm(20, 40), arm(0, 200))).toBeLessThan(1e-4);
});
