import fc from "fast-check";
import { expect, test } from "vitest";
import { languageOf } from "../input/language.ts";
import { pick, randomStream } from "../numeric/random.ts";
import { catalogueOf } from "./catalogue.ts";
import { columnNames } from "./columns.ts";
import { NUMBER_FORMATS, notationsIn } from "./notation.ts";
import { matcherOf, ruleWording } from "./rule.ts";
import { slicesOf } from "./slices.ts";
import { leadingTerms } from "./topics.ts";
import { wordsIn } from "./words.ts";

test.each([
  ["我想申请退款，谢谢", "退款"],
  ["ฉันต้องการยกเลิกบัตร", "ยกเลิก"],
  ["मुझे पैसे वापस चाहिए।", "पैसे"],
  ["so good🔥🔥", "🔥"],
  ["fine 👍🏽 then", "👍🏽"],
  ["from 🇹🇭🇮🇳", "🇮🇳"],
  ["Cafe\u0301 au lait", "café"],
  ["Don’t go", "don't"],
])("%s has the word %s", (text, word) => {
  expect(wordsIn(text)).toContain(word);
});

test.each([
  ["Where can I find the nearest railway station?", "en"],
  ["Wo finde ich den nächsten Bahnhof?", "de"],
  ["¿Dónde está la estación de tren más cercana?", "es"],
  ["最近的火车站在哪里？", "zh"],
  ["12 + 30 = ?", undefined],
])("the language of %s is %s", (text, language) => {
  expect(languageOf(text)).toBe(language);
});

test.each([
  ["Add 12 and 30.", []],
  ["Pages 3-7", []],
  ["Add 1.5 to it", ["decimal"]],
  ["Add 1,5 to it", ["decimal-comma"]],
  ["Add 1,500 to it", ["grouped"]],
  ["Add 1.500,25 to it", ["decimal-comma", "grouped"]],
  ["Add -4 to it", ["negative"]],
  ["Add 3/4 to it", ["fraction"]],
  ["Add 15% to it", ["percent"]],
  ["Add $15 to it", ["money"]],
  ["Solve $2x = 4$", []],
  ["At 09:30", ["time"]],
  ["On 2024-03-09", ["date", "dashed-date"]],
  ["On 09/03/2024", ["date", "slashed-date"]],
  ["On 9.3.2024.", ["date", "dotted-date"]],
  ["Dial 0049", ["leading-zero"]],
])("the number formats of %s are %j", (text, formats) => {
  expect(notationsIn(text, NUMBER_FORMATS)).toEqual(formats);
});

test.each([
  ["I live in São Paulo.", "Will it rain there?", "São Paulo", true],
  ["I live in Oslo.", "Will it rain in Oslo?", "Oslo", false],
  ["I like yorkshire pudding.", "Will it rain here?", "York", false],
  ["我住在北京。", "那里会下雨吗？", "北京", true],
  ["We are 4.", "Book a table.", 4, true],
])("after %s, %s takes %s from the earlier turn: %s", (content, question, value, isCarried) => {
  const calls = [{ name: "look_up", arguments: { value } }];
  const asked = { kind: "tools", question, reference: [], calls, messages: [{ role: "user", content }] };
  expect(matcherOf([{ feature: "carried-over", oneOf: ["value"] }])(asked)).toBe(isCarried);
});

const cell = fc.constantFrom(
  undefined,
  null,
  "",
  " a",
  "a",
  "b",
  0,
  1,
  "1",
  "1.0",
  2.5,
  -3,
  true,
  [],
  ["a", 1],
  [null],
);
const word = fc.constantFrom(...'card fee rate bank the not 退款 ยกเลิก पैसे 🔥 1.5 3/4 12 \n "x"'.split(" "));
const text = fc.array(word, { maxLength: 8 }).map((words) => words.join(" "));
const row = fc.record({
  id: fc.constantFrom("a-1", "b-2", "c"),
  kind: fc.constantFrom("exact", "number", "choice", "boolean"),
  question: text,
  reference: fc.constantFrom([], ["A"], ["B"], ["1.5"], ["true"], ["card fee"]),
  choices: fc.option(fc.array(text, { minLength: 2, maxLength: 4 }), { nil: undefined }),
  messages: fc.array(fc.record({ role: fc.constantFrom("system", "user", "assistant"), content: text }), {
    maxLength: 3,
  }),
  metadata: fc.record({
    mixed: cell,
    "odd: name@column:x": text,
    size: fc.option(fc.oneof(fc.integer({ min: -20, max: 20 }), fc.constantFrom("", "7"))),
    nested: fc.record({ tier: fc.constantFrom("gold", "free", 1, "1") }),
  }),
});

