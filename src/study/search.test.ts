import { expect, test } from "vitest";
import { withShares } from "../features/shares.ts";
import { randomStream, shuffled } from "../numeric/random.ts";
import { rowsWhere } from "../numeric/rows.ts";
import { observationsOf } from "./observations.ts";
import { search } from "./search.ts";
import { roundestBetween } from "./sharpen.ts";

const COUNT = 600;
const draws = (name, chanceOf) => {
  const random = randomStream(name);
  return Array.from({ length: COUNT }, (_, row) => random() < chanceOf(row));
};
const trait = (id, has, tier = "column") => ({
  feature: { id, tier },
  condition: { feature: id, oneOf: ["yes"] },
  rows: rowsWhere(COUNT, (row) => has[row]),
});
const idle = (tier, count) =>
  Array.from({ length: count }, (_, at) => {
    const has = draws(`idle ${tier} ${at}`, () => (0.4 * (at + 1)) / count);
    return trait(`idle ${tier} ${at}`, has, tier);
  });
const IDLE = idle("column", 20);

function rulesFor(failed, cuts = [], groupOf = (row) => row, errors = []) {
  const observed = failed.map((value, row) => ({ value: Number(value), group: groupOf(row) }));
  return search(observationsOf("failure", observed), withShares([...cuts, ...IDLE], COUNT), { errors })
    .filter(({ stands }) => stands)
    .map(({ rule }) => rule);
}
const namesOf = (rules) => rules.map((rule) => rule.map(({ feature }) => feature).sort()).sort();

const [A, B] = ["a", "b"].map((name) => draws(name, () => 0.35));

test("a harmless trait gets no credit for the real one that it goes with", () => {
  const harmless = draws("harmless", (row) => (A[row] ? 0.8 : 0.1));
  const failed = draws("failed", (row) => (A[row] ? 0.6 : 0.1));
  expect(namesOf(rulesFor(failed, [trait("harmless", harmless)]))).toEqual([["harmless"]]);
  expect(namesOf(rulesFor(failed, [trait("harmless", harmless), trait("a", A)]))).toEqual([["a"]]);
});

test("two traits that harm only together are one rule", () => {
  const failed = draws("failed", (row) => (A[row] && B[row] ? 0.8 : 0.1));
  expect(namesOf(rulesFor(failed, [trait("a", A), trait("b", B)]))).toEqual([["a", "b"]]);
});

test("the weak part of a broad rule is found, though its second trait hardly matters elsewhere", () => {
  const rare = draws("rare", () => 0.12);
  const second = draws("second", () => 0.4);
  const failed = draws("failed", (row) => (rare[row] && second[row] ? 1 : 0.05));
  const words = [trait("second", second, "word"), ...idle("word", 50)];
  expect(namesOf(rulesFor(failed, [trait("rare", rare), ...words]))).toEqual([["rare", "second"]]);
});

test("two traits that each harm are two rules", () => {
  const failed = draws("failed", (row) => 0.05 + 0.35 * A[row] + 0.35 * B[row]);
  expect(namesOf(rulesFor(failed, [trait("a", A), trait("b", B)]))).toEqual([["a"], ["b"]]);
});

test("a column wins over a word that marks nearly the same rows, even where the word fits a little better", () => {
  const failed = draws("failed", (row) => (A[row] ? 0.7 : 0.1));
  const spared = A.flatMap((has, row) => (has && !failed[row] ? [row] : [])).slice(0, 4);
  const word = A.map((has, row) => has && !spared.includes(row));
  const words = [trait("word", word, "word"), ...idle("word", 50)];
  expect(namesOf(rulesFor(failed, words))).toEqual([["word"]]);
  expect(namesOf(rulesFor(failed, [...words, trait("a", A)]))).toEqual([["a"]]);
});

