import { expect, test } from "vitest";
import { highwaySubject } from "./highway.ts";

/** Alone on one lane at the top target speed, the ego covers 30 m and earns (1 + 0.4) / 1.5. */
const state = { speedIndex: 1, available: [1, 4], nearest: [] };
const flags = { crashed: false, terminated: false, truncated: true, onRoad: true };
const recording = (step = {}, episode = {}) => ({
  actions: ["LANE_LEFT", "IDLE", "LANE_RIGHT", "FASTER", "SLOWER"],
  configs: { alone: { lanes: 1, vehicles: 0, density: 1, egoSpacing: 2, duration: 1, targetSpeeds: [20, 30] } },
  initialColumns: ["x", "y", "heading", "speed", "lane", "targetLane", "targetSpeed", "idmExponent", "timer"],
  stepColumns: ["speed", "x", "timer"],
  opdColumns: ["action", "reward", "lower", "upper"],
  episodes: [
    {
      config: "alone",
      initial: { ...state, vehicles: [[100, 0, 0, 30, 0, 0, 30, null, null]] },
      actions: [1],
      steps: [
        {
          ...state,
          ...flags,
          reward: 1.4 / 1.5,
          targetSpeed: 30,
          pendingImpacts: [],
          vehicles: [[30, 130, null]],
          ...step,
        },
      ],
      ...episode,
    },
  ],
});
const check = (content) => highwaySubject.checks(content).map(({ run }) => run());
const wrongPlan = { afterSteps: 0, root: [1, 4].map((action) => [action, 1.4 / 1.5, 0, 0]) };

test("a recording is recognised and read by its columns", () => {
  expect(highwaySubject.recognises(recording())).toBe(true);
  expect(highwaySubject.recognises({ episodes: [], actions: ["noop"] })).toBe(false);
  expect(check(recording())).toEqual([expect.stringMatching(/^1 steps/)]);
});

test.each([
  [recording({ vehicles: [[30, 130.0001, null]] }), /vehicle 0, x/],
  [recording({ vehicles: [[30]] }), /vehicle 0, x/],
  [recording({ reward: 0.9333 }), /reward/],
  [recording({ crashed: true }), /crashed/],
  [recording({ truncated: false }), /truncated/],
  [recording({ available: [1] }), /available/],
  [recording({ nearest: [1] }), /nearest/],
  [recording({ pendingImpacts: [[0, 1, 0]] }), /impact/],
  [recording({}, { config: "other" }), /no config/],
  [recording({}, { opd: [wrongPlan] }), /IDLE, lower/],
])("tampered recording %# fails", (tampered, message) => {
  expect(() => check(tampered)).toThrow(message);
});
