import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAction } from "./parse-action.ts";

const NAMES = ["LANE_LEFT", "IDLE", "stop", "stop hard", "1", "-1"];
const VECTOR = { vx: { min: -1, max: 1 }, vy: { min: -1, max: 1 } };

test.each([
  ["The left lane is free.\nAction: LANE_LEFT", "LANE_LEFT"],
  ["**Action:** `lane left`.", "LANE_LEFT"],
  ["**Final action**:\n\nIdle", "IDLE"],
  ['```json\n{"reason": "do not stop", "action": "IDLE"}\n```', "IDLE"],
  ["Action: IDLE\nWait, that is unsafe.\nAction: stop hard, now", "stop hard"],
  ["Action: IDLE\nThis action is safer than stop.", "IDLE"],
  ["The best action is to stop.", "stop"],
  ["I choose IDLE because the road is clear.", "IDLE"],
  ["idle.", "IDLE"],
  ["action: -1", "-1"],
  ["Action: 1.5", undefined],
  ["Action: stop or IDLE", undefined],
  ["Action: stopping", undefined],
  ["Action: IDLE\nNo. Action: LANE_RIGHT", undefined],
  ["Available actions: IDLE, stop", undefined],
  ["I must not stop.", undefined],
  ["", undefined],
])("%j", (reply, action) => expect(parseAction(reply, NAMES)).toBe(action));

test.each([
  ["Goal at (5, 2).\nAction: [0.5, -0.25]", [0.5, -0.25]],
  ["Action: vy = −0.2, vx = .5", [0.5, -0.2]],
  ['{"action": {"vx": 1, "vy": 0}}', [1, 0]],
  ["**Action:** (0.1, 0.2) for 2 seconds", [0.1, 0.2]],
  ["[0, 1]", [0, 1]],
  ["Action: [3, 0]", undefined],
  ["Action: [0.5]", undefined],
  ["The human at (0.5, 0.5) is close.", undefined],
])("%j", (reply, action) => expect(parseAction(reply, VECTOR)).toEqual(action));

test("whatever comes before it, a closing Action line is understood", () => {
  const names = fc.uniqueArray(fc.stringMatching(/^[!-~]([ -~]{0,12}[!-~])?$/), { minLength: 1 });
  fc.assert(
    fc.property(fc.string(), names, fc.nat(), (before, space, index) => {
      const name = space[index % space.length];
      expect(parseAction(`${before}\nAction: ${name}\n`, space)).toBe(name);
    }),
  );
});
