import { expect, test } from "vitest";
import { adjustedPValues, differenceInterval } from "./significance.ts";

test("Benjamini-Hochberg steps up", () => {
  expect(adjustedPValues([0.04, 0.001, 0.03, 0.9])).toEqual(
    [0.0533, 0.004, 0.0533, 0.9].map((p) => expect.closeTo(p, 3)),
  );
});

test("Newcombe's interval for 56 of 70 against 48 of 80", () => {
  expect(differenceInterval({ failed: 56, of: 70 }, { failed: 48, of: 80 })).toEqual([
    expect.closeTo(0.0524, 3),
    expect.closeTo(0.3339, 3),
  ]);
});
