import fc from "fast-check";
import { expect, test } from "vitest";
import { randomStream } from "../numeric/random.ts";
import { mean } from "../numeric/statistics.ts";
import { levelOfRound, withVerdicts } from "./verdicts.ts";

/** Each row has `failed`, the modes that it is `inside`, and perhaps a `group`. */
function judged(rows, shares) {
  const ids = Object.keys(shares);
  const round = {
    tests: ids.map((mode) => ({ mode, share: shares[mode], controlsFrom: "the other rows" })),
    waves: [rows.map(({ inside, group }, at) => ({ id: String(at), inside, group }))],
    isOver: true,
  };
  return withVerdicts(
    ids.map((id) => ({ id, rule: [], status: "untested" })),
    [round],
    (id) => (rows[id].failed ? "failed" : "passed"),
  );
}

test("a confirmed mode's interval lies above zero and holds the difference that was seen", () => {
  let confirmed = 0;
  const chance = fc.integer({ min: 0, max: 10 }).map((tenths) => tenths / 10);
  const world = fc.record({
    seed: fc.nat(),
    count: fc.integer({ min: 8, max: 150 }),
    groupSize: fc.constantFrom(1, 1, 2, 5),
    rates: fc.tuple(chance, chance, chance),
    share: fc.constantFrom(0.5, 0.05, 0.001),
  });
  fc.assert(
    fc.property(world, ({ seed, count, groupSize, rates: [a, b, usual], share }) => {
      const random = randomStream(seed);
      const rows = Array.from({ length: count }, (_, at) => {
        const inside = ["a", "b"].filter(() => random() < 0.3);
        const rate = inside.includes("a") ? a : inside.includes("b") ? b : usual / 3;
        return { inside, failed: random() < rate, group: `g${Math.floor(at / groupSize)}` };
      });
      for (const { status, test, fresh, controls } of judged(rows, { a: share, b: share })) {
        if (status !== "confirmed") continue;
        confirmed++;
        const gap = fresh.failed / fresh.of - controls.failed / controls.of;
        expect(test.difference[0]).toBeGreaterThan(0);
        expect(test.difference[0]).toBeLessThanOrEqual(gap);
        expect(test.difference[1]).toBeGreaterThanOrEqual(gap - 1e-9);
      }
    }),
    { numRuns: 400, seed: 1 },
  );
  expect(confirmed).toBeGreaterThan(100);
});

test("where a mode is confirmed only when lucky, its expected rate is nearer the truth than the rate that was seen", () => {
  const TRUE_RATE = 0.4;
  const confirmed = Array.from({ length: 300 }, (_, seed) => {
    const random = randomStream("lucky", seed);
    const rows = Array.from({ length: 200 }, (_, at) => ({
      inside: at < 40 ? ["a"] : [],
      failed: random() < (at < 40 ? TRUE_RATE : 0.2),
    }));
    return judged(rows, { a: 0.02 })[0];
  }).filter(({ status }) => status === "confirmed");
  const seenBias = mean(confirmed.map(({ fresh }) => fresh.failed / fresh.of)) - TRUE_RATE;
  const expectedBias = mean(confirmed.map(({ test }) => test.expectedRate)) - TRUE_RATE;
  expect(seenBias).toBeGreaterThan(0.05);
  expect(Math.abs(expectedBias)).toBeLessThan(seenBias / 2);
});

test("a mode that fails no more than its controls has no small p-value, even beside a worse mode", () => {
  const rows = (size, failures, inside) => Array.from({ length: size }, (_, at) => ({ inside, failed: at < failures }));
  const [a, b] = judged([...rows(400, 170, ["a"]), ...rows(240, 48, ["b"]), ...rows(600, 40, [])], { a: 0.5, b: 0.5 });
  expect([a.status, b.status]).toEqual(["confirmed", "rejected"]);
  expect(b.test.pValue).toBeGreaterThan(0.05);
});

test("however often a run is extended, its rounds spend less than 5%", () => {
  const levels = Array.from({ length: 30 }, (_, place) => levelOfRound(place));
  expect(levels.reduce((sum, level) => sum + level)).toBeLessThan(0.05);
});