test("templates are named one by one, and not by a word that some of them share", () => {
  const kinds = Array.from({ length: 10 }, (_, kind) => Array.from({ length: COUNT }, (_, row) => row % 10 === kind));
  const failed = draws("failed", (row) => (row % 10 < 2 ? 0.6 : 0.1));
  const shared = trait(
    "word",
    kinds[0].map((_, row) => row % 10 < 2),
    "word",
  );
  const templates = kinds.map((has, kind) => trait(`template ${kind}`, has, "template"));
  expect(namesOf(rulesFor(failed, [shared]))).toEqual([["word"]]);
  expect(namesOf(rulesFor(failed, [shared, ...templates]))).toEqual([["template 0"], ["template 1"]]);
});

test("an error gets a rule of its own only if that holds a third of it", () => {
  const kinds = Array.from({ length: 10 }, (_, kind) => Array.from({ length: COUNT }, (_, row) => row % 10 === kind));
  const isWeak = kinds[0].map((_, row) => row % 10 < 2);
  const failed = draws("failed", (row) => (isWeak[row] ? 0.9 : 0.55));
  const cuts = [trait("word", isWeak, "word"), ...kinds.map((has, kind) => trait(`template ${kind}`, has, "template"))];
  const namesWith = (isCommon) => {
    const errors = failed.map((fails, row) => (fails ? [isCommon(row) ? "common" : `rare ${row}`] : []));
    return namesOf(rulesFor(failed, cuts, undefined, errors));
  };
  expect(namesWith((row) => row > 5)).toEqual([["template 0"], ["template 1"]]);
  expect(namesWith((row) => row % 10 < 3)).toEqual([["word"]]);
});

test("a word is named where it is the cause, though the templates that have it most fail more too", () => {
  const kinds = Array.from({ length: 10 }, (_, kind) => Array.from({ length: COUNT }, (_, row) => row % 10 === kind));
  const word = draws("word", (row) => (row % 10 < 2 ? 0.6 : 0.1));
  const failed = draws("failed", (row) => (word[row] ? 0.8 : 0.1));
  const templates = kinds.map((has, kind) => trait(`template ${kind}`, has, "template"));
  expect(namesOf(rulesFor(failed, [trait("word", word, "word"), ...templates]))).toEqual([["word"]]);
});

test("a threshold moves from where it was listed to the edge itself", () => {
  const measure = Float64Array.from({ length: COUNT }, (_, row) => row % 100);
  const feature = { id: "size", tier: "measure" };
  const cuts = [20, 40, 60, 80].map((min) => ({
    feature,
    measure,
    condition: { feature: "size", min },
    rows: rowsWhere(COUNT, (row) => measure[row] >= min),
  }));
  const failed = draws("failed", (row) => (measure[row] >= 73 ? 0.95 : 0.03));
  expect(rulesFor(failed, cuts)).toEqual([[{ feature: "size", min: 73 }]]);
});

test.each([
  [968, 1013, 1000],
  [0.42, 0.57, 0.5],
  [7, 8, 8],
  [-3, 2, 0],
])("the roundest number above %d and up to %d is %d", (low, high, round) => {
  expect(roundestBetween(low, high)).toBe(round);
});

test("shuffled outcomes seldom give a rule", () => {
  const failed = draws("failed", () => 0.25);
  const runs = Array.from({ length: 400 }, (_, seed) => rulesFor(shuffled(randomStream(seed), failed)));
  expect(runs.filter((rules) => rules.length > 0).length).toBeLessThanOrEqual(20);
});

test("tasks that differ in difficulty give false rules, unless their trials are grouped", () => {
  const taskOf = (row) => Math.floor(row / 10);
  const byTask = (values) => values.map((_, row) => values[taskOf(row)]);
  const cuts = Array.from({ length: 10 }, (_, at) => trait(`kind ${at}`, byTask(draws(`kind ${at}`, () => 0.3))));
  const outcomes = Array.from({ length: 60 }, (_, seed) => byTask(draws(`hard ${seed}`, () => 0.3)));
  const falseRuns = (groupOf) => outcomes.filter((failed) => rulesFor(failed, cuts, groupOf).length > 0).length;
  expect(falseRuns((row) => row)).toBeGreaterThan(40);
  expect(falseRuns(taskOf)).toBeLessThanOrEqual(3);
});
