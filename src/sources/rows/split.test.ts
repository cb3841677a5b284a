import { expect, test } from "vitest";
import { shareToSetAside } from "./split.ts";

test("half of the rows are set aside only where the search keeps two rows for each call", () => {
  expect(shareToSetAside(800, 200)).toBe(1 / 2);
  expect(shareToSetAside(799, 200)).toBe(1 / 3);
});
