import fc from "fast-check";
import { expect, test } from "vitest";
import { gaussian, hash32, integer, pick, pickBest, randomStream, shuffled } from "./random.ts";

const draws = (count, draw) => Array.from({ length: count }, () => draw());
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function expectEven(values, kinds) {
  expect(new Set(values).size).toBe(kinds);
  for (const kind of new Set(values)) expect(mean(values.map((value) => value === kind)) * kinds).toBeCloseTo(1, 0.7);
}

test("a path names one stream, and another path another", () => {
  const start = (...path) => draws(4, randomStream(...path));
  expect(start(1, "expansion", 2)).toEqual(start(1, "expansion", 2));
  expect(new Set([start(1, 23), start(12, 3), start(123), start(23, 1)].map(String)).size).toBe(4);
});

test("draws are even over [0, 1), along a stream and across neighbouring streams", () => {
  const across = Array.from({ length: 20_000 }, (_, index) => randomStream(7, index)());
  for (const values of [draws(20_000, randomStream(7)), across]) {
    expect(values.every((value) => value >= 0 && value < 1)).toBe(true);
    expectEven(
      values.map((value) => Math.floor(value * 10)),
      10,
    );
    expect(mean(values.slice(1).map((value, index) => value * values[index]))).toBeCloseTo(0.25, 2);
  }
});

test("hash32 gives 32 unsigned bits that depend on the salt", () => {
  fc.assert(
    fc.property(fc.string(), (text) => {
      expect(hash32(text) >>> 0).toBe(hash32(text));
      expect(hash32(text, 1)).not.toBe(hash32(text));
    }),
  );
});

test("integer reaches both ends and nothing beyond", () => {
  fc.assert(
    fc.property(fc.integer(), fc.nat(), (min, span) => {
      expect([0, 1 - 2 ** -32].map((draw) => integer(() => draw, min, min + span))).toEqual([min, min + span]);
    }),
  );
});

test("pick and shuffled favour nothing, and leave their input alone", () => {
  const random = randomStream("even");
  const items = Object.freeze(["a", "b", "c"]);
  expectEven(
    draws(12_000, () => pick(random, items)),
    3,
  );
  expectEven(
    draws(12_000, () => shuffled(random, items).join("")),
    6,
  );
});

test("pickBest breaks ties evenly among the best", () => {
  const random = randomStream("ties");
  const picked = draws(4000, () => pickBest(random, [-3, 1, 3, 2], Math.abs));
  expect(new Set(picked)).toEqual(new Set([-3, 3]));
  expectEven(picked, 2);
});

test("gaussian is standard normal, and finite when the draw is 0", () => {
  const random = randomStream("normal");
  const values = draws(20_000, () => gaussian(random));
  expect(mean(values)).toBeCloseTo(0, 1);
  expect(mean(values.map((value) => value ** 2))).toBeCloseTo(1, 1);
  expect(mean(values.map((value) => Math.abs(value) < 1.96))).toBeCloseTo(0.95, 2);
  expect(gaussian(() => 0)).toBeCloseTo(0);
});
