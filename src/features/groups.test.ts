import { expect, test } from "vitest";
import { randomStream, shuffled } from "../numeric/random.ts";
import { groupingOf } from "./groups.ts";

const word = (number) => number.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
const row = (place, fields = {}) => ({
  id: `r${place}`,
  kind: "text",
  question: `Tell me about ${word(place)}`,
  reference: [],
  ...fields,
});
const asking = (questions) => questions.map((question, place) => row(place, { question }));

/** Shuffled rows in sets of `each`, which fail together unless `rateOf` says otherwise. */
function grouping(sets, each, fieldsOf, rateOf = (_, random) => (random() < 0.3 ? 0.9 : 0.1)) {
  const random = randomStream("groups");
  const rates = Array.from({ length: sets }, (_, set) => rateOf(set, random));
  const places = shuffled(random, [...Array(sets * each).keys()]);
  const setOf = (place) => Math.floor(place / each);
  const rows = places.map((place) => row(place, fieldsOf(setOf(place), place)));
  return groupingOf(rows, { values: places.map((place) => Number(random() < rates[setOf(place)])) });
}
const column = (name, cellFor) => (set, place) => ({ metadata: { [name]: cellFor(set, place) } });

test.each([
  ["conversation_id", word],
  ["task", (set) => `airline/${set}`],
  ["ref", (set) => `c${set}`],
  ["ref", (set) => (set * 7919) % 10007],
  ["ref", word],
])("an id in %s groups its rows (%#)", (name, cellFor) => {
  expect(grouping(150, 6, column(name, cellFor))).toMatchObject({
    count: 150,
    columns: [name],
    unit: `rows with the same ${name}`,
  });
});

test.each([
  ["intent", 77, 4, word],
  ["intent", 77, 60, word],
  ["task", 27, 11, word],
  ["day", 28, 10, (set) => `2026-02-${set + 1}`],
  ["img_width", 150, 6, (set) => (set * 7919) % 10007],
  ["price", 300, 1, (set) => set + 0.5],
])("%s with %i values stays a feature", (name, sets, each, cellFor) => {
  expect(grouping(sets, each, column(name, cellFor))).toMatchObject({ columns: [], unit: "each row" });
});

test("an amount with a trend, and codes of which one is weak, stay features", () => {
  expect(grouping(80, 8, column("age", Number), (set) => set / 80).columns).toEqual([]);
  expect(
    grouping(
      30,
      20,
      column("store", (set) => `S${set}`),
      (set) => (set === 3 ? 0.9 : 0.15),
    ).columns,
  ).toEqual([]);
});

test("an amount with a step near one end stays a feature", () => {
  expect(grouping(190, 8, column("age", Number), (set) => (set < 12 ? 0.7 : 0.15)).columns).toEqual([]);
});

test("codes that have many rows each in the dataset are no ids in a sample of it", () => {
  const dataset = Array.from({ length: 3000 }, (_, place) => row(place, { metadata: { desk: `d${place % 40}` } }));
  const sample = dataset.slice(0, 400);
  const values = sample.map((_, place) => Number(place % 40 < 5));
  expect(groupingOf(sample, { values }).columns).toEqual(["desk"]);
  expect(groupingOf(sample, { values, dataset }).columns).toEqual([]);
});

test("an id that each row has to itself is no feature", () => {
  expect(
    grouping(
      100,
      1,
      column("ref", (set) => `req-${set}`),
    ),
  ).toMatchObject({ columns: ["ref"], count: 100 });
});

test("users take over from their conversations only if they fail together", () => {
  const nested = (user, conversation) => ({ metadata: { user_id: `u${user}`, chat_id: `c${conversation}` } });
  expect(grouping(50, 12, (set, place) => nested(set, place >> 2))).toMatchObject({
    count: 50,
    unit: "rows with the same user_id",
  });
  const byConversation = grouping(150, 4, (set) => nested(set % 50, set));
  expect(byConversation.count).toBe(150);
  expect(byConversation.columns.toSorted()).toEqual(["chat_id", "user_id"]);
});

test("a repeated id groups its rows, and a number in an id does not", () => {
  const rows = ["a", "b", "a#2", "bug#1", "bug#2"].map((id, place) => row(place, { id }));
  expect(groupingOf(rows).firsts).toEqual([0, 1, 0, 3, 4]);
});

test("a question is the same whatever its case and punctuation, but not its signs", () => {
  const rows = asking(["What is 2+3?", "what is  2+3", "What is 2-3?", "Round 1.5", "Round 15"]);
  expect(groupingOf(rows).firsts).toEqual([0, 0, 2, 3, 4]);
  expect(groupingOf(asking(Array.from({ length: 600 }, (_, place) => `Why ${place % 3}?`))).count).toBe(3);
});

test("follow-ups and popular questions do not chain conversations together", () => {
  const log = (questionOf) =>
    grouping(200, 4, (set, place) => ({
      metadata: { session: `s${set}` },
      ...(place % 4 === 3 && { question: questionOf(set) }),
    }));
  expect(log(() => "Thanks!").count).toBe(200);
  expect(log(() => "What are your opening hours?")).toMatchObject({
    count: 201,
    unit: "rows with the same session, or the same question (where these cross, a row goes with only one)",
  });
});

test("a passage is a group, and a template of many questions is not", () => {
  const passage = (set) =>
    `The town of ${word(set)} lies on a river, and has held a market every week since it was founded.`;
  const fields = (set, place) => ({ question: `${passage(set)} Who is ${word(place)}?` });
  expect(grouping(40, 5, fields).count).toBe(40);
  expect(grouping(4, 250, fields).count).toBe(1000);
});
