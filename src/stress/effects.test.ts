import { expect, test } from "vitest";
import { withinShares } from "./effects.ts";

test("a change in a share stays between -1 and 1, and a change in the score is left alone", () => {
  const [high, low] = [
    { estimate: 1.08, interval: [0.81, 1.35] },
    { estimate: -0.9, interval: [-1.4, -0.4] },
  ];
  expect(withinShares({ perturbation: "noise", score: high, inconsistency: low, invalidRate: high })).toEqual({
    perturbation: "noise",
    score: high,
    inconsistency: { estimate: -0.9, interval: [-1, -0.4] },
    invalidRate: { estimate: 1, interval: [0.81, 1] },
  });
});
