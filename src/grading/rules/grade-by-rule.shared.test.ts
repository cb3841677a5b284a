import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import type { Case } from "../../cases/case.ts";
import { gradeByRule } from "./grade-by-rule.ts";

const FOLDER = new URL("../../../../shared/data/grading/", import.meta.url);
const FAULTS = "reported-faults.jsonl";

const graded = readdirSync(FOLDER).flatMap((file) =>
  readFileSync(new URL(file, FOLDER), "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const row: Case & { response: string; correct: boolean } = JSON.parse(line);
      const { outcome } = gradeByRule(row, row.response);
      const decided = outcome !== "unverifiable";
      const heldOut = createHash("sha256").update(row.id).digest()[0]! % 2 === 1;
      return {
        file,
        id: row.id,
        kind: row.kind,
        heldOut,
        decided,
        wrong: decided && (outcome === "passed") !== row.correct,
      };
    }),
);
const ruled = graded.filter(({ kind }) => kind !== "text");
const real = ruled.filter(({ file }) => file !== FAULTS);

function measure(rows: typeof graded) {
  const decided = rows.filter((row) => row.decided).length;
  const agreeing = decided - rows.filter((row) => row.wrong).length;
  return { rows: rows.length, decided, agreeing, coverage: decided / rows.length, agreement: agreeing / decided };
}

it("decides 96% of choice, number and boolean rows, and agrees with 99% of their labels", () => {
  const files = [...new Set(ruled.map(({ file }) => file))];
  const all = measure(real);
  console.table({
    ...Object.fromEntries(files.map((name) => [name, measure(ruled.filter(({ file }) => file === name))])),
    "tuning half": measure(real.filter(({ heldOut }) => !heldOut)),
    "held-out half": measure(real.filter(({ heldOut }) => heldOut)),
    all,
  });
  expect(all.coverage).toBeGreaterThanOrEqual(0.96);
  expect(all.agreement).toBeGreaterThanOrEqual(0.99);
});

it("repeats none of the faults reported in other tools", () => {
  const faults = graded.filter(({ file }) => file === FAULTS);
  expect(faults.filter(({ wrong }) => wrong)).toEqual([]);
  expect(measure(faults).decided).toBeGreaterThanOrEqual(21);
});
