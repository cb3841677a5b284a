import { expect, test } from "vitest";
import { randomStream } from "../../numeric/random.ts";
import { beliefsAfter } from "./beliefs.ts";
import { FIRST_EXPECTATIONS, learnt } from "./expectations.ts";
import { renderCase } from "./families/render.ts";
import { randomParams } from "./families/space.ts";
import { hypothesesFor } from "./hypotheses.ts";
import { weakRegions } from "./weak-regions.ts";

const render = (_, random) => ({ question: `${random()}`, answer: 1 });
const familiesOf = (count, params) =>
  Array.from({ length: count }, (_, index) => ({ name: `f${index}`, params, render }));

function sampled(families, count, rateAt) {
  const random = randomStream("results");
  return families.map((family, index) => ({
    family,
    observations: Array.from({ length: count }, () => randomParams(family, random)).map((params) => ({
      params,
      failed: random() < rateAt(params, index),
    })),
  }));
}

function learntFrom(results) {
  const step = (expected) =>
    learnt(
      results.map(({ family, observations }) => beliefsAfter(observations, hypothesesFor(family), expected, 3)[0]),
    );
  return step(step(step(step(FIRST_EXPECTATIONS))));
}

function regionsOf(results) {
  const random = randomStream("cases");
  const graded = results.flatMap(({ family, observations }) =>
    observations.map(({ params, failed }) => ({
      case: renderCase(family, params, random),
      outcome: failed ? "failed" : "passed",
    })),
  );
  return weakRegions(
    graded,
    results.map(({ family }) => family),
    3,
  );
}

test.each([
  [0.4, 0.02],
  [0.85, 0.02],
  [0.8, 0.15],
])("a rate of %d inside weak spots and %d outside is learnt across families", (inside, outside) => {
  const families = familiesOf(30, { size: { min: 1, max: 12 } });
  const results = sampled(families, 40, ({ size }, index) => (index % 3 > 0 && size > 8 ? inside : outside));
  const expected = learntFrom(results);
  expect(Math.abs(expected.inside.mean - inside)).toBeLessThan(0.08);
  expect(Math.abs(expected.outside.mean - outside)).toBeLessThan(0.03);
});

test("a mild weak spot is one whole rule, and not the few values where its failures fell", () => {
  const families = familiesOf(12, { size: { min: 1, max: 12 }, depth: { min: 1, max: 6 } });
  const rules = regionsOf(sampled(families, 80, ({ size }) => (size > 8 ? 0.4 : 0.02)));
  const right = rules.filter(
    ({ conditions: [first, ...rest] }) => rest.length === 0 && first.max === 12 && Math.abs(first.min - 9) <= 1,
  );
  expect(right.length).toBeGreaterThanOrEqual(9);
});

test("a band on two wide parameters gets all four of its edges", () => {
  const families = familiesOf(1, { x: { min: 1, max: 100 }, y: { min: 1, max: 60 } });
  const results = sampled(families, 300, ({ x, y }) => (x > 30 && x <= 70 && y > 12 && y <= 42 ? 0.85 : 0.02));
  expect(regionsOf(results)).toEqual([
    {
      family: "f0",
      conditions: expect.arrayContaining([
        { feature: "param:x", min: 31, max: 70 },
        { feature: "param:y", min: 13, max: 42 },
      ]),
    },
  ]);
});

test("families that fail throughout stay weak spots when they are most of a run, with or without parameters", () => {
  const families = [...familiesOf(7, { size: { min: 1, max: 12 } }), { name: "bare", params: {}, render }];
  const rules = regionsOf(sampled(families, 30, (_, index) => (index < 2 ? 0.05 : 0.9)));
  expect(rules).toEqual(families.slice(2).map(({ name }) => ({ family: name, conditions: [] })));
});

test("weak spots of one form in many families make that form likelier in the next", () => {
  const families = familiesOf(12, { size: { min: 1, max: 12 } });
  const { formFactors } = learntFrom(sampled(families, 60, ({ size }, index) => Number(size === 2 + (index % 9))));
  const { rules, forms } = hypothesesFor(families[0]);
  const factorOf = (min, max) =>
    formFactors.get(forms[rules.findIndex(([each]) => each?.min === min && each.max === max)]);
  expect(factorOf(11, 11)).toBeGreaterThan(3);
  expect(factorOf(7, 12)).toBeLessThan(0.5);
});
