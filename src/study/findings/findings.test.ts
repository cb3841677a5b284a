import fc from "fast-check";
import { expect, test } from "vitest";
import { matcherOf, ruleWording } from "../../features/rule.ts";
import { bandsOf } from "./curve.ts";
import { findingsFrom, MOST_FINDINGS } from "./findings.ts";

const column = (name, bounds) => ({ feature: `column:${name}`, ...bounds });
const word = (text) => ({ feature: "word", oneOf: [text] });
const rateOf = (rows) => ({ failed: rows.filter(({ failed }) => failed).length, of: rows.length });

/** `size` rows with these cells, of which exactly `share` fail. */
const rows = (size, share, { question = "a question", ...metadata } = {}) =>
  Array.from({ length: size }, (_, n) => ({ question, metadata, failed: n < share * size }));

/** Each claim is a rule, or a rule with the error that sets it apart. */
function findingsOn(cases, claims) {
  const modes = claims.map((claim, place) => {
    const { rule = claim, error } = claim;
    const [holds, where] = [matcherOf(rule), ruleWording(rule)];
    return {
      ...{ id: `m${place}`, status: "confirmed", rule, within: [], where, holds },
      title: error ? `${where}: ${error}` : where,
      errors: error ? [{ error, count: 1 }] : [],
      fresh: rateOf(cases.filter(holds)),
      controls: rateOf(cases.filter((each) => !holds(each))),
    };
  });
  const tested = cases.map((each) => ({
    ...each,
    inside: modes.filter(({ holds }) => holds(each)).map(({ id }) => id),
  }));
  const byLevel = (level) => [level, rateOf(cases.filter(({ metadata }) => metadata.level === level))];
  const rates = new Map([...new Set(cases.flatMap(({ metadata }) => metadata.level ?? []))].map(byLevel));
  return findingsFrom(modes, tested, new Map([["column:level", { rates }]]));
}

const LEVELS = [0.1, 0.1, 0.3, 0.5, 0.7].flatMap((share, at) => rows(200, share, { level: at + 1 }));
const THRESHOLDS = [3, 4, 5].map((min) => [column("level", { min })]);

test("the thresholds of one measure are a trend, which accounts for what lies above its floor", () => {
  const [trend, ...others] = findingsOn(LEVELS, THRESHOLDS);
  expect(others).toEqual([]);
  expect(trend).toMatchObject({ title: "Fails more as level rises", kind: "trend", modes: ["m2", "m1", "m0"] });
  expect(trend.curve.bands.map(({ label, failed }) => `${label}: ${failed}`)).toEqual([
    "1: 20",
    "2: 20",
    "3: 60",
    "4: 100",
    "5: 140",
  ]);
  expect(trend.excessFailures).toBeCloseTo(240, -0.5);
});

test("a spot at the hard end of a measure keeps its own finding, and comes first", () => {
  const cases = [...LEVELS, ...rows(60, 1, { level: 5, desk: "north" })];
  const findings = findingsOn(cases, [...THRESHOLDS, [column("desk", { oneOf: ["north"] })]]);
  expect(findings.map(({ kind, title }) => [kind, title])).toEqual([
    ["spot", "desk = north"],
    ["trend", "Fails more as level rises"],
  ]);
});

test("a spot inside a threshold, with the same error, is part of its finding", () => {
  const cases = [...rows(600, 0.1, { level: 1 }), ...rows(200, 0.3, { level: 2 })];
  cases.push(...rows(100, 0.7, { level: 2, desk: "north" }));
  const step = { rule: [column("level", { min: 2 })], error: "missing call" };
  const modesOf = (error) =>
    findingsOn(cases, [step, { rule: [column("desk", { oneOf: ["north"] })], error }]).map(({ modes }) => modes);
  expect(modesOf("missing call")).toEqual([["m0", "m1"]]);
  expect(modesOf("wrong date")).toHaveLength(2);
});

test("a column's weak values are one table, with a mode that lies inside one of them", () => {
  const cases = [
    ...rows(100, 0.5, { desk: "north" }),
    ...rows(50, 0.9, { desk: "north", plan: "gold" }),
    ...rows(100, 0.4, { desk: "south" }),
    ...rows(300, 0.1, { desk: "east" }),
  ];
  const desks = ["south", "north"].map((desk) => [column("desk", { oneOf: [desk] })]);
  expect(findingsOn(cases, [...desks, [column("plan", { oneOf: ["gold"] })]])).toMatchObject([
    {
      kind: "values",
      modes: ["m1", "m0", "m2"],
      table: {
        rows: [
          { label: "north", failed: 95, of: 150 },
          { label: "south", failed: 40, of: 100 },
          { label: "all other values", failed: 30, of: 300 },
        ],
      },
    },
  ]);
});

