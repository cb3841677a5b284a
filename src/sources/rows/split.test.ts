import { expect, test } from "vitest";
import { shareToSetAside } from "./split.ts";

const rows = Array.from({ length: 120 }, (_, index) => ({
  id: `r${index}`,
  kind: "number",
  question: `Ticket ${index}?`,
  reference: ["1"],
  metadata: { customer: `c${index % 60}` },
}));

test("half of the rows are set aside only where the search keeps three for each call", () => {
  expect(shareToSetAside(rows, 20)).toBe(1 / 2);
  expect(shareToSetAside(rows, 21)).toBe(1 / 3);
});

test("the rows of a group count as one", () => {
  expect(shareToSetAside(rows, 20, "customer")).toBe(1 / 3);
});