test("a stored rule selects the rows of the slice that it came from", () => {
  fc.assert(
    fc.property(fc.array(row, { minLength: 40, maxLength: 90 }), (rows) => {
      const slices = slicesOf(rows, catalogueOf(rows, columnNames(rows)), randomStream("topics"));
      expect(slices.length).toBeGreaterThan(20);
      for (const slice of slices) {
        const rule = JSON.parse(JSON.stringify([slice.condition]));
        const isInside = matcherOf(rule);
        expect([...rows.keys()].filter((place) => isInside(rows[place])).join(), ruleWording(rule)).toBe(
          slice.rows.join(),
        );
        expect(ruleWording(rule)).not.toMatch(/undefined|NaN/);
      }
    }),
    { numRuns: 12, seed: 1, endOnFailure: true },
  );
});

test("a topic is named by several words, which most of its rows and its example have", () => {
  const random = randomStream("topics");
  const themes = ["card declined payment shop", "parcel late courier door", "password reset login locked"];
  const fillers = Array.from(
    { length: 150 },
    (_, at) => `w${"bcdfghjklmnpqrs"[at % 15]}${"aeiouy"[at % 6]}${"tvxz"[at % 4]}`,
  );
  const rows = Array.from({ length: 600 }, (_, at) => {
    const words = [...(themes[at % 6]?.split(" ") ?? ["not"]).filter(() => random() < 0.7)];
    const question = [...words, ...Array.from({ length: 4 }, () => pick(random, fillers))].join(" ");
    return { kind: "text", question, reference: [] };
  });
  const topics = slicesOf(rows, catalogueOf(rows, []), random).filter(({ feature }) => feature.tier === "topic");
  expect(topics.length).toBeGreaterThan(2);
  for (const { condition, rows: own } of topics) {
    const named = leadingTerms(condition.terms);
    const isNamed = (text) => named.some((word) => text.split(" ").includes(word));
    expect(named.length).toBeGreaterThan(1);
    expect(named).not.toContain("not");
    expect(isNamed(condition.example)).toBe(true);
    expect(own.filter((row) => isNamed(rows[row].question)).length).toBeGreaterThanOrEqual(0.75 * own.length);
  }
});

test("a count that picks the rows of a template is not listed beside it", () => {
  const rows = Array.from({ length: 80 }, (_, at) => ({
    kind: "text",
    question: `${at % 4 ? "" : "> Earlier the shop wrote this\n"}${"bcdfghjklm"[at % 10]}ax ${"bcdfghjk"[(at >> 3) & 7]}ix${"z".repeat(at >> 6)}`,
    reference: [],
  }));
  const quoting = slicesOf(rows, catalogueOf(rows, []), randomStream(1)).filter(
    ({ rows: own }) => own.length === 20 && own.every((row) => row % 4 === 0),
  );
  expect(quoting.filter(({ measure }) => measure)).toEqual([]);
  expect(quoting.map(({ feature }) => feature.tier)).toContain("template");
});

test("the expected arguments are features of a single call, and not of an episode", () => {
  const calls = Array.from({ length: 60 }, (_, at) => ({
    kind: "tools",
    question: "Book it",
    reference: [],
    calls: [{ name: "book", arguments: { cabin: at % 2 ? "economy" : "business", ...(at % 3 === 0 && { bags: 1 }) } }],
  }));
  const wordings = (rows) =>
    slicesOf(rows, catalogueOf(rows, []), randomStream(1)).map(({ condition }) => ruleWording([condition]));
  expect(wordings(calls)).toEqual(
    expect.arrayContaining(['questions whose right answer sets "bags"', "expected cabin = economy"]),
  );
  expect(wordings(calls.map((row) => ({ ...row, conduct: { behaviours: [], turns: [] } })))).toEqual([]);
});
