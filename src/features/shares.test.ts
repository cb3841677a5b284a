import { expect, test } from "vitest";
import { withShares } from "./shares.ts";

const cut = (id, from, to) => ({
  feature: { id, tier: "column" },
  rows: Int32Array.from({ length: to - from }, (_, at) => from + at),
});

test("a cut that holds most rows gets little of its feature's share", () => {
  const [few, most] = withShares([cut("plan", 0, 100), cut("plan", 100, 1000)], 1000).map(({ share }) => share);
  expect(few).toBeCloseTo(0.9);
  expect(most).toBeCloseTo(0.1);
});

test("columns that few rows have leave most of the error rate to one that all have", () => {
  const rare = Array.from({ length: 100 }, (_, at) => cut(`rare ${at}`, at, at + 5));
  const shares = withShares([cut("plan", 0, 500), cut("plan", 500, 1000), ...rare], 1000).map(({ share }) => share);
  expect(shares[0]).toBeCloseTo(1 / 3);
  expect(shares.reduce((sum, share) => sum + share)).toBeCloseTo(1);
});
