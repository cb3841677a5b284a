import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { inferKind } from "../../cases/kind.ts";
import { gradeByRule } from "../rules/grade-by-rule.ts";
import { gradeFormula } from "./index.ts";

const DATA = new URL("../../../../shared/data/", import.meta.url);

function rowsOf(path) {
  const bytes = readFileSync(new URL(path, DATA));
  const text = (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
  return text.split("\n").filter(Boolean).map((line) => JSON.parse(line));
}

test("agrees with Math-Verify on real replies to MATH problems", async () => {
  const rows = rowsOf("reported/math.jsonl");
  const decided = [];
  for (const row of rows) {
    const testCase = { ...row, kind: inferKind(row.reference) };
    const verdict = (await gradeFormula(testCase, row.response)) ?? gradeByRule(testCase, row.response);
    if (verdict.outcome !== "unverifiable") decided.push({ ...row, passed: verdict.outcome === "passed" });
    if (verdict.outcome === "unverifiable" || (verdict.outcome === "passed") !== row.correct) console.log("DBG", row.reference, verdict, row.correct);
  }
  const agreeing = decided.filter(({ passed, correct }) => passed === correct).length;
  const falseFailures = decided.filter(({ passed, correct }) => correct && !passed).length;
  console.log({ rows: rows.length, decided: decided.length, agreeing, falseFailures });
  expect(decided.length / rows.length).toBeGreaterThanOrEqual(0.9);
  expect(agreeing / decided.length).toBeGreaterThanOrEqual(0.97);
  expect(falseFailures).toBeLessThanOrEqual(1);
}, 60_000);

test("every MATH reference that it takes equals itself, and is read and not merely matched as text", async () => {
  const references = new Set(rowsOf("recorded/math-llama.jsonl.gz").map(({ answer }) => String(answer)));
  let [taken, read] = [0, 0];
  for (const reference of references) {
    const testCase = { id: "1", kind: inferKind([reference]), question: "", reference: [reference] };
    const itself = await gradeFormula(testCase, `\\boxed{${reference}}`);
    if (!itself) { if (!/^-?[\d.,]+$/.test(reference)) console.log("DBG left", reference); continue; }
    taken++;
    expect.soft(itself.outcome, reference).toBe("passed");
    // The braces change the text, and not the meaning.
    const braced = await gradeFormula(testCase, `\\boxed{{${reference}}}`);
    expect.soft(braced?.outcome, reference).not.toBe("failed");
    if (braced?.outcome === "passed") read++; else console.log("DBG unread", reference);
  }
  console.log({ references: references.size, taken, read });
  expect(read / taken).toBeGreaterThan(0.95);
}, 120_000);

test("leaves the references of the other grading sets to the usual rules", async () => {
  const rows = readdirSync(new URL("grading/", DATA)).flatMap((file) => rowsOf(`grading/${file}`));
  const taken = [];
  for (const row of rows) {
    const plain = await gradeFormula(row, "Answer: 7");
    const real = await gradeFormula(row, row.response);
    if (real) console.log("DBG real", row.reference, real, row.correct);
    if (plain || (real && real.outcome !== "unverifiable" && (real.outcome === "passed") !== row.correct)) taken.push(row.reference);
  }
  console.log({ rows: rows.length });
  expect(taken).toEqual([]);
}, 60_000);