test("the value that a title singles out is the worst in its table, though another finding shares its failures", () => {
  const cases = [
    ...rows(100, 0.3, { desk: "north" }),
    ...rows(100, 0.9, { desk: "north", plan: "gold" }),
    ...rows(100, 0.7, { desk: "east", plan: "gold" }),
    ...rows(200, 0.5, { desk: "south" }),
    ...rows(800, 0.1, { desk: "east" }),
  ];
  const desks = ["south", "north"].map((desk) => [column("desk", { oneOf: [desk] })]);
  expect(findingsOn(cases, [...desks, [column("plan", { oneOf: ["gold"] })]]).map(({ title }) => title)).toContain(
    'Fails more for 2 values of desk, above all "north"',
  );
});

test("words with one error are one finding, and a word with another stays apart", () => {
  const cases = [
    ...["refund", "repay", "parcel"].flatMap((question) => rows(50, 0.8, { question })),
    ...rows(500, 0.1),
  ];
  const claims = [
    { rule: [word("refund")], error: "no call" },
    { rule: [word("repay")], error: "no call" },
    { rule: [word("parcel")], error: "wrong tool" },
  ];
  expect(findingsOn(cases, claims).map(({ modes }) => modes.toSorted())).toEqual([["m0", "m1"], ["m2"]]);
});

test.each([
  [[[word("then")], [column("steps", { oneOf: ["many"] })]]],
  [[[column("steps", { oneOf: ["many"] })], [word("then")]]],
])("a word that marks the same rows as a column does not name the finding", (rules) => {
  const cases = [...rows(100, 0.8, { question: "this then that", steps: "many" }), ...rows(400, 0.1)];
  const findings = findingsOn(cases, rules);
  expect(findings).toMatchObject([{ title: "steps = many" }]);
  expect(findings[0].excessFailures).toBeCloseTo(70, -0.5);
});

test("a time column is a change over time, which a word on the same rows does not take", () => {
  const cases = [...rows(300, 0.1, { at: "2026-03-01" }), ...rows(100, 0.6, { at: "2026-04-02", question: "spring" })];
  expect(findingsOn(cases, [[word("spring")], [{ feature: "time:at", min: Date.UTC(2026, 3, 2) }]])).toMatchObject([
    { title: "A change over time: fails more with at from 2 April 2026 on", kind: "trend", modes: ["m1", "m0"] },
  ]);
});

test("a change over time is ranked among the spots, by the failures that it accounts for", () => {
  const [before, after] = [{ at: "2026-03-01" }, { at: "2026-04-02" }];
  const cases = [...rows(300, 0.1, before), ...rows(200, 0.6, after), ...rows(20, 0.9, { ...before, plan: "pro" })];
  const claims = [[column("plan", { oneOf: ["pro"] })], [{ feature: "time:at", min: Date.UTC(2026, 3, 2) }]];
  expect(findingsOn(cases, claims).map(({ modes }) => modes)).toEqual([["m1"], ["m0"]]);
});

test("one weak value at the end of a measure is a spot, and no slope", () => {
  const cases = [0.7, 0.1, 0.1, 0.1].flatMap((share, level) => rows(100, share, { level }));
  expect(findingsOn(cases, [[column("level", { max: 0 })]])).toMatchObject([{ title: "level ≤ 0", kind: "spot" }]);
});

test("mild words share the last table, and a small sharp one keeps its headline", () => {
  const mild = ["alpha", "beta", "gamma"];
  const cases = [
    ...LEVELS,
    ...mild.flatMap((question) => rows(50, 0.2, { question })),
    ...rows(25, 1, { question: "delta" }),
  ];
  const findings = findingsOn(cases, [...THRESHOLDS, ...[...mild, "delta"].map((each) => [word(each)])]);
  expect(findings.map(({ kind, modes }) => [kind, modes.length])).toEqual([
    ["spot", 1],
    ["trend", 3],
    ["values", 3],
  ]);
});

test("tiny sharp spots do not push larger mild ones into the table of lesser findings", () => {
  const [large, tiny] = [[..."abcd"], [..."efghijkl"]].map((letters) => letters.map((each) => each.repeat(4)));
  const cases = [
    ...rows(2000, 0.1),
    ...large.flatMap((question) => rows(300, 0.3, { question })),
    ...tiny.flatMap((question) => rows(8, 1, { question })),
  ];
  const findings = findingsOn(
    cases,
    [...tiny, ...large].map((each) => [word(each)]),
  );
  expect(findings.slice(0, 4).map(({ title }) => /"(.+)"/.exec(title)[1])).toEqual(expect.arrayContaining(large));
  expect(findings.at(-1).title).toMatch(/^Lesser findings/);
  expect(findings.at(-1).excessFailures).toBeLessThan(findings[0].excessFailures);
});

