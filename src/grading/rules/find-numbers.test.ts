import fc from "fast-check";
import { expect, it } from "vitest";
import { parseNumber } from "./find-numbers.ts";

it.each([
  ["1,250", 1250],
  [" $3.50 ", 3.5],
  ["+7", 7],
  ["−8", -8],
  [".5", 0.5],
  ["3/8", 0.375],
  ["-2 3/4", -2.75],
  ["4e-9", 4e-9],
  ["35%", 35],
  ["12,34,567", 1234567],
  ["twenty-one", 21],
  ["2 million", 2e6],
])("reads %j", (text, value) => {
  expect(parseNumber(text)).toBe(value);
});

it.each(["", "Paris", "12 apples", "1,2", "1.2.3", "2024-03-05", "4:30", "1/0", "0x10", "1e999", "Infinity"])(
  "finds no number in %j",
  (text) => {
    expect(parseNumber(text)).toBeUndefined();
  },
);

it("reads back any number that JavaScript prints", () => {
  const property = fc.property(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    (value) => parseNumber(`${value}`) === value,
  );
  fc.assert(property, { seed: 1 });
});
