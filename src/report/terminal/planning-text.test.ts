import { expect, test } from "vitest";
import { harmText } from "../harm-text.ts";
import { shareChangeText } from "./planning-text.ts";

test("a change in a share has no figure when its interval spans more than a share can", () => {
  expect(shareChangeText({ estimate: 0.4, interval: [-2.1, 2.9] })).toBe("too few samples to tell");
  expect(shareChangeText({ estimate: 0.1, interval: [-0.1, 0.3] })).toBe("+0.10 (-0.10 to +0.30)");
});

test("a change in a share is never shown as more than the whole", () => {
  const change = { estimate: 1.08, interval: [0.81, 1.35] };
  expect(shareChangeText(change)).toBe("+1.00 (+0.81 to +1.00)");
  expect(harmText({ measure: "invalidRate", change })).toBe("+1.00 on invalid replies");
  expect(harmText({ measure: "score", change })).toBe("+1.08 on the score");
});
