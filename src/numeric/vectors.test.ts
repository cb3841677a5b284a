import { expect, test } from "vitest";
import { centroid, squaredDistance } from "./vectors.ts";

test("squaredDistance takes plain and typed arrays", () => {
  expect(squaredDistance([1, 2, 3], Float32Array.of(4, -2, 3))).toBe(25);
});

test("centroid is the mean of each coordinate", () => {
  expect(centroid([[1, 2], Float32Array.of(2, -4)])).toEqual(Float32Array.of(1.5, -1));
  expect(centroid([])).toHaveLength(0);
});