test("words that give one error within one value of a column are one finding", () => {
  const cases = [
    ...rows(900, 0.05),
    ...["aaaa", "bbbb"].flatMap((question) => rows(30, 1, { question, desk: "north" })),
  ];
  const claims = ["aaaa", "bbbb"].map((each) => ({
    rule: [column("desk", { oneOf: ["north"] }), word(each)],
    error: 'answers "other"',
  }));
  expect(findingsOn(cases, claims)).toMatchObject([{ modes: { length: 2 }, table: { heading: "the same error in" } }]);
});

test("the table of lesser findings has no line for a mode that holds nearly every case", () => {
  const cases = [
    ...rows(3000, 0.15, { question: "north" }),
    ...rows(100, 0.02),
    ...rows(800, 0.9, { question: "north aaaa" }),
    ...["bbbb", "cccc"].flatMap((each) => rows(100, 0.3, { question: `north ${each}` })),
  ];
  const claims = ["aaaa", "bbbb", "cccc", "north"].map((each) => [word(each)]);
  const lesser = findingsOn(cases, claims).at(-1);
  expect(lesser.modes).toContain("m3");
  expect(lesser.table.rows.map(({ mode }) => mode).sort()).toEqual(["m1", "m2"]);
});

test.each([
  ["a word", 0.2, 5, word("north")],
  ["a word", 0.9, 760, word("north")],
  ["a column", 0.5, 380, column("desk", { oneOf: ["north"] })],
])(
  "%s that nearly every case has, and that fails at %d, accounts for about %d failures",
  (_, share, expected, condition) => {
    const cases = [...rows(950, share, { question: "north", desk: "north" }), ...rows(50, 0.1)];
    const [{ excessFailures }] = findingsOn(cases, [[condition]]);
    expect(Math.abs(excessFailures / expected - 1)).toBeLessThan(0.3);
  },
);

test("a pair that narrows a threshold joins that measure's trend", () => {
  const cases = [...LEVELS, ...rows(150, 0.8, { level: 4, desk: "north" })];
  const pair = [column("level", { min: 3 }), column("desk", { oneOf: ["north"] })];
  expect(findingsOn(cases, [...THRESHOLDS, pair]).map(({ modes }) => modes.length)).toEqual([4]);
});

test("whatever the modes, each is in one of a few findings, which share no more than the failures", () => {
  const NAMES = [..."abcdefghijklmn"];
  const block = fc.record({
    has: fc.subarray(NAMES, { maxLength: 3 }),
    size: fc.integer({ min: 1, max: 20 }),
    tenths: fc.nat(10),
  });
  fc.assert(
    fc.property(fc.array(block, { minLength: 1, maxLength: 25 }), (blocks) => {
      const cases = blocks.flatMap(({ has, size, tenths }) =>
        rows(size, tenths / 10, Object.fromEntries(has.map((name) => [name, 1]))),
      );
      const names = [...new Set(blocks.flatMap(({ has }) => has))];
      const findings = findingsOn(
        cases,
        names.map((name, at) => [column(name, at % 2 ? { min: 1 } : { oneOf: [1] })]),
      );
      expect(findings.length).toBeLessThanOrEqual(MOST_FINDINGS);
      expect(findings.flatMap(({ modes }) => modes).sort()).toEqual(names.map((_, at) => `m${at}`).sort());
      const counts = findings.map(({ excessFailures }) => excessFailures);
      expect(Math.min(...counts)).toBeGreaterThanOrEqual(0);
      expect(counts.reduce((sum, each) => sum + each, 0)).toBeLessThanOrEqual(rateOf(cases).failed);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a curve's bands hold every case, and part at the thresholds", () => {
  const rates = new Map(Array.from({ length: 100 }, (_, value) => [value, { failed: 1, of: 2 }]));
  const bands = bandsOf(rates, [{ min: 97 }, { max: 4 }]);
  expect(bands.map(({ label }) => label)).toEqual([
    "0 to 4",
    "5 to 24",
    "25 to 44",
    "45 to 64",
    "65 to 84",
    "85 to 96",
    "97 to 99",
  ]);
  expect(bands.reduce((sum, { of }) => sum + of, 0)).toBe(200);
});
