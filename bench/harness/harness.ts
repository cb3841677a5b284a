import assert from "node:assert/strict";
import type { Measured, Rig } from "./rig.ts";
import { type Sum, sums, wrongAmong } from "./sums.ts";

export interface Graded extends Measured {
  passed: number;
  failed: number;
}

/** A program that asks each case once and grades the reply. */
export interface Harness {
  name: string;
  run(rig: Rig, cases: Sum[]): Promise<Graded>;
}

/** A figure counts only when the harness made every call once, and found exactly the wrong replies. */
export async function checkedRun(rig: Rig, harness: Harness, count: number): Promise<Graded> {
  const cases = sums(count);
  const result = await harness.run(rig, cases);
  const { spans, distinctPrompts, passed, failed } = result;
  const wrong = wrongAmong(cases);
  assert.deepEqual(
    { name: harness.name, calls: spans.length, distinctPrompts, passed, failed },
    { name: harness.name, calls: count, distinctPrompts: count, passed: count - wrong, failed: wrong },
  );
  return result;
}
